// A cube of 16 cells to fill and photograph. Until a test says otherwise it is dark, its floor is plain and
// black, and its water absorbs nothing.
#pragma once

#include "geometry/shape_set.h"
#include "render/renderer.h"
#include "render/staging.h"
#include "support/analytic_field.h"

namespace meniscus::test {

const double waterIndex = 1.3334;
const double glassIndex = 1.5168;

inline FieldFunction waterUpTo(float level) {
  return [level](vec3 point) { return point.y - level; };
}

class Tank {
 public:
  /// Planes go last among `solids`.
  Tank(Device& device, const FieldFunction& liquid, const std::vector<Shape>& solids = {},
       const std::vector<Finish>& finishes = {})
      : device_(&device),
        surface_(device, vec3(16)),
        solids_(device, solids, 1),
        finishes_(device.store(finishes)) {
    writeField(device, surface_, liquid);
    const auto planes = std::ranges::count(solids, ShapeKind::plane, &Shape::kind);
    shot = {.scenery = {surface_.view(), solids_.view(), finishes_, vec3(16), uint(solids.size() - planes)},
            .refractors = {vec3(0), vec3(16)},
            .light = {.towardSun = vec3(0, 1, 0)},
            .samples = 8};
    paintFloor(0);
  }

  void paintFloor(float albedo) {
    shot.scenery.setting = {vec3(albedo), vec3(albedo), vec3(albedo), 0, 1, 1, 0};
  }
  void lightEvenly() { shot.light.zenith = shot.light.horizon = vec3(1); }

  /// The radiance of each pixel of a square picture.
  std::vector<vec3> look(Vec3 from, Vec3 at, double fov, int side) {
    shot.lens = aimLens({from, at, fov}, ivec2(side), shot.refractors, 1);
    Renderer renderer(*device_, ivec2(side));
    renderer.expose(shot);
    return device_->download(renderer.radiance());
  }

  Shot shot;

 private:
  Device* device_;
  SurfaceField surface_;
  ShapeSet solids_;
  Buffer<Finish> finishes_;
};

const Finish glass{vec3(0), 1};

inline Finish matte(float albedo) { return {vec3(albedo), 0}; }

}  // namespace meniscus::test
