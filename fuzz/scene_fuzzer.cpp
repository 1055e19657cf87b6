// A scene's text, and after each zero byte an override. It is either refused, or written back unchanged.
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "io/scene/scene_document.h"
#include "meniscus/scene_file.h"

namespace meniscus {
namespace {

SceneRecipe recipeOf(const std::string& bytes) {
  SceneRecipe recipe{.name = "fuzz.toml", .folder = MENISCUS_SOURCE_DIR "/scenes"};
  std::istringstream parts(bytes);
  std::getline(parts, recipe.text, '\0');
  for (std::string part; std::getline(parts, part, '\0');) recipe.overrides.push_back(part);
  return recipe;
}

void tryScene(SceneRecipe recipe) {
  try {
    sceneOf(recipe);
  } catch (const InputError&) {
    return;
  }
  SceneRecipe written{.text = SceneDocument(recipe).asToml(std::identity()), .folder = recipe.folder};
  sceneOf(written);
  if (fingerprintOf(written) != fingerprintOf(recipe)) std::abort();
}

}  // namespace
}  // namespace meniscus

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  meniscus::tryScene(meniscus::recipeOf({bytes, bytes + size}));
  return 0;
}
