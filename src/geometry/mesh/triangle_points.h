// The point of a triangle that is nearest to another (Ericson 2005, 5.1.5), and a deforming mesh's velocity
// there.
#ifndef MENISCUS_GEOMETRY_MESH_TRIANGLE_POINTS_H
#define MENISCUS_GEOMETRY_MESH_TRIANGLE_POINTS_H

#include "geometry/shape_data.h"
#include "grid/boxes.h"
#include "kernel/out_of_line.h"

BEGIN_KERNELS

inline float shareOfEdge(float part, float whole) { return whole > 0.0f ? part / whole : 0.0f; }

/// Of its three corners. The triangle may have no area.
inline vec3 weightsOfNearestPoint(IN(Triangle) triangle, vec3 point) {
  vec3 ab = triangle.b - triangle.a;
  vec3 ac = triangle.c - triangle.a;
  vec2 fromA = vec2(dot(ab, point - triangle.a), dot(ac, point - triangle.a));
  if (fromA.x <= 0.0f && fromA.y <= 0.0f) return vec3(1.0f, 0.0f, 0.0f);
  vec2 fromB = vec2(dot(ab, point - triangle.b), dot(ac, point - triangle.b));
  if (fromB.x >= 0.0f && fromB.y <= fromB.x) return vec3(0.0f, 1.0f, 0.0f);
  vec2 fromC = vec2(dot(ab, point - triangle.c), dot(ac, point - triangle.c));
  if (fromC.y >= 0.0f && fromC.x <= fromC.y) return vec3(0.0f, 0.0f, 1.0f);

  vec3 areas = vec3(fromB.x * fromC.y - fromC.x * fromB.y, fromC.x * fromA.y - fromA.x * fromC.y,
                    fromA.x * fromB.y - fromB.x * fromA.y);
  if (areas.z <= 0.0f && fromA.x >= 0.0f && fromB.x <= 0.0f) {
    float share = shareOfEdge(fromA.x, fromA.x - fromB.x);
    return vec3(1.0f - share, share, 0.0f);
  }
  if (areas.y <= 0.0f && fromA.y >= 0.0f && fromC.y <= 0.0f) {
    float share = shareOfEdge(fromA.y, fromA.y - fromC.y);
    return vec3(1.0f - share, 0.0f, share);
  }
  if (areas.x <= 0.0f && fromB.y >= fromB.x && fromC.x >= fromC.y) {
    float share = shareOfEdge(fromB.y - fromB.x, fromB.y - fromB.x + fromC.x - fromC.y);
    return vec3(0.0f, 1.0f - share, share);
  }
  areas = max(areas, 1e-30f);
  return areas / (areas.x + areas.y + areas.z);
}

inline vec3 blendOfCorners(IN(Triangle) triangle, vec3 weights) {
  return weights.x * triangle.a + weights.y * triangle.b + weights.z * triangle.c;
}

/// That of the nearest point of the surface, in the world's axes, and apart from the shape's rigid motion.
OUT_OF_LINE vec3 deformationVelocity(IN(Shapes) shapes, uint index, vec3 point) {
  IN(PlacedShape) shape = shapes.placed.at[index];
  IN(BakedMesh) mesh = shapes.meshes.at[shape.mesh];
  vec3 local = (point - shape.position) * shape.worldFromShape;
  ivec3 node = ivec3(
      clamp((local - mesh.grid.origin) / mesh.grid.spacing + 0.5f, vec3(0.0f), vec3(mesh.grid.nodes - 1)));
  uint triangle = shapes.nearestTriangles.at[mesh.firstDistance + numberInBox(mesh.grid.nodes, node)];
  return shape.worldFromShape * blendOfCorners(shapes.velocities.at[triangle],
                                               weightsOfNearestPoint(shapes.triangles.at[triangle], local));
}

END_KERNELS

#endif
