// The nearest point of a mesh, in its own frame.
#ifndef MENISCUS_GEOMETRY_MESH_NEAREST_TRIANGLE_H
#define MENISCUS_GEOMETRY_MESH_NEAREST_TRIANGLE_H

#include "geometry/bounds.h"
#include "geometry/mesh/bvh_walk.h"
#include "geometry/mesh/triangle_points.h"
#include "kernel/out_of_line.h"

BEGIN_KERNELS

struct NearestTriangle {
  float squaredDistance;
  uint index;
  vec3 weights;
};

inline void tryTriangle(Triangles triangles, uint index, vec3 point, INOUT(NearestTriangle) nearest) {
  IN(Triangle) triangle = triangles.at[index];
  vec3 weights = weightsOfNearestPoint(triangle, point);
  vec3 offset = point - blendOfCorners(triangle, weights);
  if (dot(offset, offset) >= nearest.squaredDistance) return;
  nearest.squaredDistance = dot(offset, offset);
  nearest.index = index;
  nearest.weights = weights;
}

/// `squaredDistanceToBounds` is ray code, which the functions here may not call.
inline float squaredGapToNode(IN(BvhNode) node, vec3 point) {
  vec3 gap = point - clamp(point, node.bounds.low, node.bounds.high);
  return dot(gap, gap);
}

inline void tryAllTriangles(IN(Shapes) shapes, IN(BakedMesh) mesh, vec3 point,
                            INOUT(NearestTriangle) nearest) {
  BvhWalk walk;
  startAtRoot(walk);
  while (true) {
    BvhNode node = shapes.nodes.at[mesh.firstNode + walk.node];
    if (node.count == 0u) {
      float toLeft = squaredGapToNode(shapes.nodes.at[mesh.firstNode + node.first], point);
      float toRight = squaredGapToNode(shapes.nodes.at[mesh.firstNode + node.first + 1u], point);
      if (min(toLeft, toRight) < nearest.squaredDistance) {
        descendTo(toLeft <= toRight ? node.first : node.first + 1u,
                  max(toLeft, toRight) < nearest.squaredDistance, walk);
        continue;
      }
    } else if (squaredGapToNode(node, point) < nearest.squaredDistance) {
      for (uint number = 0u; number < node.count; ++number)
        tryTriangle(shapes.triangles, mesh.firstTriangle + node.first + number, point, nearest);
    }
    if (!backtrack(shapes, mesh.firstNode, walk)) break;
  }
}

/// For a point on or near a shape: where it is in the shape's frame, and in the pose of time 0. Whatever is
/// painted on a solid is kept there.
RARELY_CALLED vec3 restPointOf(IN(Shapes) shapes, uint index, vec3 point) {
  IN(PlacedShape) shape = shapes.placed.at[index];
  vec3 local = (point - shape.position) * shape.worldFromShape;
  if (shape.deformations == 0u) return local;
  NearestTriangle nearest = {farAway, shapes.meshes.at[shape.mesh].firstTriangle, vec3(1.0f, 0.0f, 0.0f)};
  tryAllTriangles(shapes, shapes.meshes.at[shape.mesh], local, nearest);
  return blendOfCorners(shapes.restTriangles.at[nearest.index], nearest.weights);
}

END_KERNELS

#endif
