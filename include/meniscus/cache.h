// Bake once; then resume, render or export. docs/cache.md describes the folder and its files.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/report.h"
#include "meniscus/scene_file.h"

namespace meniscus {

/// A baked simulation, which may still be growing. Every method throws InputError for a file that is
/// missing, damaged or of a newer format.
class MENISCUS_API Cache {
 public:
  explicit Cache(std::filesystem::path folder);
  /// If the cache's copy of its scene is damaged, `spare` stands in, unless the frames are of another scene.
  /// sceneOf must have read it.
  Cache(std::filesystem::path folder, const SceneRecipe& spare);
  static bool isAt(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  /// It needs no file outside the folder. Add overrides to a copy to change the looks.
  const SceneRecipe& recipe() const { return recipe_; }
  /// As sceneOf, but refuses a recipe that would have simulated anything else. It may add whitewater, and
  /// solids that are `decor`. Another `time.fps` becomes a `render.retime`.
  Scene sceneWithLooks(SceneRecipe& recipe) const;
  /// Refuses those three changes too. sceneOf must have read the recipe.
  void requireSameSimulation(const SceneRecipe& recipe) const;

  /// Those that are there now, from frame 0 to the first gap.
  int frames() const;
  /// The file of the first frame that was baked and is gone, as against one that is yet to be baked.
  std::optional<std::filesystem::path> missingFrame() const;
  /// Puts a world of this scene in the frame's state, for its pictures, surface and particles.
  void load(int frame, World& world) const;
  /// As they were taken while baking.
  Measurements measurements(int frame) const;
  /// The frames that a time lies between, or twice the one that it is at.
  static std::array<int, 2> framesAround(double time, const Time& baked);
  /// Changes when the frame is baked again to another result.
  std::string fingerprint(int frame) const;

 private:
  std::filesystem::path folder_;
  SceneRecipe recipe_;
};

/// Puts a world in a cache's state at any time, with the particles interpolated between frames.
class MENISCUS_API Playback {
 public:
  /// The world is of `sceneWithLooks`, and must outlive this.
  Playback(Cache cache, World& world);
  ~Playback();

  /// Whitewater that was added is simulated up to there, so rising times are quickest. Throws InputError for
  /// a time beyond the frames.
  void seek(double time);

 private:
  struct MENISCUS_INTERNAL State;
  std::unique_ptr<State> state_;
};

struct BakeOptions {
  bool resume = false;       ///< Go on from the last whole checkpoint, or from the start if there is none.
  bool force = false;        ///< Replace frames that are not resumed.
  int checkpointEvery = 10;  ///< Frames.
};

/// Writes a world's frames behind its back, so a method may throw OutputError for the call before it.
class MENISCUS_API CacheWriter {
 public:
  /// The world is new, is made of `recipe`, and must outlive this. Throws InputError, with nothing changed,
  /// if the folder has another writer, or frames that the options neither resume nor replace.
  CacheWriter(const std::filesystem::path& folder, const SceneRecipe& recipe, World& world,
              const BakeOptions& options = {});
  ~CacheWriter();

  /// The frames up to the checkpoint that the world has been put at. None for a fresh start.
  const std::vector<Measurements>& resumedFrames() const;
  /// Damaged files that were passed over.
  const std::vector<std::string>& warnings() const;
  /// The world's, with those up to that checkpoint added.
  Timings timings();

  /// The world as it stands is the next frame.
  void add(const Measurements& measurements);
  /// Adds a checkpoint after any step, and waits until every file is written. A world that has reached a
  /// frame's time must first be added.
  void checkpoint();

 private:
  struct MENISCUS_INTERNAL Bake;
  std::unique_ptr<Bake> bake_;
};

}  // namespace meniscus
