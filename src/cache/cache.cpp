#include "meniscus/cache.h"

#include "cache/cache_files.h"
#include "cache/state_file.h"
#include "cache/stored_recipe.h"
#include "io/scene_settings.h"

namespace meniscus {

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

void Cache::load(int frame, World& world) const { StateFile(frameFile(folder_, frame)).restore(world); }

Measurements Cache::measurements(int frame) const {
  return StateFile(frameFile(folder_, frame), "report").measurements();
}

std::string Cache::fingerprint(int frame) const {
  return digestOf(StateFile(frameFile(folder_, frame), "report").reportText());
}

}  // namespace meniscus
