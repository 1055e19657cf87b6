// A shape's true surface in small flat pieces (surfels), over which pressure is integrated. Lengths are in
// cells.
#pragma once

#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// The side of a surfel, unless the surface is vast.
constexpr float surfelSide = 0.5f;

/// `wanted`, or as much more as keeps a vast surface to about a million pieces.
float spacingFor(std::span<const Triangle> triangles, float wanted);

/// Halves triangles until their edges are within `size`, and calls `visit` with the pieces that touch
/// `window`.
template <class Visit>
void forEachPiece(std::span<const Triangle> triangles, float size, const Bounds& window, const Visit& visit) {
  std::vector<Triangle> waiting(triangles.rbegin(), triangles.rend());
  while (!waiting.empty()) {
    const Triangle piece = withLongestEdgeFirst(waiting.back());
    waiting.pop_back();
    if (!boundsOverlap(boundsOf(piece), window)) continue;
    // A sliver would be cut into far more pieces than its area needs.
    if (isWithinSize(piece, size) || length(areaVector(piece)) < size * size / 256) {
      visit(piece);
    } else {
      const auto [left, right] = halvesOf(piece);
      waiting.insert(waiting.end(), {right, left});
    }
  }
}

/// Both leave out what is beyond `window`, which is in the shape's frame. A plane needs a finite one.
std::vector<Surfel> surfelsOf(const PlacedShape& primitive, const Bounds& window);
/// Leaves out faces that are buried in another part. A sheet has surfels on both sides.
std::vector<Surfel> surfelsOf(const RepairedMesh& mesh, const Bounds& window);

}  // namespace meniscus
