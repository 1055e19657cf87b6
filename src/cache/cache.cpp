#include "meniscus/cache.h"

#include "cache/cache_files.h"
#include "cache/chunk_file.h"
#include "cache/stored_recipe.h"
#include "io/report_file.h"
#include "io/scene_settings.h"
#include "world/saved_state.h"

namespace meniscus {
namespace {

std::string reportTextOf(const std::filesystem::path& file) {
  return readChunks(file, "report").text("report");
}

}  // namespace

Cache::Cache(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (!isAt(folder_))
    throw InputError(
        fmt::format("there is no cache in {}; bake one with simulate --cache", folder_.string()));
  recipe_ = storedRecipe(folder_);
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
  return scene;
}

int Cache::frames() const {
  const std::set<int> present = framesIn(folder_);
  int count = 0;
  while (present.contains(count)) ++count;
  return count;
}

void Cache::load(int frame, World& world) const {
  restoreState(world, readChunks(frameFile(folder_, frame)));
}

Measurements Cache::measurements(int frame) const {
  return parseReport(reportTextOf(frameFile(folder_, frame))).frames.at(0);
}

std::string Cache::fingerprint(int frame) const { return digestOf(reportTextOf(frameFile(folder_, frame))); }

}  // namespace meniscus
