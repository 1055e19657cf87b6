#include "meniscus/scene_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <map>

#include "core/spelling.h"
#include "io/mesh/mesh_file.h"
#include "io/scene/scene_document.h"
#include "io/scene/scene_keys.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

std::map<std::string, std::string_view> builtInScenes() {
  return {
#include "built_in_scenes.inc"
  };
}

SceneRecipe withBuiltInMeshes(SceneRecipe recipe) {
  const std::map<std::string, std::string_view> meshes{
#include "built_in_meshes.inc"
  };
  for (const auto& [file, text] : meshes) {
    if (recipe.text.find(file) != std::string::npos)
      recipe.meshes[{file, UpAxis::y}] = meshOfText(file, text);
  }
  return recipe;
}

std::string readText(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  // In blocks, because a pipe has no size to ask for.
  for (std::array<char, 4096> block{}; stream && text.size() <= limits::sceneFileBytes;) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (text.size() > limits::sceneFileBytes) {
    throw InputError(fmt::format("{}: is over the limit of {} MiB for a scene file", file.string(),
                                 limits::sceneFileBytes >> 20));
  }
  if (!stream.eof()) throw InputError(file.string() + ": " + std::generic_category().message(errno));
  return text;
}

}  // namespace

SceneRecipe readRecipe(const std::filesystem::path& fileOrBuiltInName,
                       const std::vector<std::string>& overrides) {
  const std::string name = fileOrBuiltInName.string();
  // A folder does not hide a built-in scene: `run dam -o dam` must work twice.
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(fileOrBuiltInName, error);
  if (exists(status) && !is_directory(status))
    return {name, readText(fileOrBuiltInName), overrides, fileOrBuiltInName.parent_path()};

  const auto scenes = builtInScenes();
  const auto scene = scenes.find(lowerCase(name));
  if (scene != scenes.end())
    return withBuiltInMeshes({scene->first + " (built in)", std::string(scene->second), overrides});
  throw InputError(fmt::format("{}: {}; for a built-in scene, {}", name,
                               error ? error.message() : "Is a directory",
                               suggest(name, builtInSceneNames())));
}

Scene sceneOf(SceneRecipe& recipe) {
  const SceneDocument document(recipe);
  try {
    Scene scene = readScene(document, recipe.folder);
    validate(scene);
    return scene;
  } catch (const SceneError& error) {
    throw SceneFileError(document.origin(error.key()), error);
  }
}

Scene loadScene(const std::filesystem::path& fileOrBuiltInName, const std::vector<std::string>& overrides) {
  SceneRecipe recipe = readRecipe(fileOrBuiltInName, overrides);
  return sceneOf(recipe);
}

std::string originOfKey(const std::string& key, const std::filesystem::path& fileOrBuiltInName,
                        const std::vector<std::string>& overrides) {
  SceneRecipe recipe = readRecipe(fileOrBuiltInName, overrides);
  return SceneDocument(recipe).origin(key);
}

std::vector<std::string> builtInSceneNames() {
  std::vector<std::string> names;
  for (const auto& scene : builtInScenes()) names.push_back(scene.first);
  return names;
}

}  // namespace meniscus
