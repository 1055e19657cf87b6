#include "geometry/mesh/shading_normals.h"

#include "geometry/mesh/bvh.h"

namespace meniscus {
namespace {

// 40 degrees: a ten-sided cylinder is round, and a 45 degree chamfer is sharp.
constexpr float creaseCosine = 0.766f;

struct Neighbour {
  vec3 normal;
  vec3 posedNormal;
  float weight;
};

}  // namespace

std::vector<TriangleShading> shadeFaces(const RepairedMesh& mesh, const std::vector<vec3>& vertices) {
  // The angle makes up for how a polygon was split, and the area keeps a flat side flat beside a fillet.
  std::vector<std::vector<Neighbour>> around(mesh.vertices.size());
  for (const Face& face : mesh.faces) {
    const vec3 area = areaVector(mesh.triangle(face));
    const vec3 posed =
        areaVector({vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]});
    const vec3 posedNormal = normalize(dot(posed, posed) > 1e-30f ? posed : area);
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 tip = mesh.vertices[face.corners[corner]];
      const vec3 next = mesh.vertices[face.corners[(corner + 1) % 3]] - tip;
      const vec3 previous = mesh.vertices[face.corners[(corner + 2) % 3]] - tip;
      const float angle = std::atan2(2 * length(area), dot(next, previous));
      around[face.corners[corner]].push_back({normalize(area), posedNormal, angle * length(area)});
    }
  }

  std::vector<TriangleShading> shading;
  shading.reserve(mesh.faces.size());
  for (const Face& face : mesh.faces) {
    const vec3 normal = normalize(areaVector(mesh.triangle(face)));
    TriangleShading& shaded = shading.emplace_back();
    shaded.twoSided = face.inSheet ? 1 : 0;
    for (int corner = 0; corner < 3; ++corner) {
      glm::dvec3 sum(0);
      for (const Neighbour& neighbour : around[face.corners[corner]]) {
        if (dot(neighbour.normal, normal) > creaseCosine) sum += neighbour.weight * neighbour.posedNormal;
      }
      shaded.normals[corner] = normalize(sum);
    }
  }
  return shading;
}

}  // namespace meniscus
