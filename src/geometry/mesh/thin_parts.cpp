#include "geometry/mesh/thin_parts.h"

#include <algorithm>

#include "geometry/mesh/mesh_rays.h"
#include "geometry/mesh/winding_number.h"
#include "geometry/surfels.h"

namespace meniscus {

bool hasThinParts(const RepairedMesh& mesh) {
  constexpr float lift = 2e-3f;            // Keeps a ray from hitting the face that it leaves.
  constexpr float leastOpposition = 0.8f;  // The cosine between a wall's two sides: a wedge of 37°.
  constexpr float leastArea = 2;           // Less would cut one link between cells at most.
  if (std::ranges::any_of(mesh.faces, &Face::inSheet)) return true;

  Bvh tree(mesh.trianglesWhere([](const Face&) { return true; }));
  const WindingNumber winding(tree);
  BakedMesh whole{};
  const Shapes view{.meshes = {&whole}, .nodes = {tree.nodes.data()}, .triangles = {tree.triangles.data()}};
  const auto isBuried = [&](vec3 point) { return mesh.severalPatches && winding.encloses(point); };

  float thinArea = 0;
  forEachPiece(tree.triangles, spacingFor(tree.triangles, 1), everywhere(), [&](const Triangle& piece) {
    const vec3 normal = directionOrUp(areaVector(piece));
    const vec3 start = centroid(piece) - lift * normal;
    // A wall that is just thick enough must not be called thin for its rounding.
    const float limit = thinnestThickWall - 10 * lift;
    const TriangleHit behind = intersectMesh(view, 0, start, -normal, limit);
    if (behind.distance >= limit ||
        dot(directionOrUp(areaVector(tree.triangles[behind.triangle])), normal) > -leastOpposition)
      return;
    if (isBuried(start + 2 * lift * normal) || isBuried(start - (behind.distance + lift) * normal)) return;
    thinArea += length(areaVector(piece));
  });
  return thinArea > leastArea;
}

}  // namespace meniscus
