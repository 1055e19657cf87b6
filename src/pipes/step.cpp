#include "pipes/step.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "pipes/checks.h"
#include "pipes/passes.h"

namespace meniscus::pipes {
namespace {

constexpr double longestStep = 1.0 / 60;
/// Advection and levelling together stay monotone up to (1 - courantLimit) / 2.
constexpr double strongestLevelling = 0.25;
/// A shorter step could not move a drop, and its top speed could overflow.
constexpr double shortestStep = 1e-20;
/// On two cores, threads break even near 50,000 cells and gain a quarter at 130,000.
constexpr std::size_t cellsWorthThreads = 100'000;
constexpr std::size_t itemsPerTask = 32 * pipesPerBlock;

using Pass = void (*)(Network&, const StepRates&, std::size_t, std::size_t);

void run(Pass pass, Network& network, const StepRates& rates, std::size_t count, Lane lane) {
  if (lane != Lane::threaded) return pass(network, rates, 0, count);
  network.arena.execute([&] {
    tbb::parallel_for(std::size_t{0}, count, itemsPerTask, [&](std::size_t begin) {
      pass(network, rates, begin, std::min(begin + itemsPerTask, count));
    });
  });
}

}  // namespace

StepRates::StepRates(const PipeSettings& settings, double seconds)
    : dt(float(seconds)),
      kick(float(settings.gravity * seconds)),
      damping(float(1 + settings.drag * seconds)),
      topSpeed(float(courantLimit / seconds)),
      levelling(float(std::min(settings.levelling * seconds, strongestLevelling))),
      opening(std::min(float(settings.junctionSpeed * seconds), courantLimit)) {}

Lane fastestLane(const Network& network) {
  return network.drops.size() < cellsWorthThreads || network.settings.threads == 1 ? Lane::simd
                                                                                   : Lane::threaded;
}

void step(Network& network, double seconds, Lane lane) {
  checkDuration(seconds);
  if (seconds < shortestStep) return;
  // The allowance keeps a frame of 1/60 s whole when it was rounded up on its way here.
  const int parts = std::max(1, int(std::ceil(seconds / longestStep - 1e-3)));
  const StepRates rates(network.settings, seconds / parts);
  for (int part = 0; part < parts; ++part) {
    run(lane == Lane::plain ? transportPlain : transportSimd, network, rates, network.pipeCount, lane);
    run(exchangeAtJunctions, network, rates, network.tanks.size(), lane);
    exchangeWithOutside(network, seconds / parts);
  }
}

}  // namespace meniscus::pipes
