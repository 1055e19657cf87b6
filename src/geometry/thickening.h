// Thickens the walls that are too thin for the liquid's stencils, in the distance field alone, and on the
// side where liquid is less likely to be. A vessel so keeps its exact inner surface. Lengths are in cells.
#pragma once

#include <functional>
#include <span>

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// A particle's stencil reaches this far, so it never reads the liquid on the other side of such a wall.
constexpr float thinnestWall = 1.5f;

/// The middle surface of a shell of `thickness` that covers every thinner wall and every sheet. It grows on
/// the side that sees more sky, or evenly where the two are alike.
std::vector<Triangle> thickeningOf(const RepairedMesh& mesh, float thickness);

/// Thickens the thin boxes and cylinders: away from the liquid where only one side is wet, else evenly.
/// Plates that meet at an edge are lengthened to close the corner between their thickened sides.
void thickenPrimitives(std::span<PlacedShape> shapes, const std::function<bool(vec3)>& isWet);

}  // namespace meniscus
