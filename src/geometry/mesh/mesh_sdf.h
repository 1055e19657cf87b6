// Bakes a mesh into a signed distance field (SDF). Lengths are in cells.
//
// Distances are exact at the nodes within `exactBand` of the surface, and elsewhere interpolated from
// every fourth node. Their sign comes from the winding number. Faces buried in the solid are left out,
// to within a cell, so that the gradient inside overlapping parts leads to the real surface. A sheet
// that outlines a region becomes a shell a cell thick. A wall thinner than the spacing may be missed: see
// mesh_distance.h.
#pragma once

#include "geometry/mesh/shape_mesh.h"

namespace meniscus {

constexpr float exactBand = 4;

/// Nodes are half a cell apart: closer for a mesh under 16 cells long, and farther to stay within this.
constexpr std::size_t mostSdfNodes = 1 << 23;

struct MeshSdf {
  Bounds bounds;  ///< Of the solid, shells included.
  SdfGrid grid;
  std::vector<float> distances;
};

MeshSdf bakeSdf(const RepairedMesh& mesh, ShapeRole role);

}  // namespace meniscus
