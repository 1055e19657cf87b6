#pragma once

#include "core/vectors.h"
#include "meniscus/scene.h"

namespace meniscus {

/// With every place that it gives in the world moved by so many metres; but for the particles of `start`.
Scene movedBy(Scene scene, glm::dvec3 shift);
Camera movedBy(Camera camera, glm::dvec3 shift);

inline Vec3 movedBy(const Vec3& point, glm::dvec3 shift) { return toPublic(toVector(point) + shift); }

}  // namespace meniscus
