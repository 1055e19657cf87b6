// Scenes and meshes from files. docs/scenes.md describes the format.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/scene.h"

namespace meniscus {

/// A SceneError from loading, with the place of its value before the message.
class MENISCUS_API SceneFileError : public InputError {
 public:
  SceneFileError(const std::string& origin, const SceneError& cause)
      : InputError(origin + ": " + cause.what()), cause_(cause) {}
  const SceneError& cause() const { return cause_; }

 private:
  SceneError cause_;
};

/// Reads and validates a TOML file or, where there is no such file, the built-in scene of that name.
/// Each override, such as "domain.cell=0.02", replaces or adds one key.
/// Throws InputError, whose message names the file, the line and the key.
MENISCUS_API Scene loadScene(const std::filesystem::path& fileOrBuiltInName,
                             const std::vector<std::string>& overrides = {});

/// Where a key got its value, as "tank.toml:12" or "--set domain.cell=0.02": for a SceneError from
/// World or estimate(). Reads the file again.
MENISCUS_API std::string originOfKey(const std::string& key, const std::filesystem::path& fileOrBuiltInName,
                                     const std::vector<std::string>& overrides = {});

/// In alphabetical order.
MENISCUS_API std::vector<std::string> builtInSceneNames();

enum class UpAxis { y, z };

/// Reads OBJ, STL, PLY, glTF, GLB or FBX, applies its node transforms, and turns `up` to Y.
/// Vertices at exactly equal positions become one. Throws InputError.
MENISCUS_API std::shared_ptr<const Mesh> loadMesh(const std::filesystem::path& file, UpAxis up = UpAxis::y);

/// The same from glTF, GLB or FBX, with the node animation, skins and morphs of the clip of that name, or of
/// the first.
MENISCUS_API std::shared_ptr<const Mesh> loadAnimatedMesh(const std::filesystem::path& file,
                                                          const std::string& clip = "",
                                                          UpAxis up = UpAxis::y);

/// Files with the same faces, whose names have a number where `pattern` has "#". They follow each other at 30
/// a second.
MENISCUS_API std::shared_ptr<const Mesh> loadMeshSequence(const std::filesystem::path& pattern,
                                                          UpAxis up = UpAxis::y);

/// From a cache's file of one frame. Throws InputError.
MENISCUS_API std::shared_ptr<const StartingLiquid> loadStartingLiquid(const std::filesystem::path& frameFile);

/// A CSV record of a tank's motion, as `Domain::keyframes` of a domain whose origin is `origin`. Throws
/// InputError.
MENISCUS_API std::vector<Keyframe> loadMotion(const std::filesystem::path& file, const Vec3& origin = {});

/// All that a scene is read from, which a cache stores.
struct SceneRecipe {
  std::string name;  ///< For messages.
  std::string text;
  std::vector<std::string> overrides;
  std::filesystem::path folder;  ///< Where relative paths start.

  // By their paths as the scene spells them. Loading takes what it finds here, and adds the rest.
  std::map<std::pair<std::string, UpAxis>, std::shared_ptr<const Mesh>> meshes;
  std::map<std::string, std::filesystem::path> files;
};

/// The two halves of loadScene. Both throw InputError.
MENISCUS_API SceneRecipe readRecipe(const std::filesystem::path& fileOrBuiltInName,
                                    const std::vector<std::string>& overrides = {});
MENISCUS_API Scene sceneOf(SceneRecipe& recipe);

/// One file that gives the same scene, with the overrides in it and without comments. A mesh that only the
/// recipe holds is written beside it, as FILE-MESH.obj. Throws InputError or OutputError.
MENISCUS_API void writeScene(SceneRecipe recipe, const std::filesystem::path& file);

/// Of a recipe that sceneOf has read. It changes with any mesh, file or value but the duration.
MENISCUS_API std::string fingerprintOf(const SceneRecipe& recipe);

}  // namespace meniscus
