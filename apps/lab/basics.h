#pragma once

#include <chrono>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "meniscus/vectors.h"

namespace meniscus::lab {

using glm::dvec2, glm::dvec3, glm::ivec2;  // NOLINT(misc-unused-using-decls): the lab's files use them

constexpr dvec3 up{0, 1, 0};

inline dvec3 toVector(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3 toVec3(dvec3 vector) { return {vector.x, vector.y, vector.z}; }
inline glm::dquat turnOf(const Vec3& rotation) { return {glm::radians(toVector(rotation))}; }

/// Seconds on the wall's clock, from no particular moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace meniscus::lab
