#include "sim/world_state.h"

#include <fmt/format.h>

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
  SolveResult result;
  try {
    result = simulation.step(duration);
  } catch (const SolveError& error) {
    throw SimulationError(fmt::format("{} at {:.4g} s; shorten time.step", error.what(), simulation.time));
  }
  isSurfaceCurrent = false;
  instruments.noteStep();
  diagnostics.noteStep(simulation, result, wasFull);
}

SurfaceField& WorldState::currentSurface() {
  if (isSurfaceCurrent) return surface->field();
  timed(*device, started(timings.surface), [&] {
    const Stage stage(*device, "surface");
    if (!surface) surface.emplace(*device, simulation.solver, compiled.scene().surface.kernel);
    if (compiled.sea() != nullptr) {
      if (!seaDisplacement) seaDisplacement.emplace(*device, compiled.sea()->state());
      seaDisplacement->setInstant(simulation.time, compiled.seam());
    }
    surface->update(seaDisplacement ? &*seaDisplacement : nullptr);
  });
  isSurfaceCurrent = true;
  return surface->field();
}

WorldState& stateOf(World& world) { return *world.state_; }

}  // namespace meniscus
