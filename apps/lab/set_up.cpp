#include "set_up.h"

#include <fmt/core.h>

#include "props.h"

#include <algorithm>

namespace meniscus::lab {
namespace {

namespace fs = std::filesystem;

std::optional<Cache> cacheIn(const fs::path& folder) {
  // As in `run dam -o dam`, a folder does not hide a built-in scene; "./dam" names it.
  if (std::ranges::count(builtInSceneNames(), folder.string()) > 0) return std::nullopt;
  for (const fs::path& place : {folder, folder / "cache"}) {
    if (Cache::isAt(place)) return Cache(place);
  }
  return std::nullopt;
}

/// A world has room for what its emitters give within the duration, and at most for a full domain.
double durationForInlets(const Scene& scene) {
  constexpr double cellsOfSmallDomain = 1e6;
  constexpr double frames = 50'000;
  const dvec3 cells = toVector(scene.domain.size) / scene.domain.cell;
  const double longest = std::min(frames / scene.time.fps, 100 * frames * scene.time.step.value_or(1));
  const double wanted = cells.x * cells.y * cells.z < cellsOfSmallDomain ? longest : 10 * scene.time.duration;
  return std::max(scene.time.duration, std::min(wanted, longest));
}

}  // namespace

SetUp::SetUp(const std::string& fileOrName, const std::vector<std::string>& overrides)
    : file_(fileOrName),
      cache_(cacheIn(file_)),
      overrides_(overrides),
      asRead_(cache_ ? cache_->recipe() : readRecipe(file_)) {
  std::ranges::copy(overrides, std::back_inserter(asRead_.overrides));
  cache_ ? cache_->sceneWithLooks(asRead_) : sceneOf(asRead_);  // The recipe then holds its meshes.
}

SetUp SetUp::reread() const {
  SetUp fresh(file_, overrides_);
  fresh.props_ = props_;
  return fresh;
}

void SetUp::edit(const Edit& edit) {
  std::erase_if(edits_,
                [&](const Edit& earlier) { return (earlier.first + ".").starts_with(edit.first + "."); });
  edits_.push_back(edit);
}

SceneRecipe SetUp::recipe() const {
  SceneRecipe recipe = asRead_;
  for (const auto& [key, value] : edits_) recipe.overrides.push_back(fmt::format("{}={}", key, value));
  if (props_ != Props{}) addProps(recipe, sceneOf(recipe), props_);
  return recipe;
}

Scene SetUp::scene() const {
  SceneRecipe whole = recipe();
  if (cache_) return cache_->sceneWithLooks(whole);
  Scene scene = sceneOf(whole);
  scene.time.duration = durationForInlets(scene);
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    Solid& solid = scene.solids[index];
    if (isFree(solid) && solid.name.empty()) solid.name = fmt::format("solid[{}]", index);
  }
  return scene;
}

void SetUp::save(const Camera& camera, const fs::path& file) const {
  const auto listOf = [](const Vec3& point) {
    return fmt::format("[{:.5g}, {:.5g}, {:.5g}]", point.x, point.y, point.z);
  };
  SceneRecipe whole = recipe();
  whole.overrides.push_back(fmt::format("camera={{position = {}, target = {}, fov = {}}}",
                                        listOf(*camera.position), listOf(*camera.target), camera.fov));
  writeScene(whole, file);
}

bool FileWatch::hasChanged() {
  std::error_code gone;
  const std::pair stamp(fs::last_write_time(file_, gone), fs::file_size(file_, gone));
  return !gone && std::exchange(seen_, stamp) != stamp;
}

fs::path freshName(const std::string& stem, const char* extension) {
  std::error_code unknown;  // Writing will say why.
  for (int number = 1;; ++number) {
    const fs::path name = fmt::format("{}-{}.{}", stem, number, extension);
    if (!fs::exists(fs::symlink_status(name, unknown))) return name;
  }
}

}  // namespace meniscus::lab
