// Files are written one after another, each whole or not at all, and a checkpoint only after the frames
// before it. So whenever the program dies, what is on disk can be resumed.

#include <algorithm>
#include <cstdio>
#include <future>
#include <ranges>
#include <utility>

#include "core/stopwatch.h"
#include "io/cache/cache_files.h"
#include "io/cache/state_file.h"
#include "io/cache/stored_recipe.h"
#include "io/report/report_file.h"
#include "io/scene/scene_settings.h"
#include "meniscus/cache.h"
#include "platform/file_lock.h"
#include "platform/files.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

using std::filesystem::path;

std::unique_ptr<FileLock> lockOf(const path& folder) {
  makeFolders(folder);
  auto lock = std::make_unique<FileLock>(folder / "lock");
  lock->take(FileLock::Kind::exclusive, folder);
  return lock;
}

Timings sumOf(Timings sum, const Timings& more) {
  sum.simulate += more.simulate;
  if (more.surface) started(sum.surface) += *more.surface;
  if (more.render) started(sum.render) += *more.render;
  for (const StageTime& stage : more.stages) {
    const auto same = std::ranges::find(sum.stages, stage.name, &StageTime::name);
    (same == sum.stages.end() ? sum.stages.emplace_back(StageTime{stage.name}) : *same).seconds +=
        stage.seconds;
  }
  return sum;
}

}  // namespace

struct CacheWriter::Bake {
  void requireResumable(const SceneRecipe& recipe) const;
  void makeRoomFor(std::uint64_t bakedParticles) const;
  void resume();
  void clear();
  Timings timings() const;
  Record checkpointRecord();
  void writeCheckpoint(const Record& record, int frame);
  void wait();

  path folder;
  World* world;
  int checkpointEvery;
  std::unique_ptr<FileLock> lock;
  std::string simulation;
  std::set<int> checkpoints;  ///< Listing the folder for each one would make a long bake quadratic.
  std::vector<Measurements> resumedFrames;
  std::vector<std::string> warnings;
  Timings resumedTimings;
  double seconds = 0;  ///< For which the cache has held the world up.
  int frames = 0;
  std::optional<std::uint64_t> checkpointStep;
  std::future<void> writing;  ///< Last, so that it ends before the lock does.
};

void CacheWriter::Bake::requireResumable(const SceneRecipe& recipe) const {
  const Cache cache(folder, recipe);
  std::optional<std::string> change = simulationChange(cache.recipe(), recipe, Leeway::duration);
  if (!change && cache.frames() > frameCount(stateOf(*world).compiled.scene().time))
    change = fmt::format("time.duration ends before its {} frames do", cache.frames());
  if (change)
    throw InputError(fmt::format("the scene has changed since {} was baked: {}", folder.string(), *change));
}

/// See Scene::bakedParticles.
void CacheWriter::Bake::makeRoomFor(std::uint64_t bakedParticles) const {
  const WorldState& state = stateOf(*world);
  if (bakedParticles == state.compiled.estimate().particles || state.isPointedTo) return;
  Scene scene = state.compiled.givenScene();
  scene.bakedParticles = bakedParticles;
  *world = World(scene, state.options);
}

void CacheWriter::Bake::resume() {
  const auto passOver = [&](const DamagedFile& damage) {
    warnings.push_back(fmt::format("{}; going back to before it", damage.what()));
  };
  try {
    while (!checkpoints.empty() && std::ssize(resumedFrames) <= *checkpoints.rbegin()) {
      const StateFile frame(frameFile(folder, int(resumedFrames.size())));
      frame.check(*world);
      if (resumedFrames.empty()) makeRoomFor(frame.measurements().particles);
      resumedFrames.push_back(frame.measurements());
    }
  } catch (const DamagedFile& damage) {
    passOver(damage);
  }

  for (const int frame : std::views::reverse(checkpoints)) {
    if (frame >= std::ssize(resumedFrames)) continue;
    try {
      const StateFile checkpoint(checkpointFile(folder, frame));
      const Timings timingsSoFar = checkpoint.timings();
      checkpoint.restore(*world);
      resumedTimings = timingsSoFar;
      checkpointStep = world->steps();
      frames = frame + 1;
      break;
    } catch (const DamagedFile& damage) {
      passOver(damage);
    }
  }
  resumedFrames.resize(frames);
}

void CacheWriter::Bake::clear() {
  for (const int frame : std::exchange(checkpoints, {})) removeFile(checkpointFile(folder, frame));
  for (const int frame : framesIn(folder)) removeFile(frameFile(folder, frame));
}

Timings CacheWriter::Bake::timings() const {
  Timings own = world->timings();
  own.stages.push_back({"cache", seconds});
  return sumOf(resumedTimings, own);
}

Record CacheWriter::Bake::checkpointRecord() {
  Record record = saveState(*world, Saved::checkpoint);
  record.putText("report",
                 textOf({.device = world->device(), .steps = world->steps(), .seconds = timings()}));
  checkpointStep = world->steps();
  return record;
}

/// Keeps one earlier checkpoint to fall back to.
void CacheWriter::Bake::writeCheckpoint(const Record& record, int frame) {
  writeChunks(record, checkpointFile(folder, frame));
  const auto written = checkpoints.insert(frame).first;
  while (std::distance(checkpoints.begin(), written) > 1)
    removeFile(checkpointFile(folder, checkpoints.extract(checkpoints.begin()).value()));
}

void CacheWriter::Bake::wait() {
  if (writing.valid()) writing.get();
}

CacheWriter::CacheWriter(const path& folder, const SceneRecipe& recipe, World& world,
                         const BakeOptions& options) {
  if (options.checkpointEvery < 1) throw InputError("checkpoints must be at least one frame apart");
  bake_ = std::make_unique<Bake>(folder, &world, options.checkpointEvery, lockOf(folder));
  bake_->simulation = simulationDigest(recipe);
  bake_->checkpoints = checkpointsIn(folder);
  try {
    if (const std::size_t baked = framesIn(folder).size(); baked > 0) {
      if (!options.resume)
        throw InputError(fmt::format("{} already holds {} frames, from which --resume would go on",
                                     folder.string(), baked));
      bake_->requireResumable(recipe);
      bake_->resume();
    } else {
      bake_->clear();
    }
  } catch (const InputError& refusal) {
    // A world that a checkpoint has partly changed cannot start afresh.
    if (!options.force || world.time() > 0)
      throw InputError(
          fmt::format("{}; choose another folder, or replace this cache with --force", refusal.what()));
    bake_->resumedFrames.clear();
    bake_->clear();
  }
  storeRecipe(recipe, folder);
  stateOf(world).memory.keepRoomToSave();
}

CacheWriter::~CacheWriter() = default;

const std::vector<Measurements>& CacheWriter::resumedFrames() const { return bake_->resumedFrames; }
const std::vector<std::string>& CacheWriter::warnings() const { return bake_->warnings; }
Timings CacheWriter::timings() { return bake_->timings(); }

void CacheWriter::add(const Measurements& measurements) {
  Bake& bake = *bake_;
  stateOf(*bake.world).requireUnedited("write to a cache");
  const Stopwatch stopwatch;
  bake.wait();
  const int number = bake.frames++;
  Record frame = saveState(*bake.world, Saved::frame);
  frame.putText("report", textOf({.steps = bake.world->steps(), .frames = {measurements}}));
  frame.putText(simulationChunk, bake.simulation);
  std::optional<Record> checkpoint;
  if (number > 0 && number % bake.checkpointEvery == 0) checkpoint = bake.checkpointRecord();
  auto write = [&bake, number, frame = std::move(frame), checkpoint = std::move(checkpoint)] {
    writeChunks(frame, frameFile(bake.folder, number));
    if (checkpoint) bake.writeCheckpoint(*checkpoint, number);
  };
  try {
    bake.writing = std::async(std::launch::async, std::move(write));
  } catch (const std::system_error&) {
    throw OutputError(
        fmt::format("cannot write {}: out of memory or threads; raise the limit, or domain.cell",
                    frameFile(bake.folder, number).string()));
  }
  bake.seconds += stopwatch.seconds();
}

void CacheWriter::checkpoint() {
  Bake& bake = *bake_;
  stateOf(*bake.world).requireUnedited("write to a cache");
  const Stopwatch stopwatch;
  bake.wait();
  if (bake.frames > 0 && bake.checkpointStep != bake.world->steps())
    bake.writeCheckpoint(bake.checkpointRecord(), bake.frames - 1);
  bake.seconds += stopwatch.seconds();
}

}  // namespace meniscus
