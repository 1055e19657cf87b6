// The shapes that are made of triangles: meshes, prisms, and vessels, which have a wall.
#pragma once

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

inline bool isMeshed(const Shape& shape) {
  return shape.kind == ShapeKind::mesh || shape.kind == ShapeKind::prism || shape.wall;
}

/// Shapes with the same key differ only in their pose.
using MeshKey = std::tuple<const Mesh*, ShapeKind, Inside, std::array<double, 8>>;
inline MeshKey meshKeyOf(const Shape& shape) {
  return {shape.mesh.get(),
          shape.kind,
          shape.inside,
          {shape.scale, shape.radius, shape.height, shape.size.x, shape.size.y, shape.size.z,
           shape.wall.value_or(0), shape.thickness.value_or(0)}};
}

/// A region is the shape of a fill, a drain, a force or a probe.
enum class ShapeRole { solid, freeBody, region };

inline ShapeRole roleOf(const Solid& solid) { return isFree(solid) ? ShapeRole::freeBody : ShapeRole::solid; }

/// In metres, of a free body's sheets where the scene gives none. They must weigh and displace something.
constexpr double usualSheetThickness = 0.001;

/// In cells of `cell` metres. Throws InputError if there is no surface.
RepairedMesh meshOf(const Shape& shape, double cell, ShapeRole role = ShapeRole::solid);
/// That of its mesh, in metres, or zero.
glm::dvec3 anchorOf(const Shape& shape, double cell);

/// The surface swept by turning a line about Y. Its points are (radius, height).
/// With the usual number of sides, the polygon has 0.07 % less area than the circle.
Mesh turnedMesh(const std::vector<vec2>& profile, uint sides = 96);

}  // namespace meniscus
