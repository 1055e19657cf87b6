#pragma once

#include "kernel/dialect.h"
#include "meniscus/scene.h"

namespace meniscus {

/// What a scene's liquid, gravity and cell size make of whitewater, in cells and seconds.
struct Behaviour {
  explicit Behaviour(const Scene& scene);

  /// That of the shortest wave on the grid. Gravity, tension and viscosity smooth out anything slower, so
  /// it is the measure of every threshold.
  float breakingSpeed;
  float birthRate;  ///< Births a second from a full cell at a potential of 1.
  vec3 bubbleRise;
  vec3 ageing;  ///< Mean lifetimes a second, by kind.
};

}  // namespace meniscus
