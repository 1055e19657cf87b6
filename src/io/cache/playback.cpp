#include <cmath>

#include "core/vectors.h"
#include "io/cache/cache_files.h"
#include "io/cache/frame_pair.h"
#include "io/cache/state_file.h"
#include "liquid/sources/drain.h"
#include "meniscus/cache.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"

namespace meniscus {

struct Playback::State {
  const Scene& scene() const { return stateOf(*world).compiled.scene(); }
  void readPair(std::array<int, 2> frames);
  /// All but whitewater that was added.
  void restoreBake(double time);
  void simulateWhitewater(double time);

  Cache cache;
  World* world;
  std::array<int, 2> pairFrames{};
  std::optional<FramePair> pair;
  std::unique_ptr<Device> host;
  std::optional<Regions> drains;  ///< On the host.
  Record whitewater;              ///< That was added, after so many of its steps.
  std::int64_t whitewaterSteps = -1;
};

void Playback::State::readPair(std::array<int, 2> frames) {
  if (pair && pairFrames == frames) return;
  pair.reset();
  const WorldState& state = stateOf(*world);
  const StateFile earlier(frameFile(cache.folder(), frames[0]));
  const StateFile later(frameFile(cache.folder(), frames[1]));
  earlier.check(*world);
  later.check(*world);
  FramePair::Setting setting{
      .liquidColumns = state.simulation.solver.particles().attributes().cachedColumns(),
      .gravity = state.compiled.inCells(scene().domain.gravity),
      .domains = {domainIn(earlier.record(), state.compiled), domainIn(later.record(), state.compiled)}};
  setting.liquidColumns.emplace_back("id_high");
  if (state.simulation.whitewater && !scene().whitewater.isAdded)
    setting.whitewaterColumns = state.simulation.whitewater->attributes().cachedColumns();
  pair.emplace(earlier.record(), later.record(), std::move(setting));
  pairFrames = frames;
}

void Playback::State::restoreBake(double time) {
  const std::array frames = Cache::framesAround(time, scene().time);
  if (frames[0] == frames[1]) return StateFile(frameFile(cache.folder(), frames[0])).restore(*world);
  readPair(frames);
  if (!drains) {
    host = openDevice({DeviceKind::cpu, 1});
    drains.emplace(*host, scene().drains, scene().domain.cell);
  }
  const double start = frames[0] / scene().time.fps;
  drains->place(start, time - start);
  const Shapes shapes = drains->view();
  stateOf(*world).requireUnedited("load a frame");
  restoreState(*world,
               pair.value().at(time, [&](vec3 from, vec3 to) { return meetsDrain(shapes, from, to); }));
}

void Playback::State::simulateWhitewater(double time) {
  constexpr double leastRate = 60;
  Simulation& simulation = stateOf(*world).simulation;
  DiffusePool& pool = simulation.whitewater.value();
  const double rate = scene().time.fps * std::ceil(leastRate / scene().time.fps);
  const auto steps = std::int64_t(time * rate + 1e-4);
  std::int64_t done = std::exchange(whitewaterSteps, -1);
  if (done < 0 || done > steps) {
    pool.clear();
    done = 0;
  } else {
    pool.restore(whitewater);
  }
  for (; done < steps; ++done) {
    restoreBake(double(done) / rate);
    simulation.drains.place(simulation.time, 1 / rate);
    simulation.solver.beginStep(float(1 / rate));
    simulation.forces.place(simulation.solver, simulation.time);
    pool.advanceOverBake(simulation.time);
  }
  pool.save(whitewater);
  whitewaterSteps = steps;

  // For the rest of the way it drifts.
  Record drifted = whitewater;
  const auto rest = float(time - double(steps) / rate);
  const std::size_t count = whitewater.get<std::uint32_t>("whitewater.id").size();
  std::vector<vec3> positions = whitewater.vectors<vec3>("whitewater.position", count);
  const Bounds domain = simulation.solver.container().domain;
  std::ranges::transform(positions, whitewater.vectors<vec3>("whitewater.velocity", count), positions.begin(),
                         [&](vec3 position, vec3 velocity) {
                           return clamp(position + rest * velocity, domain.low, domain.high);
                         });
  drifted.putVectors("whitewater.position", positions, std::identity());
  pool.restore(drifted);
}

Playback::Playback(Cache cache, World& world) : state_(new State{std::move(cache), &world}) {}
Playback::~Playback() = default;

void Playback::seek(double time) {
  if (!(time >= 0 && time <= state_->scene().time.duration * (1 + 1e-5)))
    throw InputError(
        fmt::format("the time must be from 0 to {} s, not {}", state_->scene().time.duration, time));
  if (state_->scene().whitewater.isAdded) state_->simulateWhitewater(time);
  state_->restoreBake(time);
}

}  // namespace meniscus
