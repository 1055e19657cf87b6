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
    // From none for liquids 30 times as thick as water, to 1 for those a thousand times as thick.
    const double usual =
        std::clamp(std::log10(compiled.scene().liquid.viscosity / 3e-5 + 1e-9) / 1.5, 0.0, 1.0);
    const Surface& looks = compiled.scene().surface;
    if (!surface)
      surface.emplace(*device, simulation.solver, looks.kernel, float(looks.smoothing.value_or(usual)));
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
