#pragma once

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// Whether a mesh, in cells, has a sheet, or a wall or a fin under `thinnestThickWall`. A sharp edge is
/// neither.
bool hasThinParts(const RepairedMesh& mesh);

}  // namespace meniscus
