// A cache's scene. Meshes are stored as they were read, because a mesh file may name further files.
#pragma once

#include "meniscus/scene_file.h"

namespace meniscus {

/// In each frame: the scene's simulationDigest, by which a scene can stand in for a damaged stored one.
constexpr const char* simulationChunk = "simulation";

void storeRecipe(const SceneRecipe& recipe, const std::filesystem::path& cache);
SceneRecipe storedRecipe(const std::filesystem::path& cache);

}  // namespace meniscus
