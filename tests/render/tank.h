// A cube of 16 cells, each a metre, to fill and photograph. Until a test says otherwise it is dark, its floor
// is plain and black, and its water absorbs nothing.
#pragma once

#include <numeric>

#include "geometry/domain_bounds.h"
#include "render/camera/aiming.h"
#include "support/analytic_field.h"
#include "view/offline_renderer.h"

namespace meniscus::test {

const double waterIndex = 1.333;

/// The share of light that crosses flat water head-on.
const double transmission = 0.97963;

inline FieldFunction waterUpTo(float level) {
  return [level](vec3 point) { return point.y - level; };
}

inline Color grey(double value) { return {value, value, value}; }

inline Solid matte(const Shape& shape, double albedo) { return {.shape = shape, .color = grey(albedo)}; }

inline Solid clear(const Shape& shape, const Glass& glass = {}) {
  return {.shape = shape, .material = Material::glass, .glass = glass};
}

/// White, and of irradiance 1.
inline Light sunFrom(Vec3 toward) {
  return {.direction = Vec3{-toward.x, -toward.y, -toward.z},
          .color = {1 / 3.0, 1 / 2.75, 1 / 2.45},
          .angle = 0.1};
}

const Light evenLight{.kind = LightKind::environment};

class Tank {
 public:
  /// Planes go last among `solids`.
  Tank(Device& device, const FieldFunction& liquid, const std::vector<Solid>& solids = {})
      : scene{.domain = {.size = {16, 16, 16}, .cell = 1},
              .liquid = {.absorption = {}, .index = waterIndex},
              .solids = solids,
              .lights = {{.intensity = 0}},
              .floor = {.color = grey(0)}},
        device_(&device),
        surface_(device, {vec3(0), vec3(16)}) {
    solids_ = std::make_unique<ShapeSet>(device, scene);
    pour(liquid);
  }

  void pour(const FieldFunction& liquid) { writeField(*device_, surface_, liquid); }
  FrameInput input() const {
    FrameInput input = extras;
    input.liquid = surface_.view();
    return input;
  }

  /// A new one, for the scene as it now is.
  Integrator& integrator() {
    integrator_ = std::make_unique<Integrator>(*device_, scene, *solids_, boundsOf(scene.domain));
    integrator_->update(input());
    return *integrator_;
  }
  Integrator& lastIntegrator() { return *integrator_; }

  static Lens lensAt(Vec3 from, Vec3 at, double fov, int side) {
    return aimLens({from, at, fov}, ivec2(side), {vec3(0), vec3(16)}, 1);
  }

  /// The radiance of each pixel of a square picture.
  std::vector<vec3> look(Vec3 from, Vec3 at, double fov, int side) {
    OfflineRenderer renderer(*device_, ivec2(side));
    renderer.render(integrator(), lensAt(from, at, fov, side), samples);
    return device_->download(renderer.radiance());
  }

  /// With no filter, by the light that the last integrator has.
  std::vector<vec3> render(Pass pass, uint passes) {
    const Buffer<FilmPixel> film =
        device_->allocate<FilmPixel>(std::size_t(pass.lens.size.x) * pass.lens.size.y);
    for (const uint end = pass.number + passes; pass.number < end; ++pass.number)
      integrator_->render(pass, film);
    std::vector<vec3> picture(film.size());
    std::ranges::transform(device_->download(film), picture.begin(), [&](const FilmPixel& exposure) {
      return (exposure.direct +
              exposure.albedo * vec3(exposure.indirect) / max(exposure.indirect.w, 1e-20f)) /
             float(passes);
    });
    return picture;
  }

  Scene scene;
  uint samples = 8;
  FrameInput extras{};

 private:
  Device* device_;
  SurfaceField surface_;
  std::unique_ptr<ShapeSet> solids_;
  std::unique_ptr<Integrator> integrator_;
};

inline vec3 meanColor(const std::vector<vec3>& picture) {
  return std::accumulate(picture.begin(), picture.end(), vec3(0)) / float(picture.size());
}

struct Summary {
  float mean;
  float least;
  float most;
};

inline Summary summarise(const std::vector<vec3>& picture, double scale = 1) {
  const auto [least, most] = std::ranges::minmax(picture, {}, brightness);
  const vec3 values =
      vec3(brightness(meanColor(picture)), brightness(least), brightness(most)) * float(scale);
  return {values.x, values.y, values.z};
}

/// Waves four cells long each way, and a bubble.
inline float choppyWater(vec3 point) {
  const float waves = point.y - 8 - 0.4f * sin(pi / 2 * point.x) * sin(pi / 2 * point.z);
  return max(waves, 1.5f - length(point - vec3(8, 4, 6)));
}

inline Tank stillLife(Device& device, double albedo) {
  const Shape ball{.kind = ShapeKind::sphere, .position = {5, 8, 8}, .radius = 2.5};
  const Shape rod{
      .kind = ShapeKind::cylinder, .position = {6, 6, 9}, .rotation = {20, 0, 30}, .radius = 1, .height = 12};
  const Shape block{.position = {12, 5, 8}, .rotation = {0, 30, 0}, .size = {3, 10, 3}};
  const Shape knob{.kind = ShapeKind::sphere, .position = {10, 9, 12}, .radius = 1.5};
  const Shape beach{.kind = ShapeKind::plane, .position = {8, 1, 8}, .rotation = {0, 0, 15}};
  Solid glazed = matte(block, albedo);
  glazed.paint.roughness = 0.1;
  const Solid metal{
      .shape = knob, .material = Material::metal, .color = grey(albedo), .paint = {.roughness = 0.4}};
  return {device,
          choppyWater,
          {clear(ball), clear(rod, {GlassKind::flint}), glazed, metal, matte(beach, albedo)}};
}

}  // namespace meniscus::test
