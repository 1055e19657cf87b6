// Rays against a mesh's triangles, in its own frame, nearer child first through its BVH.
//
// The triangle test follows Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013): corners
// are projected along the ray, and two triangles work out the side of their common edge from the same
// numbers, so a ray cannot pass between them. Faces buried in another part of the mesh are hit too.
#ifndef MENISCUS_GEOMETRY_MESH_MESH_RAYS_H
#define MENISCUS_GEOMETRY_MESH_MESH_RAYS_H

#include "geometry/mesh/bvh_walk.h"
#include "kernel/out_of_line.h"

BEGIN_RAY_CODE

struct TriangleHit {
  float distance;
  uint triangle;
  vec3 weights;  ///< Of its three corners.
};

inline vec3 projectAlongRay(vec3 corner, vec3 origin, IN(mat3) rayFromShape) {
  vec3 offset = corner - origin;
  PRECISE vec3 projected =
      rayFromShape[0] * offset.x + rayFromShape[1] * offset.y + rayFromShape[2] * offset.z;
  return projected;
}

/// Swapping the ends swaps the sign exactly, even if the subtraction is fused with a product.
inline float sideOfEdge(vec3 from, vec3 to) {
  PRECISE float left = from.x * to.y;
  PRECISE float right = from.y * to.x;
  return left == right ? 0.0f : left - right;
}

inline void intersectTriangle(Triangles triangles, uint index, vec3 origin, IN(mat3) rayFromShape,
                              INOUT(TriangleHit) nearest) {
  vec3 a = projectAlongRay(triangles.at[index].a, origin, rayFromShape);
  vec3 b = projectAlongRay(triangles.at[index].b, origin, rayFromShape);
  vec3 c = projectAlongRay(triangles.at[index].c, origin, rayFromShape);
  vec3 sides = vec3(sideOfEdge(b, c), sideOfEdge(c, a), sideOfEdge(a, b));
  bool someLeft = max(sides.x, max(sides.y, sides.z)) > 0.0f;
  bool someRight = min(sides.x, min(sides.y, sides.z)) < 0.0f;
  if (someLeft == someRight) return;

  vec3 weights = sides / (sides.x + sides.y + sides.z);
  float along = dot(weights, vec3(a.z, b.z, c.z));
  if (along > 0.0f && along < nearest.distance) {
    nearest.distance = along;
    nearest.triangle = index;
    nearest.weights = weights;
  }
}

/// The distance is `limit` for a miss.
OUT_OF_LINE TriangleHit intersectMesh(IN(Shapes) shapes, uint mesh, vec3 origin, vec3 direction,
                                      float limit) {
  uint root = shapes.meshes.at[mesh].firstNode;
  uint firstTriangle = shapes.meshes.at[mesh].firstTriangle;
  mat3 rayFromShape = transpose(frameAlongRay(direction));
  vec3 reciprocal = reciprocalDirection(direction);
  TriangleHit nearest = {limit, 0u, vec3(0)};

  BvhWalk walk;
  startAtRoot(walk);
  while (true) {
    uint first = shapes.nodes.at[root + walk.node].first;
    uint count = shapes.nodes.at[root + walk.node].count;
    if (count == 0u) {
      uint left = root + first;
      float toLeft = rayEntersBounds(shapes.nodes.at[left].bounds, origin, reciprocal, nearest.distance);
      float toRight =
          rayEntersBounds(shapes.nodes.at[left + 1u].bounds, origin, reciprocal, nearest.distance);
      if (min(toLeft, toRight) < farAway) {
        descendTo(toLeft <= toRight ? first : first + 1u, max(toLeft, toRight) < farAway, walk);
        continue;
      }
    }
    for (uint i = 0u; i < count; ++i) {
      intersectTriangle(shapes.triangles, firstTriangle + first + i, origin, rayFromShape, nearest);
    }
    if (!backtrack(shapes, root, walk)) break;
  }
  return nearest;
}

END_RAY_CODE

#endif
