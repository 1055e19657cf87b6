// What a scene needs, worked out before it is allocated.
#pragma once

#include "liquid/projection.h"
#include "meniscus/world.h"

namespace meniscus {

std::uint64_t bytesFor(const Scene& scene, std::uint64_t particles, ivec3 cells, const Cohesion& cohesion);

/// Throws SceneError past the particle limit or the memory that this process may have.
void refuseIfTooLarge(std::uint64_t particles, std::uint64_t bytes, const char* hedge = "");

}  // namespace meniscus
