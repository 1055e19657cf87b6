#include "sim/sleep.h"

#include "sim/simulation.h"

namespace meniscus {
namespace {

constexpr const char* sleepName = "sleep";

/// In cells a second: that of a wave on the grid a fiftieth of a cell high. Thick liquid must be as much
/// slower as it creeps.
double stillSpeed(const SolverSettings& settings) {
  const double frequency = gridFrequency(settings.gravity, settings.cohesion);
  return 0.02 * frequency *
         (settings.cohesion.viscosity > frequency ? frequency / settings.cohesion.viscosity : 1);
}

double crossingTime(const Simulation& simulation) {
  const vec3 extent = simulation.solver.particles().occupiedRegion().size;
  const double depth = VolumeLedger::inParticles(simulation.ledger.stored()) / particlesPerCell /
                       max(extent.x * extent.z, 1.0f);
  return std::clamp(mostOf(extent) / std::sqrt(length(simulation.solver.gravity()) * depth + 1e-9), 0.5,
                    10.0);
}

bool isLeftAlone(const Simulation& simulation, double from, double to) {
  const auto flows = [&](const CompiledEmitter& emitter) {
    return emitter.isDue(from) || emitter.isDue(to) || emitter.speedAround(from) > 0;
  };
  return !simulation.sea && std::ranges::none_of(simulation.sources.emitters(), flows) &&
         !simulation.drains.changesBetween(from, to) && !simulation.forces.changeBetween(from, to) &&
         (!simulation.tank || simulation.compiled->scene().domain.keyframes.back().time < from) &&
         simulation.compiled->bodies().areStill(simulation.reachOfLiquid(to - from), to - from,
                                                stillSpeed(simulation.solver.settings()));
}

}  // namespace

void Sleep::noteStep(Simulation& simulation, double start, bool hasDrained) {
  if (hasDrained || simulation.probes.topSpeed() > stillSpeed(simulation.solver.settings()) ||
      !isLeftAlone(simulation, start, simulation.time))
    return disturb();
  if (!stillSince_) stillSince_ = start;
  if (simulation.time - *stillSince_ < crossingTime(simulation)) return;
  const WhitewaterCounts counts =
      simulation.whitewater ? simulation.whitewater->counts() : WhitewaterCounts{};
  isAsleep_ = counts.foam + counts.spray + counts.bubbles == 0;
}

bool Sleep::doze(Simulation& simulation, double duration) {
  const double start = simulation.time;
  if (!stillSince_ || !isLeftAlone(simulation, start, start + duration)) {
    isAsleep_ = false;
    disturb();
    simulation.followSolids();  // Dry ones may have moved meanwhile.
    return false;
  }
  simulation.compiled->bodies().sleep(duration);
  simulation.time += duration;
  // What is under water must not dry by more than a hundredth.
  const double period = simulation.compiled->scene().surface.wetness / 100;
  if (period > 0 && std::floor(simulation.time / period) != std::floor(start / period))
    simulation.wetting.mark(simulation.solver, simulation.time);
  return true;
}

void Sleep::save(Record& record) const {
  if (stillSince_ || isAsleep_)
    record.put(sleepName,
               std::vector{double(isAsleep_), double(stillSince_.has_value()), stillSince_.value_or(0)});
}

void Sleep::restore(const Record& record) {
  const std::vector<double> saved =
      record.has(sleepName) ? record.get<double>(sleepName, 3) : std::vector<double>(3);
  isAsleep_ = saved[0] != 0;
  stillSince_ = saved[1] != 0 ? std::optional(saved[2]) : std::nullopt;
}

}  // namespace meniscus
