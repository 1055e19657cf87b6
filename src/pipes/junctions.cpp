// Where pipes meet tanks. A pipe's low end pours into its tank, and the tank at its high end feeds it.
//
// A tank that cannot meet every request cuts them all in the same proportion, so no pipe is favoured
// for coming first. Each mouth belongs to one tank, which makes the tanks independent of each other.
// Which end is low cannot be predicted, so the loops choose by indexing and never by branching.
#include <algorithm>
#include <cmath>

#include "pipes/passes.h"

namespace meniscus::pipes {
namespace {

/// How full a pipe runs below a full tank. Under 1, so that flowing liquid shows a surface.
constexpr float fullestFeed = 0.7F;

/// The drops that a mouth would pour into its tank; negative if it would draw from it.
float request(float drops, float opening, float head) {
  const float depths[] = {head, drops};
  return std::max(opening * depths[opening > 0], drops - dropsPerCell);
}

double shareOf(double wanted, double available) { return wanted > available ? available / wanted : 1; }

}  // namespace

void exchangeAtJunctions(Network& network, const StepRates& rates, std::size_t begin, std::size_t end) {
  float* const drops = network.drops.data();
  const float* const descent = network.descent.data();
  const float opening = rates.opening;
  for (std::size_t index = begin; index < end; ++index) {
    TankState& tank = network.tanks[index];
    const auto mouths = std::span(network.mouthsByTank).subspan(tank.firstMouth, tank.mouthCount);
    // Torricelli's square root empties a tank in finite time.
    const float head = fullestFeed * dropsPerCell * std::sqrt(float(tank.level) / float(tank.capacity));
    const auto requestOf = [&](std::uint32_t mouth) {
      return std::int64_t(request(drops[mouth], opening * descent[mouth], head));
    };

    std::int64_t net = 0;
    std::int64_t gross = 0;
    for (const auto& mouth : mouths) {
      const auto later = (&mouth)[mouthLookahead];
      __builtin_prefetch(drops + later);
      __builtin_prefetch(descent + later);
      const std::int64_t wanted = requestOf(mouth);
      net += wanted;
      gross += std::abs(wanted);
    }
    const double fed = 0.5 * double(gross - net);
    const double poured = 0.5 * double(gross + net);
    const double shares[] = {shareOf(fed, tank.level), shareOf(poured, tank.capacity - tank.level)};
    std::int64_t gained = 0;
    for (const auto mouth : mouths) {
      const std::int64_t wanted = requestOf(mouth);
      const auto moved = std::int64_t(double(wanted) * shares[wanted > 0]);
      drops[mouth] -= float(moved);
      gained += moved;
    }
    tank.level += double(gained);
  }
}

void exchangeWithOutside(Network& network, double seconds) {
  for (const auto index : network.openTanks) {
    TankState& tank = network.tank(index);
    Account& account = network.accounts[index];
    const double drained = std::min(std::round(account.outflow * seconds), tank.level);
    tank.level -= drained;
    account.drained += drained;
    const double supplied = std::min(std::round(account.inflow * seconds), tank.capacity - tank.level);
    tank.level += supplied;
    account.supplied += supplied;
  }
}

}  // namespace meniscus::pipes
