#pragma once

#include "input.h"
#include "meniscus/scene_file.h"

namespace meniscus::lab {

// The solids that the keys move, in any scene that has them.
constexpr const char* ballName = "ball";
constexpr const char* boatName = "boat";  ///< Its bow points along its own X.
constexpr const char* stirrerName = "stirrer";

/// Null if there is none.
const Solid* solidNamed(const Scene& scene, const std::string& name);

/// Adds overrides, sized to suit `scene`, to the recipe that gave it.
void addProps(SceneRecipe& recipe, const Scene& scene, const Props& props);

}  // namespace meniscus::lab
