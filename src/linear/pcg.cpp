#include "linear/pcg.h"

namespace meniscus {
namespace {

/// r·z takes two places in turn, since β needs the last one too.
enum Dot : uint { dAd, evenRz, oddRz, zero, dotCount };

}  // namespace

Pcg::Pcg(Device& device, const Tiles& tiles, const PcgSettings& settings, SolveStates state)
    : device_(&device),
      settings_(settings),
      state_(state),
      products_(tiles.allocateList(tileCells)),
      dots_(device.allocate<float>(dotCount)),
      queuesAhead_(device.info().kind != DeviceKind::cpu) {}

SolveResult Pcg::solve(PcgSystem& system) {
  system.start(products_);
  sumProducts(system, memberOf(state_, &SolveState::squaredRightSide));
  system.takeGuess(products_);
  sumProducts(system, dots_.from(evenRz));
  searchLine(system, 0, dots_.from(evenRz));

  uint queued = 0;
  for (uint wanted = queuesAhead_ ? lastIterations_ : 0;; ++wanted) {
    while (queued < wanted) iterate(system, ++queued);
    const auto [squaredRightSide, squaredResidual, iterations] = device_->download(state_, 1)[0];
    if (isUnconverged(squaredRightSide, squaredResidual, squaredTolerance()) &&
        queued < settings_.mostIterations)
      continue;

    // With nothing to solve there may be no item 0 to count.
    if (squaredRightSide == 0) return {lastIterations_ = 0, 0};
    return {lastIterations_ = iterations, sqrt(squaredResidual / squaredRightSide)};
  }
}

void Pcg::iterate(PcgSystem& system, uint iteration) {
  const Floats rz = dots_.from(evenRz + iteration % 2);
  const Floats lastRz = dots_.from(iteration == 1 ? uint{zero} : oddRz - iteration % 2);
  system.precondition(products_);
  sumProducts(system, rz);
  system.updateDirection({rz, lastRz});
  searchLine(system, iteration, rz);
}

void Pcg::searchLine(PcgSystem& system, uint iteration, Floats numerator) {
  system.applyMatrix(products_);
  sumProducts(system, dots_.from(dAd));
  system.advance({.alpha = {numerator, dots_.from(dAd)},
                  .state = state_,
                  .squaredTolerance = squaredTolerance(),
                  .iteration = iteration},
                 products_);

  sumProducts(system, memberOf(state_, &SolveState::squaredResidual));
}

void Pcg::sumProducts(const PcgSystem& system, Floats result) { system.rows().sum(products_, result); }

}  // namespace meniscus
