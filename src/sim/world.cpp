#include "meniscus/world.h"

#include <fmt/core.h>

#include <utility>

#include "scene/value_checks.h"
#include "sim/device_choice.h"
#include "sim/snapshot.h"

namespace meniscus {
namespace {

constexpr int mostThreads = 1024;

uint solidNamed(const Scene& scene, const std::string& name) {
  const auto solid = std::ranges::find(scene.solids, name, &Solid::name);
  if (solid == scene.solids.end() || name.empty())
    throw InputError(fmt::format("there is no solid named \"{}\"", name));
  return solid - scene.solids.begin();
}

}  // namespace

void WorldState::warnIfUnconverged(const char* solve, SolveResult result, float tolerance, const char* mend) {
  // The solve compares squares, which round otherwise.
  if (result.relativeResidual <= 1.001f * tolerance) return;
  const std::string opening = fmt::format("{} first failed to converge", solve);
  if (std::ranges::any_of(warnings, [&](const std::string& earlier) { return earlier.starts_with(opening); }))
    return;
  warnings.push_back(fmt::format("{} at {:.4g} s, with a residual of {:.2g}; {}", opening, simulation.time,
                                 result.relativeResidual, mend));
}

void WorldState::warnOfLostWhitewater(std::uint64_t births) {
  const std::string opening = "the whitewater pool is full";
  const auto earlier =
      std::ranges::find_if(warnings, [&](const std::string& text) { return text.starts_with(opening); });
  (earlier == warnings.end() ? warnings.emplace_back() : *earlier) = fmt::format(
      "{}, and {} births were lost; raise whitewater.capacity, or lower whitewater.amount", opening, births);
}

void WorldState::step(double duration) {
  const bool wasFull = simulation.sources.hasFilledUp();
  const SolveResult result = simulation.step(duration);
  if (!std::isfinite(result.relativeResidual)) {
    throw SimulationError(
        fmt::format("the flow became unstable at {:.4g} s; shorten time.step", simulation.time));
  }
  ++steps;
  instruments.setHasPressure(true);
  pressureIterations += result.iterations;
  worstResidual = std::max<double>(worstResidual.value_or(0), result.relativeResidual);
  warnIfUnconverged(
      "pressure", result, simulation.solver.settings().pressureTolerance,
      "either liquid is pressed where it has no way out, or liquid.pressure_tolerance is too small");
  warnIfUnconverged("viscosity", simulation.solver.projection().viscousResult(), Viscosity::tolerance,
                    "shorten time.step");
  if (!wasFull && simulation.sources.hasFilledUp()) {
    warnings.push_back(fmt::format(
        "the emitters closed at {:.4g} s, with all {} particles in use; raise liquid.max_particles",
        simulation.time, simulation.solver.particles().capacity()));
  }
}

SurfaceField& WorldState::currentSurface() {
  if (surfaceStep == steps) return surface->field();
  timed(*device, started(timings.surface), [&] {
    const Stage stage(*device, "surface");
    if (!surface) surface.emplace(*device, simulation.solver, compiled.scene().surface.kernel);
    surface->update();
  });
  surfaceStep = steps;
  return surface->field();
}

WorldState& stateOf(World& world) { return *world.state_; }

World::World(const Scene& scene, const DeviceOptions& options) {
  if (options.threads < 0 || options.threads > mostThreads)
    throw InputError(fmt::format("threads must be from 0 to {}, not {}", mostThreads, options.threads));
  const Stopwatch stopwatch;
  state_ = stateOnChosenDevice(scene, options);
  state_->options = options;
  state_->timings.simulate = stopwatch.seconds();
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

bool World::stepToward(double time) {
  WorldState& state = *state_;
  if (!std::isfinite(time)) throw InputError("the time to step toward must be finite");
  const double remaining = time - state.simulation.time;
  if (remaining <= 1e-12 * time) return false;

  const Stopwatch stopwatch;
  // The slack keeps a step such as 0.008333 from costing a third step in a frame of 1/60 s.
  const double stepsLeft = std::max(std::ceil(remaining / state.simulation.longestStep() - 1e-3), 1.0);
  if (!(stepsLeft < 1e9))
    throw SimulationError(fmt::format("the liquid is too fast to follow at {:.4g} s", state.simulation.time));
  state.step(remaining / stepsLeft);
  if (stepsLeft == 1) {
    state.simulation.time = time;
    state.device->finish();  // The next step would have waited anyway, and the time belongs here.
  }
  state.timings.simulate += stopwatch.seconds();
  return true;
}

void World::advanceTo(double time) {
  while (stepToward(time)) {
  }
}

void World::setEmitterOn(std::size_t emitter, bool isOn) {
  if (emitter >= state_->compiled.scene().emitters.size())
    throw InputError(fmt::format("there is no emitter[{}]", emitter));
  state_->simulation.sources.discEmitter(emitter).setOn(isOn);
}

void World::setBodyLoad(const std::string& name, const Vec3& force, const Vec3& torque) {
  const std::vector<Solid>& solids = state_->compiled.scene().solids;
  const auto solid = std::ranges::find(solids, name, &Solid::name);
  if (solid == solids.end() || !solid->density)
    throw InputError(fmt::format("there is no free body named \"{}\"", name));
  checkFinite("force", force);
  checkFinite("torque", torque);
  state_->compiled.bodies().setLoad(solid - solids.begin(), force, torque);
}

void World::moveSolid(const std::string& name, const Keyframe& goal) {
  const uint index = solidNamed(state_->compiled.scene(), name);
  const Solid& solid = state_->compiled.scene().solids[index];
  if (solid.density) throw InputError(fmt::format("\"{}\" moves freely; set a load on it instead", name));
  if (solid.keyframes.empty()) {
    throw InputError(fmt::format(
        "\"{}\" is fixed; to let it move, give it a keyframe in the scene, even just a time", name));
  }
  if (!(goal.time > time()) || !std::isfinite(goal.time)) {
    throw InputError(
        fmt::format("a move must end after the world's time, {} s, and not at {} s", time(), goal.time));
  }
  if (goal.position) checkPosition("position", *goal.position);
  if (goal.rotation) checkFinite("rotation", *goal.rotation);
  state_->compiled.bodies().startMove(index, time(), goal);
}

BodyReading World::body(const std::string& name) {
  solidNamed(state_->compiled.scene(), name);
  std::vector<BodyReading> bodies;
  timed(*state_->device, state_->timings.simulate, [&] { bodies = state_->instruments.readBodies(); });
  return *std::ranges::find(bodies, name, &BodyReading::name);
}

Measurements World::measure(WithSurface surface) {
  WorldState& state = *state_;
  Measurements result;
  timed(*state.device, state.timings.simulate, [&] {
    const Stage stage(*state.device, "measure");
    result = state.instruments.read();
  });
  result.pressureResidual = std::exchange(state.worstResidual, std::nullopt);
  if (result.whitewater && result.whitewater->overflow > 0)
    state.warnOfLostWhitewater(result.whitewater->overflow);
  if (surface == WithSurface::no) return result;

  SurfaceField& field = state.currentSurface();
  timed(*state.device, started(state.timings.surface), [&] {
    const Stage stage(*state.device, "volume");
    result.volume = field.volume(state.compiled.container()) * std::pow(state.compiled.cell(), 3);
  });
  return result;
}

ParticleSnapshot World::particles() {
  const Solver& solver = state_->simulation.solver;
  const float cell = float(state_->compiled.cell());
  ParticleSnapshot snapshot = takeSnapshot(*state_->device, solver.particles(), cell);
  snapshot.volumes = volumesOf(*state_->device, solver.settings().shares, snapshot.ids, cell);
  return snapshot;
}

std::string World::stateHash() {
  return hashOf(takeSnapshot(*state_->device, state_->simulation.solver.particles(), 1));
}

Timings World::timings() {
  Timings timings = state_->timings;
  for (StageSeconds& stage : state_->device->stageTimes())
    timings.stages.push_back({std::move(stage.name), stage.seconds});
  return timings;
}

double World::time() const { return state_->simulation.time; }
std::uint64_t World::steps() const { return state_->steps; }
std::uint64_t World::pressureIterations() const { return state_->pressureIterations; }
const std::vector<std::string>& World::warnings() const { return state_->warnings; }
DeviceInfo World::device() const { return state_->device->info(); }

}  // namespace meniscus
