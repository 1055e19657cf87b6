#include "meniscus/world.h"

#include <fmt/core.h>

#include <utility>

#include "scene/moved_scene.h"
#include "scene/value_checks.h"
#include "sim/device_choice.h"
#include "sim/snapshot.h"

namespace meniscus {
namespace {

constexpr int mostThreads = 1024;

void checkEnd(double end, double now) {
  if (!(end > now) || !std::isfinite(end))
    throw InputError(fmt::format("a move must end after the world's time, {} s, and not at {} s", now, end));
}

uint solidNamed(const Scene& scene, const std::string& name) {
  const auto solid = std::ranges::find(scene.solids, name, &Solid::name);
  if (solid == scene.solids.end() || name.empty())
    throw InputError(fmt::format("there is no solid named \"{}\"", name));
  return solid - scene.solids.begin();
}

}  // namespace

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
  const bool isInPreroll = state.simulation.time < 0;
  if (isInPreroll) time = std::min(time, 0.0);
  const double remaining = time - state.simulation.time;
  if (remaining <= 1e-12 * std::abs(time)) return false;

  const Stopwatch stopwatch;
  // The slack keeps a step such as 0.008333 from costing a third step in a frame of 1/60 s.
  const double stepsLeft = std::max(std::ceil(remaining / state.simulation.longestStep() - 1e-3), 1.0);
  if (!(stepsLeft < 1e9))
    throw SimulationError(fmt::format("the liquid is too fast to follow at {:.4g} s", state.simulation.time));
  state.step(remaining / stepsLeft);
  if (stepsLeft == 1) state.simulation.time = time;
  if (isInPreroll && state.simulation.time == 0) state.simulation.openLedger();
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
  state_->simulation.sources.emitter(emitter).setOn(isOn);
}

void World::setBodyLoad(const std::string& name, const Vec3& force, const Vec3& torque) {
  const std::vector<Solid>& solids = state_->compiled.scene().solids;
  const auto solid = std::ranges::find(solids, name, &Solid::name);
  if (solid == solids.end() || !isFree(*solid))
    throw InputError(fmt::format("there is no free body named \"{}\"", name));
  checkFinite("force", force);
  checkFinite("torque", torque);
  state_->compiled.bodies().setLoad(solid - solids.begin(), force, torque);
}

void World::moveSolid(const std::string& name, const Keyframe& goal) {
  const uint index = solidNamed(state_->compiled.scene(), name);
  const Solid& solid = state_->compiled.scene().solids[index];
  if (isFree(solid)) throw InputError(fmt::format("\"{}\" moves freely; set a load on it instead", name));
  if (solid.keyframes.empty()) {
    throw InputError(fmt::format(
        "\"{}\" is fixed; to let it move, give it a keyframe in the scene, even just a time", name));
  }
  checkEnd(goal.time, time());
  if (goal.position) checkPosition("position", *goal.position);
  if (goal.rotation) checkFinite("rotation", *goal.rotation);
  Keyframe moved = goal;
  if (goal.position && solid.parent.empty())
    moved.position = movedBy(*goal.position, -state_->compiled.zero());
  state_->compiled.bodies().startMove(index, time(), moved);
}

void World::moveVertices(const std::string& name, double time, std::span<const Vec3> vertices) {
  const uint index = solidNamed(state_->compiled.scene(), name);
  const Shape& shape = state_->compiled.scene().solids[index].shape;
  if (!isDeforming(shape))
    throw InputError(
        fmt::format("\"{}\" is rigid; to move its vertices, make it a mesh with deforms = true", name));
  if (vertices.size() != shape.mesh->vertices.size())
    throw InputError(
        fmt::format("\"{}\" has {} vertices, not {}", name, shape.mesh->vertices.size(), vertices.size()));
  checkEnd(time, this->time());
  std::vector<vec3> goal;
  for (const Vec3& vertex : vertices) {
    checkPosition("vertices", vertex);
    goal.emplace_back(toVector(vertex) - toVector(shape.mesh->origin));
  }
  state_->compiled.bodies().startMove(index, this->time(), time, std::move(goal));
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
  result.pressureResidual = state.diagnostics.takeWorstResidual();
  if (result.whitewater && result.whitewater->overflow > 0)
    state.diagnostics.noteLostWhitewater(result.whitewater->overflow);
  if (surface == WithSurface::no) return result;

  SurfaceField& field = state.currentSurface();
  timed(*state.device, started(state.timings.surface), [&] {
    const Stage stage(*state.device, "volume");
    result.volume = field.volume(state.simulation.solver.container()) * std::pow(state.compiled.cell(), 3);
  });
  return result;
}

ParticleSnapshot World::particles() {
  return takeWholeSnapshot(*state_->device, state_->simulation.solver.particles(), state_->compiled);
}

std::string World::stateHash() {
  return hashOf(takeSnapshot(*state_->device, state_->simulation.solver.particles(), 1));
}

Timings World::timings() {
  timed(*state_->device, state_->timings.simulate, [] {});  // A GPU may still be at the last step's P2G.
  Timings timings = state_->timings;
  for (StageSeconds& stage : state_->device->stageTimes())
    timings.stages.push_back({std::move(stage.name), stage.seconds});
  return timings;
}

double World::time() const { return state_->simulation.time; }
std::uint64_t World::steps() const { return state_->diagnostics.steps(); }
std::uint64_t World::pressureIterations() const { return state_->diagnostics.pressureIterations(); }
const std::vector<std::string>& World::warnings() const { return state_->diagnostics.warnings(); }
DeviceInfo World::device() const { return state_->device->info(); }

}  // namespace meniscus
