// A cache's scene. Meshes are stored as they were read, because a mesh file may name further files.
#pragma once

#include "meniscus/scene_file.h"

namespace meniscus {

void storeRecipe(const SceneRecipe& recipe, const std::filesystem::path& cache);
SceneRecipe storedRecipe(const std::filesystem::path& cache);

}  // namespace meniscus
