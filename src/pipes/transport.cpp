// Upwind advection and levelling, one pipe and one cell at a time.
//
// Levelling can drain or fill a cell through both of its faces, so each face may take half of the
// source's liquid and half of the destination's room. That keeps every cell between empty and full
// with no clamp on the result.
#include <algorithm>
#include <cmath>

#include "pipes/passes.h"

namespace meniscus::pipes {
namespace {

float accelerate(float velocity, float slope, const StepRates& rates) {
  const float free = (velocity + rates.kick * slope) / rates.damping;
  return std::abs(free) < restingSpeed ? 0 : std::clamp(free, -rates.topSpeed, rates.topSpeed);
}

/// The drops that cross from a cell to the next, given the share that each sends towards the other.
float faceFlux(float here, float next, float forwardShare, float backwardShare) {
  const float wanted = forwardShare * here - backwardShare * next;
  const float mostForward = 0.5F * std::min(here, dropsPerCell - next);
  const float mostBackward = 0.5F * std::min(next, dropsPerCell - here);
  return float(int(std::max(std::min(wanted, mostForward), -mostBackward)));
}

}  // namespace

void transportPlain(Network& network, const StepRates& rates, std::size_t begin, std::size_t end) {
  const int cells = network.settings.cellsPerPipe;
  std::vector<float> old(cells);
  for (std::size_t pipe = begin; pipe < end; ++pipe) {
    const float slope = network.slope(pipe);
    network.descent[network.fromMouth(pipe)] = -slope;
    network.descent[network.toMouth(pipe)] = slope;
    network.velocity[pipe] = accelerate(network.velocity[pipe], slope, rates);

    const float travel = network.velocity[pipe] * rates.dt;
    const float forwardShare = rates.levelling + std::max(travel, 0.0F);
    const float backwardShare = rates.levelling - std::min(travel, 0.0F);
    for (int cell = 0; cell < cells; ++cell) old[cell] = network.drops[network.cellIndex(pipe, cell)];
    float entering = 0;
    for (int cell = 0; cell < cells; ++cell) {
      const float leaving =
          cell + 1 < cells ? faceFlux(old[cell], old[cell + 1], forwardShare, backwardShare) : 0;
      network.drops[network.cellIndex(pipe, cell)] = old[cell] + entering - leaving;
      entering = leaving;
    }
  }
}

}  // namespace meniscus::pipes
