// The passes of one step. Within a pass, ranges that do not overlap may run at the same time.
#pragma once

#include "pipes/network.h"

namespace meniscus::pipes {

/// The most cells that liquid may cross in a step.
constexpr float courantLimit = 0.45F;
/// A slower pipe stops, in cells/s, rather than decay into denormals.
constexpr float restingSpeed = 1e-12F;

/// The settings, scaled to one step.
struct StepRates {
  StepRates(const PipeSettings& settings, double seconds);

  float dt;
  float kick;       // cells/s gained in an upright pipe
  float damping;    // 1 + drag·dt
  float topSpeed;   // cells/s
  float levelling;  // the share of a difference in fill that crosses a face
  float opening;    // the share of a cell that crosses an upright mouth
};

/// Accelerates the pipes in [begin, end) and moves the liquid along them.
void transportPlain(Network& network, const StepRates& rates, std::size_t begin, std::size_t end);
/// The same bits, faster. `begin` must start a block, and `end` must end one or be the last pipe's.
void transportSimd(Network& network, const StepRates& rates, std::size_t begin, std::size_t end);

/// Moves liquid between the tanks in that range of `tanks` and their pipes.
void exchangeAtJunctions(Network& network, const StepRates& rates, std::size_t begin, std::size_t end);
void exchangeWithOutside(Network& network, double seconds);

}  // namespace meniscus::pipes
