#include "geometry/mesh/mesh_shell.h"

#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_topology.h"

namespace meniscus {
namespace {

/// For each vertex, the shortest move d that takes its faces' planes out by 1: the least squares of n·d = 1.
std::vector<vec3> mitresOf(const RepairedMesh& mesh, const std::vector<Face>& faces) {
  constexpr double damping = 1e-3;  // Holds the directions that no face does, as along a crease.
  constexpr double longestMitre = 3;
  std::vector<glm::dmat3> spreads(mesh.vertices.size(), glm::dmat3(0));
  std::vector<glm::dvec3> sums(mesh.vertices.size(), glm::dvec3(0));
  for (const Face& face : faces) {
    const glm::dvec3 normal = normalize(areaVector(mesh.triangle(face)));
    for (const uint corner : face.corners) {
      spreads[corner] += outerProduct(normal, normal);
      sums[corner] += normal;
    }
  }
  std::vector<vec3> mitres;
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    const glm::dmat3& spread = spreads[vertex];
    const double count = std::max(spread[0][0] + spread[1][1] + spread[2][2], 1.0);
    const glm::dvec3 mitre = inverse(spread + glm::dmat3(damping * count)) * sums[vertex];
    mitres.emplace_back(mitre * longestMitre / std::max(length(mitre), longestMitre));
  }
  return mitres;
}

}  // namespace

void thickenSheets(RepairedMesh& mesh, float thickness) {
  std::vector<Face> sheets;
  std::ranges::copy_if(mesh.faces, std::back_inserter(sheets), &Face::inSheet);
  std::erase_if(mesh.faces, [](const Face& face) { return face.inSheet; });

  const std::vector<vec3> mitres = mitresOf(mesh, sheets);
  const uint front = mesh.vertices.size();
  const uint back = 2 * front;
  mesh.vertices.reserve(std::size_t{3} * front);
  for (const float side : {0.5f, -0.5f}) {
    for (uint vertex = 0; vertex < front; ++vertex)
      mesh.vertices.push_back(mesh.vertices[vertex] + side * thickness * mitres[vertex]);
  }
  for (const Face& face : sheets) {
    const auto [a, b, c] = face.corners;
    mesh.faces.push_back({{front + a, front + b, front + c}});
    mesh.faces.push_back({{back + a, back + c, back + b}});
  }
  for (const BoundaryEdge& edge : boundaryOf(sheets)) {
    mesh.faces.push_back({{front + edge.to, front + edge.from, back + edge.from}});
    mesh.faces.push_back({{front + edge.to, back + edge.from, back + edge.to}});
  }
  mesh.watertight = boundaryOf(mesh.faces).empty();
  std::erase_if(mesh.faces, [&](const Face& face) { return !hasArea(mesh, face); });
}

}  // namespace meniscus
