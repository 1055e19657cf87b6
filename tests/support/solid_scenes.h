#pragma once

#include <algorithm>

#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {

inline BodyReading bodyOf(World& world) { return world.measure(WithSurface::no).bodies.at(0); }

inline Shape cupAt(Vec3 position, double radius, double height, double wall) {
  return {
      .kind = ShapeKind::cylinder, .position = position, .radius = radius, .height = height, .wall = wall};
}

}  // namespace meniscus::test
