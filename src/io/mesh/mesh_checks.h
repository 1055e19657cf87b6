#pragma once

#include <cstdint>
#include <filesystem>

namespace meniscus {

/// Throws InputError for a file that is too large, of an untested kind, or that Assimp would misread without
/// a word.
void checkMeshFile(const std::filesystem::path& file);

/// Throws InputError past the limit.
void checkTriangleCount(std::uintmax_t triangles);

}  // namespace meniscus
