// Signed distance functions (SDFs) of shapes, negative inside, and their gradients. Lengths are in cells.
//
// Primitives are exact. A mesh is trilinear in its baked grid (see mesh_sdf.h), and beyond that grid gives a
// lower bound that joins it continuously.
#ifndef MENISCUS_GEOMETRY_SHAPE_SDF_H
#define MENISCUS_GEOMETRY_SHAPE_SDF_H

#include "geometry/shape_data.h"

BEGIN_RAY_CODE

inline float mixAlongX(Floats distances, uint node, float weight) {
  return mix(distances.at[node], distances.at[node + 1u], weight);
}

inline float distanceToMesh(IN(BakedMesh) mesh, Floats distances, vec3 point) {
  vec3 inNodes = (point - mesh.grid.origin) / mesh.grid.spacing;
  vec3 inField = clamp(inNodes, vec3(0), vec3(mesh.grid.nodes - 1));
  ivec3 corner = clamp(ivec3(inField), ivec3(0), mesh.grid.nodes - 2);
  vec3 weight = inField - vec3(corner);

  uint row = uint(mesh.grid.nodes.x);
  uint slice = row * uint(mesh.grid.nodes.y);
  uint node = mesh.firstDistance + uint(corner.x) + row * uint(corner.y) + slice * uint(corner.z);
  float front =
      mix(mixAlongX(distances, node, weight.x), mixAlongX(distances, node + row, weight.x), weight.y);
  float back = mix(mixAlongX(distances, node + slice, weight.x),
                   mixAlongX(distances, node + slice + row, weight.x), weight.y);
  float sampled = mix(front, back, weight.z);

  vec3 beyond = (inNodes - inField) * mesh.grid.spacing;
  if (dot(beyond, beyond) == 0.0f) return sampled;
  // The field's box is convex and holds the surface, so the two legs meet at a right angle or more.
  return sqrt(max(sampled * sampled + dot(beyond, beyond), squaredDistanceToBounds(mesh.bounds, point)));
}

inline vec3 meshGradient(IN(BakedMesh) mesh, Floats distances, vec3 point) {
  mat3 offsets = mat3(0.5f * mesh.grid.spacing);
  float rises[3];
  for (int axis = 0; axis < 3; ++axis) {
    rises[axis] = distanceToMesh(mesh, distances, point + offsets[axis]) -
                  distanceToMesh(mesh, distances, point - offsets[axis]);
  }
  return vec3(rises[0], rises[1], rises[2]);
}

/// `excess` is how far a point lies beyond each pair of faces.
inline float distanceFromExcess(vec3 excess) {
  return length(max(excess, vec3(0))) + min(max(excess.x, max(excess.y, excess.z)), 0.0f);
}

inline vec3 gradientFromExcess(vec3 excess) {
  float most = max(excess.x, max(excess.y, excess.z));
  if (most > 1e-12f) return max(excess, vec3(0));
  return excess.y == most ? vec3(0, 1, 0) : excess.x == most ? vec3(1, 0, 0) : vec3(0, 0, 1);
}

/// Beyond the side in x, and beyond the caps in y.
inline vec3 cylinderExcess(vec3 halfSize, vec3 point) {
  return vec3(length(vec2(point.x, point.z)) - halfSize.x, abs(point.y) - halfSize.y, -farAway);
}

/// A sphere is a capsule of no height.
inline vec3 offsetFromCapsuleAxis(vec3 halfSize, vec3 point) {
  return vec3(point.x, point.y - clamp(point.y, -halfSize.y, halfSize.y), point.z);
}

inline float distanceToPrimitive(uint kind, vec3 halfSize, vec3 point) {
  if (kind == boxShape) return distanceFromExcess(abs(point) - halfSize);
  if (kind == cylinderShape) return distanceFromExcess(cylinderExcess(halfSize, point));
  if (kind == planeShape) return point.y;
  return length(offsetFromCapsuleAxis(halfSize, point)) - halfSize.x;
}

inline float distanceToShape(IN(Shapes) shapes, uint index, vec3 point) {
  IN(PlacedShape) shape = shapes.placed.at[index];
  vec3 local = pointInShape(shape, point);
  if (shape.kind == meshShape) return distanceToMesh(shapes.meshes.at[shape.mesh], shapes.distances, local);
  return distanceToPrimitive(shape.kind, shape.halfSize, local);
}

/// Of any length. Where several ways out are equally short, it is one of them.
inline vec3 primitiveGradient(uint kind, vec3 halfSize, vec3 point) {
  vec3 side = vec3(point.x < 0.0f ? -1 : 1, point.y < 0.0f ? -1 : 1, point.z < 0.0f ? -1 : 1);
  if (kind == boxShape) return side * gradientFromExcess(abs(point) - halfSize);
  if (kind == planeShape) return vec3(0, 1, 0);

  vec2 across = vec2(point.x, point.z);
  across = dot(across, across) > 1e-30f ? normalize(across) : vec2(1, 0);
  vec2 profile =
      kind == cylinderShape ? vec2(gradientFromExcess(cylinderExcess(halfSize, point))) : vec2(1, 0);
  vec3 offset = offsetFromCapsuleAxis(halfSize, point);
  if (kind != cylinderShape && dot(offset, offset) > 1e-30f) return offset;
  return vec3(profile.x * across.x, profile.y * side.y, profile.x * across.y);
}

/// Unit, outward and always finite.
inline vec3 shapeNormal(IN(Shapes) shapes, uint index, vec3 point) {
  IN(PlacedShape) shape = shapes.placed.at[index];
  vec3 local = pointInShape(shape, point);
  vec3 gradient = shape.kind == meshShape
                      ? meshGradient(shapes.meshes.at[shape.mesh], shapes.distances, local)
                      : primitiveGradient(shape.kind, shape.halfSize, local);
  return directionOrUp(shape.worldFromShape * gradient);
}

struct NearestShape {
  float distance;  ///< farAway when there are no shapes.
  uint index;
};

/// Makes shape `index` the nearest if its signed distance is less.
inline void tryShape(IN(Shapes) shapes, uint index, vec3 point, INOUT(NearestShape) nearest) {
  float toBeat = clamp(nearest.distance, 0.0f, 1e18f);
  if (squaredDistanceToBounds(shapes.placed.at[index].bounds, point) > toBeat * toBeat) return;
  float candidate = distanceToShape(shapes, index, point);
  if (candidate >= nearest.distance) return;
  nearest.distance = candidate;
  nearest.index = index;
}

inline NearestShape nearestShape(IN(Shapes) shapes, vec3 point) {
  NearestShape nearest = {farAway, 0u};
  for (uint index = 0u; index < shapes.count; ++index) tryShape(shapes, index, point, nearest);
  return nearest;
}

END_RAY_CODE

#endif
