#include "meniscus/world.h"

#include <fmt/core.h>

#include <utility>

#include "base/stopwatch.h"
#include "liquid/gauges.h"
#include "surface/reconstruction.h"
#include "world/setup.h"
#include "world/snapshot.h"
#include "world/studio.h"

namespace meniscus {
namespace {

/// Adds to a total the wall time that it lives, with the device's work done by its end.
template <class Work>
void timed(Device& device, double& total, const Work& work) {
  const Stopwatch stopwatch;
  work();
  device.stageTimes();
  total += stopwatch.seconds();
}

double& started(std::optional<double>& total) { return total ? *total : total.emplace(0); }

}  // namespace

struct World::State {
  State(const Scene& scene, const DeviceOptions& options)
      : device(openDevice(options)),
        setup(*device, scene),
        solver(*device, setup.solverSettings(), setup.estimate().particles),
        gauges(*device, solver),
        probeShapes(*device, shapesOf(scene.probes), setup.cell()) {
    setup.placeParticles(solver.particles().moved());
    solver.gather();
  }

  double longestStep();
  void step(double duration);
  SurfaceField& currentSurface();
  std::optional<double> read(uint probe);

  std::unique_ptr<Device> device;
  Setup setup;
  Solver solver;
  Gauges gauges;
  ShapeSet probeShapes;
  std::optional<SurfaceField> surface;
  std::optional<Studio> studio;

  double time = 0;
  std::uint64_t steps = 0;
  std::uint64_t pressureIterations = 0;
  std::optional<std::uint64_t> surfaceStep;
  std::optional<double> worstResidual;
  Timings timings;
};

double World::State::longestStep() {
  constexpr double mostCellsPerStep = 1.5;
  // The shortest gravity wave on the grid then takes 14 steps to a period.
  constexpr double mostOfFallTime = 0.25;
  if (const std::optional<double>& fixed = setup.scene().time.step) return *fixed;
  const double fallRate = std::sqrt(length(solver.settings().gravity));
  return 1 / std::max({gauges.motion().topSpeed / mostCellsPerStep, fallRate / mostOfFallTime, 1e-9});
}

void World::State::step(double duration) {
  const SolveResult result = solver.step(float(duration));
  if (!std::isfinite(result.relativeResidual)) {
    throw SimulationError(
        fmt::format("the flow became unstable at {:.4g} s; shorten time.step or leave it out", time));
  }
  ++steps;
  pressureIterations += result.iterations;
  worstResidual = std::max<double>(worstResidual.value_or(0), result.relativeResidual);
}

SurfaceField& World::State::currentSurface() {
  if (std::exchange(surfaceStep, steps) == steps) return *surface;
  timed(*device, started(timings.surface), [&] {
    const Stage stage(*device, "surface");
    if (!surface) surface.emplace(*device, setup.container().extent);
    reconstructSurface(*device, solver, *surface);
  });
  return *surface;
}

std::optional<double> World::State::read(uint probe) {
  const double cell = setup.cell();
  const Probe& settings = setup.scene().probes[probe];
  const vec3 point = clamp(setup.inCells(settings.shape.position), vec3(0), setup.container().extent);
  switch (settings.kind) {
    case ProbeKind::height:
      return gauges.depthAt(point) * cell;
    case ProbeKind::pressure:
      if (steps == 0) return std::nullopt;
      return gauges.pressureAt(point) * setup.scene().liquid.density * cell * cell;
    case ProbeKind::front:
      return gauges.front() * cell;
    case ProbeKind::volume:
      return gauges.volumeIn(probeShapes.view(), probe) * cell * cell * cell;
  }
  return std::nullopt;
}

World::World(const Scene& scene, const DeviceOptions& options) {
  const Stopwatch stopwatch;
  state_ = std::make_unique<State>(scene, options);
  state_->timings.simulate = stopwatch.seconds();
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

bool World::stepToward(double time) {
  State& state = *state_;
  if (!std::isfinite(time)) throw InputError("the time to step toward must be finite");
  const double remaining = time - state.time;
  if (remaining <= 1e-12 * time) return false;

  timed(*state.device, state.timings.simulate, [&] {
    // The slack keeps a step such as 0.008333 from costing a third step in a frame of 1/60 s.
    const double stepsLeft = std::max(std::ceil(remaining / state.longestStep() - 1e-3), 1.0);
    if (!(stepsLeft < 1e9))
      throw SimulationError(fmt::format("the liquid is too fast to follow at {:.4g} s", state.time));
    state.step(remaining / stepsLeft);
    state.time = stepsLeft == 1 ? time : state.time + remaining / stepsLeft;
  });
  return true;
}

void World::advanceTo(double time) {
  while (stepToward(time)) {
  }
}

Measurements World::measure(WithSurface surface) {
  State& state = *state_;
  const double cell = state.setup.cell();
  const double cellVolume = cell * cell * cell;
  const double joulesPerUnit =
      state.setup.scene().liquid.density * cellVolume / particlesPerCell * cell * cell;

  Measurements result{.time = state.time, .particles = state.solver.particles().count()};
  result.pressureResidual = std::exchange(state.worstResidual, std::nullopt);
  timed(*state.device, state.timings.simulate, [&] {
    const Stage stage(*state.device, "measure");
    const Motion motion = state.gauges.motion();
    result.maxSpeed = motion.topSpeed * cell;
    result.kineticEnergy = motion.kineticEnergy * joulesPerUnit;
    result.potentialEnergy = motion.potentialEnergy * joulesPerUnit;
    for (const Probe& probe : state.setup.scene().probes)
      result.probes.push_back({probe.name, state.read(result.probes.size())});
  });
  if (surface == WithSurface::no) return result;

  SurfaceField& field = state.currentSurface();
  timed(*state.device, started(state.timings.surface), [&] {
    const Stage stage(*state.device, "volume");
    result.volume = field.volume(state.setup.container()) * cellVolume;
  });
  return result;
}

Image World::render() {
  State& state = *state_;
  const Field liquid = state.currentSurface().view();
  Image image;
  timed(*state.device, started(state.timings.render), [&] {
    if (!state.studio) state.studio.emplace(*state.device, state.setup, liquid);
    image = state.studio->picture();
  });
  return image;
}

ParticleSnapshot World::particles() {
  return takeSnapshot(*state_->device, state_->solver.particles(), float(state_->setup.cell()));
}
std::string World::stateHash() {
  return hashOf(takeSnapshot(*state_->device, state_->solver.particles(), 1));
}

Timings World::timings() {
  Timings timings = state_->timings;
  for (StageSeconds& stage : state_->device->stageTimes())
    timings.stages.push_back({std::move(stage.name), stage.seconds});
  return timings;
}

double World::time() const { return state_->time; }
std::uint64_t World::steps() const { return state_->steps; }
std::uint64_t World::pressureIterations() const { return state_->pressureIterations; }
const std::vector<std::string>& World::warnings() const { return state_->setup.estimate().warnings; }
DeviceInfo World::device() const { return state_->device->info(); }

}  // namespace meniscus
