// How long a step may be; docs/methods.md lists the limits. Lengths are in cells.
#pragma once

#include "sim/compiled_scene.h"

namespace meniscus {

/// CFL numbers: the most cells that the liquid, a drop in free flight, and a solid may cross in a step.
constexpr double liquidCfl = 4;
constexpr double dropCfl = 12;
/// Beside a solid and at an emitter the flow turns within a few cells, which a straight move must not skip.
inline double guidedCfl(const Time& time) { return time.step ? liquidCfl : 1.5; }
constexpr double colliderCfl = 1.5;

/// The fewest that follow the liquid, at those speeds and with `forcing` beside gravity.
double liquidStepsPerSecond(const Time& time, const SolverSettings& settings, const TopSpeeds& speeds,
                            double forcing);

/// Of the whole scene: the fewest and the most, with the liquid from at rest to as fast as a dam break as
/// high as the domain.
std::array<std::uint64_t, 2> estimateSteps(const CompiledScene& compiled);

}  // namespace meniscus
