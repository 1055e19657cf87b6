// Files are written one after another, each whole or not at all, and a checkpoint only after the frames
// before it. So whenever the program dies, what is on disk can be resumed.

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/stopwatch.h"
#include "io/cache/cache_files.h"
#include "io/cache/state_file.h"
#include "io/cache/state_writer.h"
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
  Ranks& ranks() const { return stateOf(*world).device->ranks(); }
  void onFirstRank(const std::function<void()>& work) const;
  std::optional<StateFile> readSound(const path& file);
  void resume();
  void clear();
  Timings timings() const;
  Record checkpointRecord();
  void noteCheckpoint(int frame);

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
  StateWriter writer;  ///< Last, so that it ends before the lock does.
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

void CacheWriter::Bake::onFirstRank(const std::function<void()>& work) const {
  ranks().together([&] {
    if (ranks().isFirst()) work();
  });
}

/// Empty, with a warning, if any rank finds it damaged.
std::optional<StateFile> CacheWriter::Bake::readSound(const path& file) {
  std::optional<StateFile> state;
  std::optional<std::string> damage;
  ranks().together([&] {
    try {
      state.emplace(file, *world).check(*world);
      file.extension() == ".frame" ? void(state->measurements()) : void(state->timings());
    } catch (const DamagedFile& error) {
      damage = error.what();
    }
  });
  damage = ranks().firstOf(damage);
  if (!damage) return state;
  warnings.push_back(fmt::format("{}; going back to before it", *damage));
  return std::nullopt;
}

void CacheWriter::Bake::resume() {
  while (!checkpoints.empty() && std::ssize(resumedFrames) <= *checkpoints.rbegin()) {
    const std::optional<StateFile> frame = readSound(frameFile(folder, int(resumedFrames.size())));
    if (!frame) break;
    if (resumedFrames.empty()) makeRoomFor(frame->measurements().particles);
    resumedFrames.push_back(frame->measurements());
  }

  for (const int frame : std::views::reverse(checkpoints)) {
    if (frame >= std::ssize(resumedFrames)) continue;
    const std::optional<StateFile> checkpoint = readSound(checkpointFile(folder, frame));
    if (!checkpoint) continue;
    checkpoint->restore(*world);
    resumedTimings = checkpoint->timings();
    checkpointStep = world->steps();
    frames = frame + 1;
    break;
  }
  resumedFrames.resize(frames);
}

void CacheWriter::Bake::clear() {
  onFirstRank([&] {
    for (const int frame : checkpoints) removeState(checkpointFile(folder, frame));
    for (const int frame : framesIn(folder)) removeState(frameFile(folder, frame));
  });
  checkpoints.clear();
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
void CacheWriter::Bake::noteCheckpoint(int frame) {
  const auto written = checkpoints.insert(frame).first;
  while (std::distance(checkpoints.begin(), written) > 1)
    removeState(checkpointFile(folder, checkpoints.extract(checkpoints.begin()).value()));
}

CacheWriter::CacheWriter(const path& folder, const SceneRecipe& recipe, World& world,
                         const BakeOptions& options) {
  if (options.checkpointEvery < 1) throw InputError("checkpoints must be at least one frame apart");
  bake_ = std::make_unique<Bake>(folder, &world, options.checkpointEvery);
  bake_->simulation = simulationDigest(recipe);
  std::vector<int> checkpoints;
  std::size_t baked = 0;
  bake_->onFirstRank([&] {
    bake_->lock = lockOf(folder);
    std::ranges::copy(checkpointsIn(folder), std::back_inserter(checkpoints));
    baked = framesIn(folder).size();
  });
  for (const int frame : bake_->ranks().gather(checkpoints)) bake_->checkpoints.insert(frame);
  baked = bake_->ranks().sum(baked);
  try {
    if (baked > 0) {
      if (!options.resume)
        throw InputError(fmt::format("{} already holds {} frames, from which --resume would go on",
                                     folder.string(), baked));
      bake_->onFirstRank([&] { bake_->requireResumable(recipe); });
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
  bake_->onFirstRank([&] { storeRecipe(recipe, folder); });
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
  bake.writer.wait(bake.ranks());
  const int number = bake.frames++;
  Record frame = saveState(*bake.world, Saved::frame);
  frame.putText("report", textOf({.steps = bake.world->steps(), .frames = {measurements}}));
  frame.putText(simulationChunk, bake.simulation);
  std::vector<StateWriter::File> files;
  files.push_back({frameFile(bake.folder, number), std::move(frame)});
  const bool hasCheckpoint = number > 0 && number % bake.checkpointEvery == 0;
  if (hasCheckpoint) files.push_back({checkpointFile(bake.folder, number), bake.checkpointRecord()});
  bake.writer.start(bake.ranks(), std::move(files), [&bake, number, hasCheckpoint] {
    if (hasCheckpoint) bake.noteCheckpoint(number);
  });
  bake.seconds += stopwatch.seconds();
}

void CacheWriter::checkpoint() {
  Bake& bake = *bake_;
  stateOf(*bake.world).requireUnedited("write to a cache");
  const Stopwatch stopwatch;
  bake.writer.wait(bake.ranks());
  if (bake.frames > 0 && bake.checkpointStep != bake.world->steps()) {
    std::vector<StateWriter::File> files;
    files.push_back({checkpointFile(bake.folder, bake.frames - 1), bake.checkpointRecord()});
    bake.writer.start(bake.ranks(), std::move(files), [&bake] { bake.noteCheckpoint(bake.frames - 1); });
    bake.writer.wait(bake.ranks());
  }
  bake.seconds += stopwatch.seconds();
}

}  // namespace meniscus
