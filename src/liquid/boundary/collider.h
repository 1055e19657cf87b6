// Solids as the liquid meets them. Kernels ask only through these functions, so that they do not depend on
// what a collider is made of or on how it moves. Today each is a signed distance function (SDF) in rigid
// motion.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLIDER_H
#define MENISCUS_LIQUID_BOUNDARY_COLLIDER_H

#include "geometry/shape_sdf.h"
#include "geometry/solid_motion.h"

BEGIN_KERNELS

struct ColliderSet {
  Shapes shapes;
  SolidMotions motions;      ///< Null before there is a solver; only distances and normals may be asked then.
  PlacedShapes posesBefore;  ///< At the step's start.
};

inline uint colliderCount(IN(ColliderSet) colliders) { return colliders.shapes.count; }

/// For where all are known to be far, so that queries cost nothing.
inline ColliderSet withoutColliders(IN(ColliderSet) colliders) {
  ColliderSet none = colliders;
  none.shapes.count = 0u;
  return none;
}

/// The distance is farAway if there is none.
inline NearestShape nearestCollider(IN(ColliderSet) colliders, vec3 point) {
  return nearestShape(colliders.shapes, point);
}

/// Makes collider `id` the nearest if its signed distance is less.
inline void tryCollider(IN(ColliderSet) colliders, uint id, vec3 point, INOUT(NearestShape) nearest) {
  tryShape(colliders.shapes, id, point, nearest);
}

inline float colliderDistance(IN(ColliderSet) colliders, uint id, vec3 point) {
  return distanceToShape(colliders.shapes, id, point);
}

inline vec3 colliderNormal(IN(ColliderSet) colliders, uint id, vec3 point) {
  return shapeNormal(colliders.shapes, id, point);
}

inline vec3 colliderVelocity(IN(ColliderSet) colliders, uint id, vec3 point) {
  return velocityAt(colliders.motions.at[id], point);
}

/// Where a point of the step's start would be now, had it moved with the collider.
inline vec3 carriedByCollider(IN(ColliderSet) colliders, uint id, vec3 point) {
  return pointInWorld(colliders.shapes.placed.at[id], pointInShape(colliders.posesBefore.at[id], point));
}

struct ColliderSurface {
  float slip;  ///< 1 is free slip, and 0 no slip.
  float friction;
  float restitution;
};

inline ColliderSurface colliderSurface(IN(ColliderSet) colliders, uint id) {
  ColliderSurface surface = {colliders.motions.at[id].slip, colliders.motions.at[id].friction,
                             colliders.motions.at[id].restitution};
  return surface;
}

struct ColliderSample {
  float distance;  ///< Negative inside.
  vec3 normal;     ///< Outward.
  vec3 velocity;
  uint id;
};

/// Of the nearest collider. Beyond `reach` the normal and the velocity are left zero.
inline ColliderSample sampleCollider(IN(ColliderSet) colliders, vec3 point, float reach) {
  NearestShape nearest = nearestCollider(colliders, point);
  ColliderSample found = {nearest.distance, vec3(0.0f), vec3(0.0f), nearest.index};
  if (nearest.distance > reach) return found;
  found.normal = colliderNormal(colliders, nearest.index, point);
  found.velocity = colliderVelocity(colliders, nearest.index, point);
  return found;
}

END_KERNELS

#endif
