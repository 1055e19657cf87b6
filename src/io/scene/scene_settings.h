// Whether two scenes would simulate alike, from their recipes once sceneOf has read them.
#pragma once

#include <optional>
#include <string_view>

#include "meniscus/scene_file.h"

namespace meniscus {

/// What may differ beside the looks. In finishing, that is the frame rate, whitewater and solids after those
/// that there were.
enum class Leeway { none, duration, finishing };

/// A key that the simulation reads and that differs, as in "domain.cell was 0.04 and is now 0.02".
std::optional<std::string> simulationChange(const SceneRecipe& before, const SceneRecipe& now, Leeway leeway);

/// Of all that the simulation reads but the duration.
std::string simulationDigest(const SceneRecipe& recipe);

/// Sixteen hexadecimal digits, the same in every version.
std::string digestOf(std::string_view bytes);

}  // namespace meniscus
