#include "linear/pcg.h"

#include <cmath>

namespace meniscus {
namespace {

/// r·z takes two places in turn, since β needs the last one too.
enum Dot : uint { dAd, evenRz, oddRz, zero, dotCount };

}  // namespace

Pcg::Pcg(Device& device, const Tiles& tiles, const PcgSettings& settings, SolveStates state)
    : device_(&device),
      settings_(settings),
      state_(state),
      terms_(tiles.allocateList(tileCells)),
      dots_(device.allocate<float>(dotCount)) {}

void Pcg::solve(PcgSystem& system) {
  // One or two to spare. An even number varies less, and each number has commands of its own.
  const uint expected = result().iterations / 2 * 2 + 2;
  system.start({terms_, memberOf(state_, &SolveState::squaredRightSide)}, {terms_, dots_.from(evenRz)});
  searchLine(system, 0, dots_.from(evenRz));

  const Floats residual = memberOf(state_, &SolveState::squaredResidual);
  loop_ = std::make_shared<DeviceLoop>(
      DeviceLoop{.condition = asWords(residual),
                 .expectedRounds = expected,
                 .mostRounds = settings_.mostIterations,
                 .body = [this, &system](uint iteration) { iterate(system, iteration); },
                 .check =
                     [this, residual] {
                       if (std::isfinite(device_->readBack(residual, 1).get()[0])) return;
                       outcome_ = Readback<SolveState>({SolveState{}});
                       throw SolveError();
                     }});
  if (device_->isSplit()) {
    repeatInStep(*loop_);
  } else {
    device_->repeat(loop_);
  }
  outcome_.reset();
}

void Pcg::readBackResult() const {
  if (!outcome_) outcome_ = device_->readBack(state_, 1);
}

/// Ranks go round together, by the first one's reckoning of the tolerance.
void Pcg::repeatInStep(const DeviceLoop& loop) {
  const uint most = device_->ranks().fromFirst(device_->download(loop.condition, 2))[1];
  for (uint round = 1; device_->download(loop.condition, 1)[0] > most; ++round) {
    loop.check();
    if (round > loop.mostRounds) return;
    loop.body(round);
  }
}

SolveResult Pcg::result() const {
  readBackResult();
  const SolveState state = outcome_->get()[0];
  // With nothing to solve there may be no item 0 to count.
  if (state.squaredRightSide == 0) return {};
  return {state.iterations, sqrt(state.squaredResidual / state.squaredRightSide)};
}

void Pcg::iterate(PcgSystem& system, uint iteration) {
  const Floats rz = dots_.from(evenRz + iteration % 2);
  const Floats lastRz = dots_.from(iteration == 1 ? uint{zero} : oddRz - iteration % 2);
  system.precondition({terms_, rz});
  system.updateDirection({rz, lastRz});
  searchLine(system, iteration, rz);
}

void Pcg::searchLine(PcgSystem& system, uint iteration, Floats numerator) {
  system.applyMatrix({terms_, dots_.from(dAd)});
  const LineSearch search{.alpha = {numerator, dots_.from(dAd)},
                          .state = state_,
                          .squaredTolerance = settings_.tolerance * settings_.tolerance,
                          .iteration = iteration};
  if (device_->readsAtOnce()) device_->run(NoteSearchArgs{.search = search}, 1);
  system.advance(search, {terms_, memberOf(state_, &SolveState::squaredResidual)});
}

}  // namespace meniscus
