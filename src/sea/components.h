// Waves on the host, in cells and seconds.
#pragma once

#include <glm/glm.hpp>

namespace meniscus {

/// With θ = k heading·x − ω t + phase, it raises the surface by `amplitude` cos θ, and at a height y over a
/// bed that is d deep, moves the water along its heading at `speed` cos θ cosh(k y) / cosh(k d).
struct WaveComponent {
  glm::dvec2 heading{1, 0};  ///< Along x and z.
  double wavenumber = 0;
  double frequency = 0;  ///< Angular, for someone who drifts with the current.
  double phase = 0;
  double amplitude = 0;
  double speed = 0;
  double crest = 0;  ///< Over the level. Higher up, the velocity stays as it is there.
};

/// η = height sech²(decay (heading·x − place − speed t)), after Serre 1953.
struct SolitaryWave {
  glm::dvec2 heading{1, 0};
  double place = 0;
  double height = 0;
  double decay = 0;
  double speed = 0;
};

/// What waves run on.
struct Basin {
  double depth = 0;
  double gravity = 0;
};

}  // namespace meniscus
