#include "io/export/solid_meshes.h"

#include <map>

#include "core/vectors.h"
#include "geometry/mesh/shading_normals.h"

namespace meniscus {
namespace {

std::array<float, 3> toArray(vec3 vector) { return {vector.x, vector.y, vector.z}; }

Mesh meshOfPrimitive(const Shape& shape, float reach) {
  const auto radius = float(shape.radius);
  const auto half = float(shape.kind == ShapeKind::sphere ? 0 : shape.height / 2);
  if (shape.kind == ShapeKind::plane)
    return {{{-reach, 0, -reach}, {-reach, 0, reach}, {reach, 0, reach}, {reach, 0, -reach}},
            {{0, 1, 2}, {0, 2, 3}}};
  if (shape.kind == ShapeKind::cylinder)
    return turnedMesh({{0, -half}, {radius, -half}, {radius, half}, {0, half}});
  if (shape.kind == ShapeKind::box) {
    Mesh box = turnedMesh({{0, -0.5f}, {0.5f, -0.5f}, {0.5f, 0.5f}, {0, 0.5f}}, 4);
    for (auto& [x, y, z] : box.vertices)
      std::tie(x, y, z) = std::tuple((x - z) * shape.size.x, y * shape.size.y, (x + z) * shape.size.z);
    return box;
  }
  constexpr int rings = 16;  // In a cap.
  std::vector<vec2> profile;
  for (int ring = 0; ring <= 2 * rings + 1; ++ring) {
    const float angle = pi / 2 * float(ring > rings ? ring - 1 : ring) / rings;
    profile.emplace_back(radius * sin(angle), (ring > rings ? half : -half) - radius * cos(angle));
  }
  return turnedMesh(profile, 4 * rings);
}

}  // namespace

SurfaceMesh solidMeshOf(const Shape& shape, double cell, double reach) {
  const RepairedMesh repaired =
      isMeshed(shape) ? meshOf(shape, cell) : repairMesh(meshOfPrimitive(shape, float(reach)), 1 / cell);
  const std::vector<TriangleShading> shading = shadeFaces(repaired, repaired.vertices);
  SurfaceMesh mesh;
  std::map<std::pair<uint, std::array<float, 3>>, uint> numbers;
  for (std::size_t face = 0; face < shading.size(); ++face) {
    auto& triangle = mesh.triangles.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const uint vertex = repaired.faces[face].corners[corner];
      const auto [entry, isNew] =
          numbers.try_emplace({vertex, toArray(shading[face].normals[corner])}, numbers.size());
      triangle[corner] = entry->second;
      if (!isNew) continue;
      mesh.positions.push_back(toArray(float(cell) * repaired.vertices[vertex]));
      mesh.normals.push_back(entry->first.second);
    }
  }
  return mesh;
}

SurfaceMesh solidMeshOf(const DeformingMesh& deforming, double cell, double time) {
  constexpr double instant = 1e-3;
  const std::vector<vec3> vertices = deforming.verticesAt(time);
  std::vector<vec3> normals(vertices.size(), vec3(0));
  SurfaceMesh mesh;
  for (const Face& face : deforming.repaired().faces) {
    mesh.triangles.push_back(face.corners);
    const auto [a, b, c] = face.corners;
    for (const uint corner : face.corners)
      normals[corner] += areaVector({vertices[a], vertices[b], vertices[c]});
  }
  for (std::size_t i = 0; const vec3 velocity : deforming.velocitiesAt(time - instant / 2, instant)) {
    mesh.positions.push_back(toArray(float(cell) * vertices[i]));
    mesh.normals.push_back(toArray(directionOrUp(normals[i++])));
    mesh.velocities.push_back(toArray(float(cell) * velocity));
  }
  return mesh;
}

}  // namespace meniscus
