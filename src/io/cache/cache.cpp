#include "meniscus/cache.h"

#include <cmath>
#include "io/cache/cache_files.h"
#include "io/cache/state_file.h"
#include "io/cache/stored_recipe.h"
#include "io/scene/scene_document.h"
#include "io/scene/scene_settings.h"
#include "sim/world_state.h"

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

[[noreturn]] void refuse(const std::filesystem::path& folder, const std::string& change) {
  throw InputError(fmt::format(
      "the scene has changed since {} was baked: {}; only the looks can change without simulating again",
      folder.string(), change));
}

std::optional<std::string> valueIn(const std::map<std::string, std::string>& values, const std::string& key) {
  return values.contains(key) ? std::optional(values.at(key)) : std::nullopt;
}

/// To the recipe's frame rate.
void retime(Scene& scene, SceneRecipe& recipe) {
  const SceneDocument document(recipe);
  Scene wanted{.time = {.duration = (frameCount(scene.time) - 1) / scene.time.fps}, .render = scene.render};
  try {
    if (document.has("time.fps")) wanted.time.fps = document.number("time.fps");
    wanted.time.duration = std::max(wanted.time.duration, 1e-9);
    const int last = frameCount(wanted.time) - 1;
    if (scene.render.retime.empty()) scene.render.retime = {{0, 0}, {last, last / wanted.time.fps}};
    if (last == 0) scene.render.retime.resize(1);
  } catch (const SceneError& error) {
    throw SceneFileError(document.origin("time.fps"), error);
  }
  scene.render.playback = playbackRate(wanted);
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

void Cache::requireSameSimulation(const SceneRecipe& recipe) const {
  if (const auto change = simulationChange(recipe_, recipe, Leeway::none)) refuse(folder_, *change);
}

Scene Cache::sceneWithLooks(SceneRecipe& recipe) const {
  SceneRecipe own = recipe_;
  const auto baked = SceneDocument(own).values();
  const auto wanted = SceneDocument(recipe).values();
  const auto bakedFps = valueIn(baked, "time.fps");
  const bool isRetimed = valueIn(wanted, "time.fps").value_or("30") != bakedFps.value_or("30");

  // The world keeps the frame rate that it was baked with, and is timed by.
  SceneRecipe asBaked = recipe;
  if (isRetimed) asBaked.overrides.push_back("time.fps=" + bakedFps.value_or("30"));
  Scene scene = sceneOf(asBaked);
  recipe.meshes = asBaked.meshes;
  recipe.files = asBaked.files;
  if (const auto change = simulationChange(recipe_, asBaked, Leeway::finishing)) refuse(folder_, *change);
  if (isRetimed) retime(scene, recipe);

  for (std::size_t index = 0; Solid & solid : scene.solids) {
    const std::string key = fmt::format("solid[{}]", index++);
    solid.isAdded = !baked.contains(key);
    if (solid.isAdded && (!solid.decor || isFree(solid)))
      refuse(folder_, key + " is new; to add it to the pictures alone, give it decor = true and no density");
  }
  for (const auto* settings : {&baked, &wanted}) {
    for (const auto& [key, value] : *settings)
      scene.whitewater.isAdded |= scene.whitewater.enabled && key.starts_with("whitewater.") &&
                                  valueIn(baked, key) != valueIn(wanted, key);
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

void Cache::load(int frame, World& world) const {
  stateOf(world).requireAlone("load a frame");
  const Scene& scene = stateOf(world).compiled.scene();
  if (scene.whitewater.isAdded) return Playback(*this, world).seek(frame / scene.time.fps);
  StateFile(frameFile(folder_, frame)).restore(world);
}

std::array<int, 2> Cache::framesAround(double time, const Time& baked) {
  constexpr double slack = 1e-4;
  const double place = std::min<double>(time * baked.fps, frameCount(baked) - 1);
  return {int(std::floor(place + slack)), std::max(int(std::ceil(place - slack)), 0)};
}

Measurements Cache::measurements(int frame) const {
  return StateFile(frameFile(folder_, frame), "report").measurements();
}

std::string Cache::fingerprint(int frame) const {
  return digestOf(StateFile(frameFile(folder_, frame), "report").reportText());
}

}  // namespace meniscus
