#include "meniscus/scene_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <map>

#include "io/scene_document.h"
#include "io/scene_keys.h"
#include "io/spelling.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

std::map<std::string, std::string_view> builtInScenes() {
  return {
#include "built_in_scenes.inc"
  };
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

SceneDocument openDocument(const std::filesystem::path& fileOrName) {
  const std::string name = fileOrName.string();
  // A folder does not hide a built-in scene: `run dam -o dam` must work twice.
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(fileOrName, error);
  if (exists(status) && !is_directory(status)) return {readText(fileOrName), name};

  const auto scenes = builtInScenes();
  const auto scene = scenes.find(lowerCase(name));
  if (scene != scenes.end()) return {scene->second, scene->first + " (built in)"};
  throw InputError(fmt::format("{}: {}; for a built-in scene, {}", name,
                               error ? error.message() : "Is a directory",
                               suggest(name, builtInSceneNames())));
}

}  // namespace

Scene loadScene(const std::filesystem::path& fileOrBuiltInName, const std::vector<std::string>& overrides) {
  SceneDocument document = openDocument(fileOrBuiltInName);
  for (const std::string& assignment : overrides) document.set(assignment);
  try {
    Scene scene = readScene(document, fileOrBuiltInName.parent_path());
    validate(scene);
    return scene;
  } catch (const SceneError& error) {
    throw InputError(document.origin(error.key()) + ": " + error.what());
  }
}

std::string originOfKey(const std::string& key, const std::filesystem::path& fileOrBuiltInName,
                        const std::vector<std::string>& overrides) {
  SceneDocument document = openDocument(fileOrBuiltInName);
  for (const std::string& assignment : overrides) document.set(assignment);
  return document.origin(key);
}

std::vector<std::string> builtInSceneNames() {
  std::vector<std::string> names;
  for (const auto& scene : builtInScenes()) names.push_back(scene.first);
  return names;
}

}  // namespace meniscus
