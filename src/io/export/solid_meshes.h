// Solids as triangles, in metres, in their own frames and about their anchors (see RepairedMesh).
#pragma once

#include "geometry/mesh/deforming_mesh.h"
#include "meniscus/export.h"

namespace meniscus {

/// Vertices are doubled along creases. A plane becomes a square that reaches so far.
SurfaceMesh solidMeshOf(const Shape& shape, double cell, double reach);
SurfaceMesh solidMeshOf(const DeformingMesh& deforming, double cell, double time);

}  // namespace meniscus
