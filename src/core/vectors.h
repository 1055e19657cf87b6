// Between the public API's vectors and GLM's.
#pragma once

#include <glm/vec3.hpp>

#include "meniscus/scene.h"

namespace meniscus {

inline glm::dvec3 toVector(const Vec3& value) { return {value.x, value.y, value.z}; }
inline glm::dvec3 toVector(const Color& value) { return {value.red, value.green, value.blue}; }
inline Vec3 toPublic(glm::dvec3 value) { return {value.x, value.y, value.z}; }

}  // namespace meniscus
