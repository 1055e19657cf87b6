#include "geometry/shape_mesh.h"

namespace meniscus {

Mesh turnedMesh(const std::vector<vec2>& profile) {
  constexpr uint sides = 96;  // The polygon has 0.07 % less area than the circle.
  Mesh mesh;
  for (uint ring = 0; ring < profile.size(); ++ring) {
    for (uint side = 0; side < sides; ++side) {
      const float angle = 2 * pi * side / sides;
      mesh.vertices.push_back({profile[ring].x * cos(angle), profile[ring].y, profile[ring].x * sin(angle)});
      if (ring + 1 == profile.size()) continue;
      const uint here = ring * sides + side;
      const uint next = ring * sides + (side + 1) % sides;
      mesh.triangles.push_back({here, here + sides, next});
      mesh.triangles.push_back({next, here + sides, next + sides});
    }
  }
  return mesh;
}

RepairedMesh meshOf(const Shape& shape, double cell) {
  if (shape.kind == ShapeKind::mesh) {
    if (!shape.mesh) throw InputError("a mesh shape has no mesh");
    return repairMesh(*shape.mesh, shape.scale / cell);
  }
  const double rim = shape.height / 2;
  const double bore = shape.radius - shape.wall.value();
  const double floor = *shape.wall - rim;
  const Mesh cup = turnedMesh(
      {{0, -rim}, {shape.radius, -rim}, {shape.radius, rim}, {bore, rim}, {bore, floor}, {0, floor}});
  return repairMesh(cup, 1 / cell);
}

}  // namespace meniscus
