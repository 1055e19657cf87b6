#include "meniscus/world.h"

#include <fmt/core.h>

#include <utility>

#include "device/cpu/worker_pool.h"
#include "geometry/mesh/shape_mesh.h"
#include "geometry/mesh/stored_sdf.h"
#include "scene/shape_checks.h"
#include "scene/value_checks.h"
#include "sim/device_choice.h"
#include "sim/snapshot.h"

namespace meniscus {
namespace {

constexpr int mostThreads = 1024;

void checkThreads(int threads) {
  if (threads < 0 || threads > mostThreads)
    throw InputError(fmt::format("threads must be from 0 to {}, not {}", mostThreads, threads));
}

void checkOptions(const DeviceOptions& options) {
  checkThreads(options.threads);
  if ((options.tasks.enqueue == nullptr) != (options.tasks.finish == nullptr))
    throw InputError("a task system needs both enqueue and finish");
  if ((options.allocator.allocate == nullptr) != (options.allocator.free == nullptr))
    throw InputError("an allocator needs both allocate and free");
}

void checkTick(double duration, double budget) {
  checkNotNegative("duration", duration);
  if (!(budget >= 0)) throw InputError(fmt::format("a budget cannot be {} s", budget));
}

}  // namespace

World::World(const Scene& scene, const DeviceOptions& options) {
  checkOptions(options);
  const Stopwatch stopwatch;
  state_ = stateOnChosenDevice(scene, options);
  state_->options = options;
  state_->timings.simulate = stopwatch.seconds();
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

WorldState& World::idle() const {
  state_->requireIdle();
  return *state_;
}

bool World::stepToward(double time) { return idle().stepToward(time); }

void World::advanceTo(double time) {
  while (stepToward(time)) {
  }
}

Tick World::tick(double duration, double budget) {
  checkTick(duration, budget);
  idle().requireAlone("tick");
  const Tick made = idle().tick(duration, budget);
  state_->device->workers().rest();
  return made;
}

void World::beginTick(double duration, double budget) {
  WorldState& state = idle();
  checkTick(duration, budget);
  state.requireAlone("tick");
  if (!state.tickTask) state.tickTask.emplace(state.options.tasks);
  state.tickTask->start([&state, duration, budget] {
    try {
      state.lastTick = state.tick(duration, budget);
    } catch (...) {
      state.tickFailure = std::current_exception();
    }
  });
  state.isTicking = true;
}

bool World::isTickDone() const { return !state_->isTicking || state_->tickTask->isDone(); }

Tick World::endTick() {
  if (!state_->isTicking) throw InputError("no tick has begun");
  state_->tickTask->finish();
  state_->isTicking = false;
  state_->device->workers().rest();
  if (state_->tickFailure) std::rethrow_exception(std::exchange(state_->tickFailure, nullptr));
  return state_->lastTick;
}

BodyReading World::body(const std::string& name) {
  idle().placeOf(name);
  std::vector<BodyReading> bodies;
  timed(*idle().device, state_->timings.simulate, [&] { bodies = state_->instruments.readBodies(); });
  return *std::ranges::find(bodies, name, &BodyReading::name);
}

Measurements World::measure(WithSurface surface) {
  WorldState& state = idle();
  Measurements result;
  timed(*state.device, state.timings.simulate, [&] {
    const Stage stage(*state.device, "measure");
    result = state.instruments.read();
  });
  result.pressureResidual = state.diagnostics.takeWorstResidual();
  if (result.whitewater && result.whitewater->overflow > 0)
    state.diagnostics.noteLostWhitewater(result.whitewater->overflow);
  if (surface == WithSurface::no) return result;

  const Solver& solver = state.simulation.solver;
  SurfaceField& field = state.currentSurface();
  timed(*state.device, started(state.timings.surface), [&] {
    const Stage stage(*state.device, "volume");
    result.volume =
        field.volume(solver.container(), solver.tiles().bisection()) * std::pow(state.compiled.cell(), 3);
  });
  return result;
}

ParticleSnapshot World::particles() {
  return takeWholeSnapshot(*idle().device, state_->simulation.solver.particles(), state_->compiled);
}

std::string World::stateHash() { return hashOf(*idle().device, state_->simulation.solver.particles()); }

std::optional<SplitCosts> World::splitCosts() {
  return idle().device->isSplit() ? std::optional(state_->device->ranks().costs()) : std::nullopt;
}

Timings World::timings() {
  timed(*idle().device, state_->timings.simulate, [] {});  // A GPU may still be at the last step's P2G.
  Timings timings = state_->timings;
  for (StageSeconds& stage : state_->device->stageTimes())
    timings.stages.push_back({std::move(stage.name), stage.seconds});
  return timings;
}

double World::time() const { return idle().simulation.time; }
std::uint64_t World::steps() const { return idle().diagnostics.steps(); }
std::uint64_t World::pressureIterations() const { return idle().diagnostics.pressureIterations(); }
const std::vector<std::string>& World::warnings() const { return idle().diagnostics.warnings(); }
DeviceInfo World::device() const { return idle().device->info(); }

std::vector<std::byte> bakeDistanceField(const Solid& solid, double cell, int threads) {
  checkThreads(threads);
  checkPositive("cell", cell);
  if (solid.shape.kind != ShapeKind::mesh || isDeforming(solid.shape))
    throw InputError("only a rigid mesh has a distance field to store");
  checkShape("solid", solid.shape);
  WorkerPool workers(threads);
  const WithWorkerPool with(&workers);
  const MeshRequest request{&solid.shape, roleOf(solid), solid.material == Material::glass};
  const RepairedMesh mesh = request.repair(cell);
  return bytesOf(bakeSdf(mesh, request.role), fingerprintOf(solid.shape, cell, mesh));
}

}  // namespace meniscus
