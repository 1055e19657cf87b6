#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "io/scene/scene_document.h"
#include "meniscus/scene.h"

namespace meniscus {

/// Checks names and types, and leaves ranges to validate(). Throws SceneError.
Scene readScene(const SceneDocument& document, const std::filesystem::path& folder);

/// Every table and key that readScene() accepts, as "fill" and "fill.size".
std::set<std::string> sceneKeys();

}  // namespace meniscus
