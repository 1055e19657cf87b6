#pragma once

#include <cmath>
#include <random>

#include "support/scenes.h"

namespace meniscus::test {

/// A small scene with anything in it, which the seed alone decides.
class SceneMaker {
 public:
  explicit SceneMaker(unsigned seed) : engine_(seed) {}

  Scene make() {
    Scene scene = tank(between({0.4, 0.4, 0.4}, {1.2, 0.9, 0.9}), 0.07);
    size_ = scene.domain.size;
    scene.time.duration = 0.4;
    scene.domain.gravity = between({-4, -12, -4}, {4, 0, 4});
    if (oneIn(3)) scene.domain.open = {Side(engine_() % 6)};
    scene.liquid.transfer = Transfer(engine_() % 3);
    if (oneIn(3)) scene.liquid.viscosity = std::pow(10, between(-2, 0));
    if (oneIn(4)) scene.liquid.surfaceTension = between(10, 50);
    scene.whitewater = {.enabled = oneIn(4), .capacity = 1000};

    for (int count = 1 + int(engine_() % 2); count > 0; --count)
      scene.fills.push_back({shape(0.6), between({-2, -2, -2}, {2, 2, 2})});
    for (int count = int(engine_() % 3); count > 0; --count) scene.solids.push_back(solid());
    if (oneIn(2))
      scene.emitters.push_back(
          {point(), between({-1, -1, -1}, {1, 1, 1}), between(0.03, 0.1), between(0.5, 3)});
    if (oneIn(4)) scene.drains.push_back({shape(0.3)});
    return scene;
  }

  /// On more tiles, and with the rarer features too.
  Scene makeRicher() {
    Scene scene = make();
    scene.domain.cell = oneIn(4) ? 0.025 : 0.04;
    scene.time = {.duration = 0.25, .fps = oneIn(2) ? 24.0 : 50.0, .seed = int(engine_() % 3)};
    if (oneIn(2)) scene.liquid.transfer = Transfer::aflip;
    if (oneIn(4)) {
      scene.domain = {.size = {size_.x + 1, size_.y, size_.z + 0.5}, .cell = 0.05};
      scene.sea = {
          .level = 0.6 * size_.y, .current = {between(0, 0.5)}, .waves = {{.height = 0.03, .period = 0.8}}};
      scene.liquid.viscosity = 1e-6;
    } else if (oneIn(3)) {
      scene.fills.push_back({boxBetween({}, {size_.x, between(0.1, size_.y), size_.z})});
    } else if (oneIn(4)) {
      scene.domain.keyframes = {{0}, {0.4, Vec3{0.2}, Vec3{0, 10, 10}}};
    }
    for (Solid& solid : scene.solids) {
      solid.name = std::to_string(engine_());
      if (oneIn(2)) solid.shape = shape(0.5);
      if (solid.shape.kind == ShapeKind::box && oneIn(2)) solid.shape.size.y = 0.008;
      if (solid.shape.kind == ShapeKind::cylinder && oneIn(2)) solid.shape.wall = 0.01;
      if (scene.sea && !solid.keyframes.empty()) scene.sea->follow = solid.name;
    }
    if (oneIn(3)) scene.fills[0].color = Color{0.8, 0.1, 0.1};
    if (oneIn(6) && !scene.sea) scene.fills[0].viscosity = 0.05;
    if (oneIn(3) && !scene.emitters.empty()) scene.emitters[0].shape = shape(0.2);
    if (oneIn(3)) scene.forces.push_back({shape(1), ForceKind(engine_() % 6), {1, 0, 0.5}, between(1, 10)});
    for (const ProbeKind kind : {ProbeKind::height, ProbeKind::pressure, ProbeKind::velocity})
      addProbe(scene, kind, {.position = point()});
    return scene;
  }

 private:
  bool oneIn(unsigned count) { return engine_() % count == 0; }
  double between(double low, double high) { return low + (high - low) * double(engine_() >> 8) / (1 << 24); }
  Vec3 between(Vec3 low, Vec3 high) {
    return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
  }
  Vec3 point() { return between(Vec3{}, size_); }

  Shape shape(double longest) {
    constexpr ShapeKind kinds[] = {ShapeKind::box, ShapeKind::sphere, ShapeKind::cylinder,
                                   ShapeKind::capsule};
    return {.kind = kinds[engine_() % 4],
            .position = point(),
            .rotation = between(Vec3{}, {360, 360, 360}),
            .size = between({0.1, 0.1, 0.1}, {longest, longest, longest}),
            .radius = between(0.05, longest / 2),
            .height = between(0.1, longest)};
  }

  Solid solid() {
    Solid made{.shape = shape(0.25)};
    if (oneIn(3)) {
      made.density = between(100, 3000);
    } else if (oneIn(2)) {
      made.keyframes = {{0}, {0.4, point(), between(Vec3{}, {90, 90, 90})}};
    }
    return made;
  }

  std::mt19937 engine_;
  Vec3 size_;
};

}  // namespace meniscus::test
