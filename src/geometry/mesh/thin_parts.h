#pragma once

#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// Whether a mesh, in cells, has a sheet, or a wall or a fin under `thinnestThickWall`. A sharp edge is
/// neither.
bool hasThinParts(const RepairedMesh& mesh);

/// Of the wall behind a point of the surface. It is `thinnestThickWall` if that is not thin.
float thicknessBehind(const Bvh& tree, vec3 point, vec3 normal);

}  // namespace meniscus
