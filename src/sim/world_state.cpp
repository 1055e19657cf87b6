#include "sim/world_state.h"

#include <fmt/format.h>

#include <cmath>

namespace meniscus {

WorldState::WorldState(std::unique_ptr<Device> chosen, const Scene& scene)
    : device(std::move(chosen)),
      compiled(*device, scene),
      simulation(*device, compiled),
      instruments(*device, simulation),
      diagnostics(compiled.estimate().warnings) {}

void WorldState::step(double duration) {
  if (isOnCpu) memory.check(simulation.solver, simulation.time);
  const bool wasFull = simulation.sources.hasFilledUp();
  const SolveResult result = simulation.step(duration);
  if (!std::isfinite(result.relativeResidual))
    throw SimulationError(
        fmt::format("the flow became unstable at {:.4g} s; shorten time.step", simulation.time));
  isSurfaceCurrent = false;
  instruments.noteStep();
  diagnostics.noteStep(simulation, result, wasFull);
}

SurfaceField& WorldState::currentSurface() {
  if (isSurfaceCurrent) return surface->field();
  timed(*device, started(timings.surface), [&] {
    const Stage stage(*device, "surface");
    if (!surface) surface.emplace(*device, simulation.solver, compiled.scene().surface.kernel);
    surface->update();
  });
  isSurfaceCurrent = true;
  return surface->field();
}

WorldState& stateOf(World& world) { return *world.state_; }

}  // namespace meniscus
