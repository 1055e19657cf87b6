#pragma once

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// For each face, normals at its corners that blend with the faces around them but not across a crease.
std::vector<TriangleShading> shadeFaces(const RepairedMesh& mesh);

}  // namespace meniscus
