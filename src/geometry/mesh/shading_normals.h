#pragma once

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// For each face, normals at its corners that blend with the faces around them but not across a crease.
/// The mesh is posed by `vertices`, and keeps its own creases.
std::vector<TriangleShading> shadeFaces(const RepairedMesh& mesh, const std::vector<vec3>& vertices);

}  // namespace meniscus
