#include "geometry/mesh/shape_mesh.h"

#include <algorithm>

#include "core/vectors.h"
#include "geometry/mesh/mesh_shell.h"

namespace meniscus {
namespace {

/// One closed shell, open at the top.
Mesh tankMesh(const Vec3& size, double wall) {
  const glm::dvec3 outer = toVector(size) / 2.0;
  const glm::dvec3 inner = outer - wall;
  const std::array<glm::dvec3, 6> rings{{{0, -outer.y, 0},
                                         {outer.x, -outer.y, outer.z},
                                         outer,
                                         {inner.x, outer.y, inner.z},
                                         {inner.x, -inner.y, inner.z},
                                         {0, -inner.y, 0}}};
  const std::array<vec3, 4> corners{{{1, 1, 1}, {-1, 1, 1}, {-1, 1, -1}, {1, 1, -1}}};
  Mesh mesh = turnedMesh(std::vector<vec2>(rings.size()), corners.size());
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const vec3 point = vec3(rings[vertex / corners.size()]) * corners[vertex % corners.size()];
    mesh.vertices[vertex] = {point.x, point.y, point.z};
  }
  return mesh;
}

}  // namespace

Mesh turnedMesh(const std::vector<vec2>& profile, uint sides) {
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

glm::dvec3 anchorOf(const Shape& shape, double cell) {
  return shape.kind == ShapeKind::mesh ? anchorOf(*shape.mesh, shape.scale / cell) * cell : glm::dvec3(0);
}

RepairedMesh meshOf(const Shape& shape, double cell, ShapeRole role) {
  if (shape.kind == ShapeKind::mesh) {
    if (!shape.mesh) throw InputError("a mesh shape has no mesh");
    // Only a shell has a thickness, so giving one says what the mesh is.
    const Inside inside = shape.thickness ? Inside::shell : shape.inside;
    RepairedMesh mesh = repairMesh(*shape.mesh, shape.scale / cell, {inside, role != ShapeRole::region});
    if (shape.thickness || (role == ShapeRole::freeBody && std::ranges::any_of(mesh.faces, &Face::inSheet)))
      thickenSheets(mesh, float(shape.thickness.value_or(usualSheetThickness) / cell));
    return mesh;
  }
  if (shape.kind == ShapeKind::box) return repairMesh(tankMesh(shape.size, shape.wall.value()), 1 / cell);
  const double rim = shape.height / 2;
  if (shape.kind == ShapeKind::prism)
    return repairMesh(turnedMesh({{0, -rim}, {shape.radius, -rim}, {shape.radius, rim}, {0, rim}}, 3),
                      1 / cell);
  const double bore = shape.radius - shape.wall.value();
  const double floor = *shape.wall - rim;
  const Mesh cup = turnedMesh(
      {{0, -rim}, {shape.radius, -rim}, {shape.radius, rim}, {bore, rim}, {bore, floor}, {0, floor}});
  return repairMesh(cup, 1 / cell);
}

}  // namespace meniscus
