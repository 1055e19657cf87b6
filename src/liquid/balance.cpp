#include "liquid/balance.h"

namespace meniscus {

Bisection bisectionFor(const Bisection& present, std::span<const WetTile> wet, std::span<const ivec3> tiles) {
  constexpr uint loadOfTile = 256;  // In particles.
  constexpr double leastGain = 1.02;
  std::vector<TileLoad> loads;
  for (auto next = wet.begin(); const ivec3 tile : tiles)
    loads.push_back({tile, loadOfTile + (next != wet.end() && next->tile == tile ? next++->particles : 0)});
  const double imbalance = present.imbalance(loads);
  if (imbalance < leastGain) return present;
  Bisection other = present.balanced(loads);
  return imbalance > leastGain * other.imbalance(loads) ? other : present;
}

}  // namespace meniscus
