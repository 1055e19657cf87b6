// A cube of 16 cells to fill and photograph. Until a test says otherwise it is dark, its floor is plain and
// black, and its water absorbs nothing.
#pragma once

#include "film/aiming.h"
#include "render/renderer.h"
#include "render/staging.h"
#include "support/analytic_field.h"

namespace meniscus::test {

const double waterIndex = 1.3334;
const double glassIndex = 1.5168;

inline FieldFunction waterUpTo(float level) {
  return [level](vec3 point) { return point.y - level; };
}

inline Scene sceneWith(const std::vector<Shape>& shapes, const std::vector<Finish>& finishes) {
  Scene scene{.domain = {.size = {16, 16, 16}, .cell = 1}, .liquid = {.absorption = {}}};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const vec3 albedo = finishes[i].albedo;
    scene.solids.push_back({"",
                            shapes[i],
                            finishes[i].isGlass != 0 ? Material::glass : Material::diffuse,
                            {albedo.x, albedo.y, albedo.z}});
  }
  return scene;
}

class Tank {
 public:
  /// Planes go last among `solids`.
  Tank(Device& device, const FieldFunction& liquid, const std::vector<Shape>& solids = {},
       const std::vector<Finish>& finishes = {})
      : device_(&device),
        surface_(device, vec3(16)),
        solids_(std::make_unique<ShapeSet>(device, solids, 1)),
        tracer(device, sceneWith(solids, finishes), *solids_) {
    writeField(device, surface_, liquid);
    tracer.light = {.towardSun = vec3(0, 1, 0)};
    tracer.update({surface_.view()});
    paintFloor(0);
  }

  void paintFloor(float albedo) {
    tracer.scenery_.setting = {vec3(albedo), vec3(albedo), vec3(albedo), 0, 1, 1, 0};
  }
  void lightEvenly() { tracer.light.zenith = tracer.light.horizon = vec3(1); }

  /// The radiance of each pixel of a square picture.
  std::vector<vec3> look(Vec3 from, Vec3 at, double fov, int side) {
    Renderer renderer(*device_, ivec2(side));
    renderer.expose(tracer, aimLens({from, at, fov}, ivec2(side), {vec3(0), vec3(16)}, 1), samples);
    return device_->download(renderer.radiance());
  }

 private:
  Device* device_;
  SurfaceField surface_;
  std::unique_ptr<ShapeSet> solids_;

 public:
  Tracer tracer;
  uint samples = 8;
};

const Finish glass{vec3(0), 1};

inline Finish matte(float albedo) { return {vec3(albedo), 0}; }

}  // namespace meniscus::test
