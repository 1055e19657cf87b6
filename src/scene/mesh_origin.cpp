#include "scene/mesh_origin.h"

#include <algorithm>
#include <cmath>

namespace meniscus {

std::optional<Vec3> farOriginOf(std::span<const Vec3> points) {
  if (points.empty()) return std::nullopt;
  Vec3 middle;
  Vec3 size;
  for (double Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [least, most] = std::ranges::minmax(points, {}, axis);
    middle.*axis = (least.*axis + most.*axis) / 2;
    size.*axis = most.*axis - least.*axis;
  }
  const double distance = std::hypot(middle.x, middle.y, middle.z);
  const double diagonal = std::hypot(size.x, size.y, size.z);
  // Up to here a float is good to 0.0005 units, and to a ten-thousandth of the mesh.
  const bool isNear = distance <= 4096 && distance <= 1000 * diagonal;
  return isNear || !(distance > 8 * diagonal) ? std::nullopt : std::optional(middle);
}

Mesh makeMesh(const std::vector<Vec3>& vertices, std::vector<std::array<std::uint32_t, 3>> triangles) {
  Mesh mesh{.triangles = std::move(triangles), .origin = farOriginOf(vertices).value_or(Vec3())};
  for (const auto& [x, y, z] : vertices)
    mesh.vertices.push_back({float(x - mesh.origin.x), float(y - mesh.origin.y), float(z - mesh.origin.z)});
  return mesh;
}

}  // namespace meniscus
