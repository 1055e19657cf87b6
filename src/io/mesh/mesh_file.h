#pragma once

#include <filesystem>
#include <string_view>

#include "meniscus/scene.h"

namespace meniscus {

/// As `loadMesh`, of a file that is in memory. Its name gives the format.
std::shared_ptr<const Mesh> meshOfText(const std::filesystem::path& name, std::string_view text);

}  // namespace meniscus
