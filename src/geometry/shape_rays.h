// Rays against a set of shapes. Lengths are in cells.
#ifndef MENISCUS_GEOMETRY_SHAPE_RAYS_H
#define MENISCUS_GEOMETRY_SHAPE_RAYS_H

#include "geometry/mesh/mesh_rays.h"
#include "geometry/primitive_rays.h"

BEGIN_RAY_CODE

/// Normals are unit and point out of the solid. A sheet has no inside, so its normals face the ray.
struct ShapeHit {
  float distance;  ///< farAway for a miss.
  uint index;
  vec3 normal;
  vec3 shadingNormal;
};

/// The ray is in the mesh's frame, and so are the normals, which are not unit.
inline void takeTriangle(IN(Shapes) shapes, IN(TriangleHit) found, vec3 direction, INOUT(ShapeHit) hit) {
  IN(Triangle) triangle = shapes.triangles.at[found.triangle];
  IN(TriangleShading) shading = shapes.shading.at[found.triangle];
  vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
  float side = shading.twoSided != 0u && dot(normal, direction) > 0.0f ? -1.0f : 1.0f;
  hit.distance = found.distance;
  hit.normal = side * normal;
  hit.shadingNormal =
      side * (mat3(shading.normals[0], shading.normals[1], shading.normals[2]) * found.weights);
}

/// As takeTriangle, if the primitive is crossed before `hit`.
inline bool intersectPrimitive(IN(PlacedShape) shape, vec3 origin, vec3 direction, INOUT(ShapeHit) hit) {
  Chord chord = primitiveChord(shape.kind, shape.halfSize, origin, direction);
  float along = chord.enter > 0.0f ? chord.enter : chord.leave;
  if (along <= 0.0f || along >= hit.distance) return false;
  hit.distance = along;
  hit.normal = chord.enter > 0.0f ? chord.enterNormal : chord.leaveNormal;
  hit.shadingNormal = hit.normal;
  return true;
}

/// Replaces `hit` if shape `index` is crossed before it. Leaves the normals in the shape's frame, not unit.
inline void intersectShape(IN(Shapes) shapes, uint index, vec3 origin, vec3 direction, INOUT(ShapeHit) hit) {
  IN(PlacedShape) shape = shapes.placed.at[index];
  vec3 localOrigin = pointInShape(shape, origin);
  vec3 localDirection = direction * shape.worldFromShape;

  if (shape.kind == meshShape) {
    TriangleHit found = intersectMesh(shapes, shape.mesh, localOrigin, localDirection, hit.distance);
    if (found.distance >= hit.distance) return;
    takeTriangle(shapes, found, localDirection, hit);
  } else if (!intersectPrimitive(shape, localOrigin, localDirection, hit)) {
    return;
  }
  hit.index = index;
}

inline void turnNormalsToWorld(IN(Shapes) shapes, INOUT(ShapeHit) hit) {
  mat3 worldFromShape = shapes.placed.at[hit.index].worldFromShape;
  hit.normal = directionOrUp(worldFromShape * hit.normal);
  hit.shadingNormal = shapes.placed.at[hit.index].kind == meshShape
                          ? directionOrUp(worldFromShape * hit.shadingNormal)
                          : hit.normal;
}

/// For a hit that started as a miss at `reach`.
inline void finishHit(IN(Shapes) shapes, float reach, INOUT(ShapeHit) hit) {
  if (hit.distance < reach) {
    turnNormalsToWorld(shapes, hit);
  } else {
    hit.distance = farAway;
  }
}

/// The nearest boundary, entered or left, within (0, limit) along a unit direction.
inline ShapeHit intersectShapes(IN(Shapes) shapes, vec3 origin, vec3 direction, float limit) {
  float reach = min(limit, farAway);
  ShapeHit hit = {reach, 0u, vec3(0, 1, 0), vec3(0, 1, 0)};
  vec3 reciprocal = reciprocalDirection(direction);
  for (uint first = 0u; first < shapes.count; first += 4u) {
    uint entered = boundsEntered(shapes.bounds.at[first / 4u], origin, reciprocal, hit.distance);
    for (entered &= (1u << min(shapes.count - first, 4u)) - 1u; entered != 0u; entered &= entered - 1u)
      intersectShape(shapes, first + uint(findLSB(entered)), origin, direction, hit);
  }
  finishHit(shapes, reach, hit);
  return hit;
}

END_RAY_CODE

#endif
