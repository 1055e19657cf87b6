// What a scene needs, worked out before it is allocated.
#pragma once

#include "liquid/pressure/projection.h"
#include "meniscus/world.h"

namespace meniscus {

struct SceneSize {
  std::uint64_t particles;  ///< At the start.
  std::uint64_t capacity;   ///< With the room that emitters need.
  ivec3 cells;
  Cohesion cohesion;
  bool hasThinWalls;
};

/// Throws SceneError past the particle limit or the memory that this process may have. The error names the
/// setting that costs most.
std::uint64_t bytesIfAffordable(const Scene& scene, const SceneSize& size, const char* hedge = "");

}  // namespace meniscus
