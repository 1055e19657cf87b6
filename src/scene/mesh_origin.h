#pragma once

#include <optional>
#include <span>

#include "meniscus/scene.h"

namespace meniscus {

/// The middle of the points, if they lie so far from zero that floats would blur them.
std::optional<Vec3> farOriginOf(std::span<const Vec3> points);

}  // namespace meniscus
