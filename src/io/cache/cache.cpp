#include "meniscus/cache.h"

#include "io/cache/cache_files.h"
#include "io/cache/state_file.h"
#include "io/cache/stored_recipe.h"
#include "io/scene/scene_settings.h"

namespace meniscus {
namespace {

/// As the first sound frame has it, or empty.
std::string simulationOfFrames(const std::filesystem::path& folder) {
  for (const int frame : framesIn(folder)) {
    try {
      const Record record = readChunks(frameFile(folder, frame), simulationChunk);
      return record.has(simulationChunk) ? record.text(simulationChunk) : "";
    } catch (const DamagedFile&) {
      continue;
    }
  }
  return "";
}

}  // namespace

Cache::Cache(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (!isAt(folder_))
    throw InputError(
        fmt::format("there is no cache in {}; bake one with simulate --cache", folder_.string()));
  try {
    recipe_ = storedRecipe(folder_);
  } catch (const DamagedFile& damage) {
    throw DamagedFile(fmt::format("{}; simulate --resume with the baked scene mends it", damage.what()));
  }
}

Cache::Cache(std::filesystem::path folder, const SceneRecipe& spare) : folder_(std::move(folder)) {
  try {
    recipe_ = Cache(folder_).recipe_;
  } catch (const DamagedFile& damage) {
    // Frames of the first release do not say what they are of. They must still fit the scene to be loaded.
    const std::string baked = simulationOfFrames(folder_);
    if (!baked.empty() && baked != simulationDigest(spare)) {
      throw InputError(
          fmt::format("{}, but its frames are not of {} with these overrides", damage.what(), spare.name));
    }
    recipe_ = spare;
  }
}

bool Cache::isAt(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(sceneFile(folder), unreadable) || !framesIn(folder).empty();
}

Scene Cache::sceneWithLooks(SceneRecipe& recipe) const {
  Scene scene = sceneOf(recipe);
  if (const auto change = simulationChange(recipe_, recipe, Duration::matters)) {
    throw InputError(
        fmt::format("the scene has changed since {} was baked: {}; only the looks can change without "
                    "simulating again",
                    folder_.string(), *change));
  }
  try {
    scene.bakedParticles = measurements(0).particles;
  } catch (const InputError&) {
    return scene;  // Whoever asks for that frame is told what is wrong with it.
  }
  return scene;
}

int Cache::frames() const {
  const std::set<int> present = framesIn(folder_);
  int count = 0;
  while (present.contains(count)) ++count;
  return count;
}

std::optional<std::filesystem::path> Cache::missingFrame() const {
  // The frames are counted last, so that those of a bake in progress are not taken for a gap.
  std::set<int> written = checkpointsIn(folder_);
  written.merge(framesIn(folder_));
  const int next = frames();
  if (written.empty() || *written.rbegin() < next) return std::nullopt;
  return frameFile(folder_, next);
}

void Cache::load(int frame, World& world) const { StateFile(frameFile(folder_, frame)).restore(world); }

Measurements Cache::measurements(int frame) const {
  return StateFile(frameFile(folder_, frame), "report").measurements();
}

std::string Cache::fingerprint(int frame) const {
  return digestOf(StateFile(frameFile(folder_, frame), "report").reportText());
}

}  // namespace meniscus
