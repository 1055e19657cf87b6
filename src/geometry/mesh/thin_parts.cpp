#include "geometry/mesh/thin_parts.h"

#include <algorithm>

#include "geometry/mesh/mesh_rays.h"
#include "geometry/mesh/winding_number.h"
#include "geometry/surfels.h"

namespace meniscus {

namespace {

constexpr float lift = 2e-3f;  // Keeps a ray from hitting the face that it leaves.

}  // namespace

float thicknessBehind(const Bvh& tree, vec3 point, vec3 normal) {
  constexpr float leastOpposition = 0.8f;  // The cosine between a wall's two sides: a wedge of 37°.
  // A wall that is just thick enough must not be called thin for its rounding.
  const float limit = thinnestThickWall - 10 * lift;
  BakedMesh whole{};
  const Shapes view{.meshes = {&whole},
                    .nodes = {const_cast<BvhNode*>(tree.nodes.data())},
                    .triangles = {const_cast<Triangle*>(tree.triangles.data())}};
  const TriangleHit behind = intersectMesh(view, 0, point - lift * normal, -normal, limit);
  const bool isThin =
      behind.distance < limit &&
      dot(directionOrUp(areaVector(tree.triangles[behind.triangle])), normal) <= -leastOpposition;
  return isThin ? behind.distance + lift : thinnestThickWall;
}

bool hasThinParts(const RepairedMesh& mesh) {
  constexpr float leastArea = 2;  // Less would cut one link between cells at most.
  if (std::ranges::any_of(mesh.faces, &Face::inSheet)) return true;

  const Bvh tree(mesh.trianglesWhere([](const Face&) { return true; }));
  const WindingNumber winding(tree);
  const auto isBuried = [&](vec3 point) { return mesh.severalPatches && winding.encloses(point); };

  float thinArea = 0;
  forEachPiece(tree.triangles, spacingFor(tree.triangles, 1), everywhere(), [&](const Triangle& piece) {
    const vec3 normal = directionOrUp(areaVector(piece));
    const vec3 point = centroid(piece);
    const float thickness = thicknessBehind(tree, point, normal);
    if (thickness == thinnestThickWall || isBuried(point + lift * normal) ||
        isBuried(point - (thickness + lift) * normal))
      return;
    thinArea += length(areaVector(piece));
  });
  return thinArea > leastArea;
}

}  // namespace meniscus
