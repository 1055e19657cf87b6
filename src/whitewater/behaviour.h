#pragma once

#include "kernel/dialect.h"
#include "meniscus/scene.h"

namespace meniscus {

/// What a scene's liquid, gravity and cell size make of whitewater, in cells and seconds. Vectors are by
/// kind.
struct Behaviour {
  explicit Behaviour(const Scene& scene);

  float inceptionSpeed;  ///< Liquid that collides more slowly traps no air.
  float metre;
  vec3 birthRates;  ///< See `Potentials`.
  vec3 sizes;
  vec3 ageing;      ///< Mean lifetimes a second.
  vec3 bubbleRise;  ///< These two are for the usual size.
  float sprayDrag;  ///< The deceleration over the square of the speed.
  float boilSpeed;
};

}  // namespace meniscus
