// The shapes that are made of triangles: meshes, and cylinders with a wall, which are cups.
#pragma once

#include "geometry/mesh_repair.h"

namespace meniscus {

inline bool isMeshed(const Shape& shape) {
  return shape.kind == ShapeKind::mesh || (shape.kind == ShapeKind::cylinder && shape.wall);
}

/// In cells of `cell` metres. Throws InputError if there is no surface.
RepairedMesh meshOf(const Shape& shape, double cell);

/// The surface swept by turning a line about Y. Its points are (radius, height).
Mesh turnedMesh(const std::vector<vec2>& profile);

}  // namespace meniscus
