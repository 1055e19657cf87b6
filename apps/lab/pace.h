// How a frame's time is shared out. Nothing here reads a clock.
#pragma once

#include "basics.h"
#include "meniscus/scene.h"

namespace meniscus::lab {

/// Simulated time, in fixed substeps that the wall's clock pays for.
class SubstepClock {
 public:
  explicit SubstepClock(double substep) : substep_(substep) {}

  /// What cannot be made up within a tenth of a second is dropped, so a slow machine shows slow motion.
  void pass(double seconds);
  bool isDue() const { return owed_ >= 0.999 * substep_; }
  /// When the next substep ends.
  double goal() const { return double(count_ + 1) * substep_; }
  void countSubstep();

  double substep() const { return substep_; }
  std::uint64_t count() const { return count_; }

 private:
  double substep_;
  double owed_ = 0;
  std::uint64_t count_ = 0;
};

/// The scene's fixed step, or else `longest` halved until the scene's frames and its grid allow it.
double substepFor(const Scene& scene, double longest);

struct Resolution {
  ivec2 picture;  ///< The display stretches it over the window.
  double scale;   ///< The share of its width and height that is traced.

  ivec2 traced() const { return max(ivec2(round(scale * dvec2(picture))), 1); }
};

/// Finds how many pixels can be traced in a frame's time.
class Governor {
 public:
  /// With fewer, water no longer looks like water.
  static constexpr double fewestPixels = 128 * 72;

  explicit Governor(double pixels = fewestPixels) : pixels_(pixels) {}
  double pixels() const { return pixels_; }

  /// Upscaling costs time for each pixel of the picture, so unless it must be `whole` the picture shrinks
  /// too. That cuts the history, and so happens seldom.
  Resolution choose(ivec2 window, double largestScale, bool whole);
  /// The last choice took `seconds`, and should have taken `budget`.
  void learn(double seconds, double budget);

 private:
  double pixels_;
  double mostPixels_ = fewestPixels;
  double surplus_ = 0;  ///< The running mean of the logarithm of budget over cost.
  int divisor_ = 1;
};

}  // namespace meniscus::lab
