#include "sim/world_state.h"

#include <fmt/format.h>

#include <atomic>

namespace meniscus {

std::uint32_t nextGeneration() {
  static std::atomic<std::uint64_t> given = 0;
  return std::uint32_t(given++ % 0xffffffff) + 1;
}

SceneIds::SceneIds(const Scene& scene) {
  const auto number = [&]<class Item>(const std::vector<Item>& items) {
    for (std::uint32_t index = 0; index < items.size(); ++index)
      of<Item>().push_back({index, nextGeneration()});
  };
  number(scene.solids);
  number(scene.emitters);
  number(scene.drains);
  number(scene.forces);
}

WorldState::WorldState(std::unique_ptr<Device> chosen, const Scene& scene)
    : device(std::move(chosen)),
      compiled(*device, scene),
      simulation(*device, compiled),
      instruments(*device, simulation),
      diagnostics(compiled.estimate().warnings) {}

void WorldState::step(double duration) {
  device->ranks().together([&] {
    if (isOnCpu) memory.check(simulation.solver, simulation.time);
  });
  const bool wasFull = simulation.sources.hasFilledUp();
  SolveResult result;
  try {
    result = simulation.step(duration);
  } catch (const SolveError& error) {
    throw SimulationError(fmt::format("{} at {:.4g} s; shorten time.step", error.what(), simulation.time));
  }
  noteChange();
  instruments.noteStep();
  diagnostics.noteStep(simulation, result, wasFull);
}

bool WorldState::stepToward(double time) {
  if (!std::isfinite(time)) throw InputError("the time to step toward must be finite");
  const bool isInPreroll = simulation.time < 0;
  if (isInPreroll) time = std::min(time, 0.0);
  const double remaining = time - simulation.time;
  // That is rounding; and the pressure of a much shorter step would overflow a float.
  if (remaining <= 1e-12 * std::max(std::abs(time), 1.0)) return false;

  const Stopwatch stopwatch;
  // The slack keeps a step such as 0.008333 from costing a third step in a frame of 1/60 s.
  const auto stepsOf = [&](double longest) { return std::max(std::ceil(remaining / longest - 1e-3), 1.0); };
  double stepsLeft = stepsOf(std::min(1 / compiled.scene().time.fps, 0.1));  // As far as sources look ahead.
  if (!simulation.sleep.isAsleep() || !simulation.sleep.doze(simulation, remaining / stepsLeft)) {
    stepsLeft = stepsOf(simulation.longestStep());
    if (!(stepsLeft < 1e9))
      throw SimulationError(fmt::format("the liquid is too fast to follow at {:.4g} s", simulation.time));
    step(remaining / stepsLeft);
  }
  if (stepsLeft == 1) simulation.time = time;
  if (isInPreroll && simulation.time == 0) simulation.openLedger();
  timings.simulate += stopwatch.seconds();
  return true;
}

Tick WorldState::tick(double duration, double budget) {
  const Stopwatch stopwatch;
  const double start = simulation.time;
  const std::uint64_t firstStep = diagnostics.steps();
  for (double spent = 0; stepToward(start + duration);) {
    const double lastStep = stopwatch.seconds() - spent;
    spent += lastStep;
    if (spent + lastStep > budget && !simulation.sleep.isAsleep()) break;
  }
  const double missed = start + duration - simulation.time;
  if (missed > 0) compiled.bodies().holdHosted(missed);
  return {duration - missed, stopwatch.seconds(), std::uint32_t(diagnostics.steps() - firstStep),
          simulation.sleep.isAsleep()};
}

void WorldState::requireIdle() const {
  if (isTicking) throw BusyError("the world is in a tick; end that first");
}

void WorldState::requireAlone(const char* deed) const {
  if (device->isSplit())
    throw InputError(fmt::format(
        "a world that is split over ranks cannot {}; bake it, and use its cache in one process", deed));
}

uint WorldState::placeOf(const std::string& name) const {
  const std::vector<Solid>& solids = compiled.scene().solids;
  const auto solid = std::ranges::find(solids, name, &Solid::name);
  if (solid == solids.end() || name.empty())
    throw InputError(fmt::format("there is no solid named \"{}\"", name));
  return solid - solids.begin();
}

void WorldState::noteChange() {
  isSurfaceCurrent = false;
  ++changes;
}

void WorldState::requireUnedited(const char* deed) const {
  if (edition != 0)
    throw InputError(fmt::format(
        "cannot {}: a cache holds one scene, and this world's has been edited; use World::save", deed));
}

SurfaceField& WorldState::currentSurface() {
  requireIdle();
  if (!isSurfaceCurrent) timed(*device, started(timings.surface), [&] { beginSurface(); });
  return surface->field();
}

SurfaceField& WorldState::beginSurface() {
  if (isSurfaceCurrent) return surface->field();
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
  simulation.solver.particles().fetchGhosts(Reconstruction::ghostReach);
  surface->update(seaDisplacement ? &*seaDisplacement : nullptr);
  isSurfaceCurrent = true;
  return surface->field();
}

WorldState& stateOf(World& world) { return world.idle(); }

}  // namespace meniscus
