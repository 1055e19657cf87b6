#pragma once

#include "meniscus/world.h"

namespace meniscus {

/// One for each mesh shape of a valid scene.
std::vector<MeshSummary> summariseMeshes(const Scene& scene);

}  // namespace meniscus
