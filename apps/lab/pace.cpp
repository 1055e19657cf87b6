#include "pace.h"

#include <algorithm>
#include <cmath>

namespace meniscus::lab {

void SubstepClock::pass(double seconds) {
  constexpr double longestCatchUp = 0.1;
  owed_ = std::min(owed_ + seconds, std::max(longestCatchUp, substep_));
}

void SubstepClock::countSubstep() {
  ++count_;
  owed_ = std::max(owed_ - substep_, 0.0);
}

double substepFor(const Scene& scene, double longest) {
  if (scene.time.step) return std::min(*scene.time.step, longest);
  // The solver's own limit for slow flow. It splits a substep only while the flow is fast.
  const double fallTime = std::sqrt(scene.domain.cell / length(toVector(scene.domain.gravity)));
  double substep = longest;
  while (substep > std::min(0.25 * fallTime, 1 / scene.time.fps)) substep /= 2;
  return substep;
}

Resolution Governor::choose(ivec2 window, double largestScale, bool whole) {
  const double area = double(window.x) * window.y;
  mostPixels_ = area * largestScale * largestScale;
  const double share = std::sqrt(std::min(pixels_, mostPixels_) / area);
  if (whole) return {window, std::max(share, 0.05)};

  constexpr double tooSparse = 0.25;
  constexpr double crowded = 0.9;
  while (share * divisor_ < tooSparse) ++divisor_;
  while (divisor_ > 1 && (share * divisor_ > crowded || pixels_ >= mostPixels_)) --divisor_;
  return {max(window / divisor_, 1), std::min(share * divisor_, 1.0)};
}

void Governor::learn(double seconds, double budget) {
  // Each change costs the denoiser's history of indirect light, so small ones are not made.
  constexpr double tolerance = 0.1;
  surplus_ += 0.3 * (std::clamp(std::log(budget / seconds), -1.0, 1.0) - surplus_);
  if (std::abs(surplus_) < tolerance) return;
  pixels_ = std::max(std::min(pixels_ * std::exp(surplus_), mostPixels_), fewestPixels);
  surplus_ = 0;
}

}  // namespace meniscus::lab
