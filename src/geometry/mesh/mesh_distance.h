// The exact signed distance to a mesh, in its own frame, through its BVH. The baked SDF cannot give that
// beside a wall that is thinner than its spacing.
//
// The sign is that of the nearest triangle's side. Where several are as near, at an edge or a corner, the one
// that faces the point most squarely decides.
#ifndef MENISCUS_GEOMETRY_MESH_MESH_DISTANCE_H
#define MENISCUS_GEOMETRY_MESH_MESH_DISTANCE_H

#include "geometry/mesh/bvh_walk.h"
#include "kernel/out_of_line.h"

BEGIN_KERNELS

struct MeshDistance {
  float distance;  ///< farAway if nothing is within reach.
  vec3 normal;     ///< The distance's gradient.
};

inline vec3 offsetFromEdge(vec3 from, vec3 to, vec3 point) {
  vec3 edge = to - from;
  return point - from - edge * clamp(dot(point - from, edge) / dot(edge, edge), 0.0f, 1.0f);
}

inline vec3 shorterOf(vec3 a, vec3 b) { return dot(a, a) < dot(b, b) ? a : b; }

/// From the triangle's nearest point.
inline vec3 offsetFromTriangle(IN(Triangle) triangle, vec3 unitNormal, vec3 point) {
  vec3 sides = vec3(dot(cross(triangle.b - triangle.a, point - triangle.a), unitNormal),
                    dot(cross(triangle.c - triangle.b, point - triangle.b), unitNormal),
                    dot(cross(triangle.a - triangle.c, point - triangle.c), unitNormal));
  if (all(greaterThanEqual(sides, vec3(0.0f)))) return unitNormal * dot(unitNormal, point - triangle.a);
  return shorterOf(offsetFromEdge(triangle.a, triangle.b, point),
                   shorterOf(offsetFromEdge(triangle.b, triangle.c, point),
                             offsetFromEdge(triangle.c, triangle.a, point)));
}

OUT_OF_LINE MeshDistance exactDistanceToMesh(IN(Shapes) shapes, uint mesh, vec3 point, float reach) {
  const float tie = 1e-4f;
  uint root = shapes.meshes.at[mesh].firstNode;
  uint firstTriangle = shapes.meshes.at[mesh].firstTriangle;
  MeshDistance found = {farAway, vec3(0.0f, 1.0f, 0.0f)};
  float nearest = reach;
  float squarest = -1.0f;

  BvhWalk walk;
  startAtRoot(walk);
  while (true) {
    BvhNode node = shapes.nodes.at[root + walk.node];
    bool isNear = squaredDistanceToBounds(node.bounds, point) <= (nearest + tie) * (nearest + tie);
    if (isNear && node.count == 0u) {
      uint left = root + node.first;
      uint nearer = uint(squaredDistanceToBounds(shapes.nodes.at[left + 1u].bounds, point) <
                         squaredDistanceToBounds(shapes.nodes.at[left].bounds, point));
      descendTo(node.first + nearer, true, walk);
      continue;
    }
    uint end = firstTriangle + node.first + (isNear ? node.count : 0u);
    for (uint index = firstTriangle + node.first; index < end; ++index) {
      Triangle triangle = shapes.triangles.at[index];
      vec3 normal = directionOrUp(cross(triangle.b - triangle.a, triangle.c - triangle.a));
      float height = dot(normal, point - triangle.a);
      if (abs(height) > nearest + tie) continue;
      vec3 offset = offsetFromTriangle(triangle, normal, point);
      float away = length(offset);
      if (away > nearest + tie || (away > nearest - tie && abs(height) <= squarest)) continue;
      nearest = min(nearest, away);
      squarest = abs(height);
      float side = height < 0.0f && shapes.shading.at[index].twoSided == 0u ? -1.0f : 1.0f;
      found.distance = side * away;
      found.normal = side * (away > tie ? offset / away : height < 0.0f ? -normal : normal);
    }
    if (!backtrack(shapes, root, walk)) break;
  }
  return found;
}

END_KERNELS

#endif
