// Whether two scenes would simulate alike, from their recipes once sceneOf has read them.
#pragma once

#include <optional>
#include <string_view>

#include "meniscus/scene_file.h"

namespace meniscus {

enum class Duration { matters, mayChange };

/// A key that the simulation reads and that differs, as in "domain.cell was 0.04 and is now 0.02".
std::optional<std::string> simulationChange(const SceneRecipe& before, const SceneRecipe& now,
                                            Duration duration);

/// Of all that the simulation reads but the duration.
std::string simulationDigest(const SceneRecipe& recipe);

/// Sixteen hexadecimal digits, the same in every version.
std::string digestOf(std::string_view bytes);

}  // namespace meniscus
