// Solids as the liquid meets them. Kernels ask only through these functions, so that they do not depend on
// what a collider is made of or on how it moves. Each is a signed distance function (SDF), in rigid
// motion and maybe deforming. The SDF serves thick ones; thin ones, which it may miss, are met by rays and by
// their exact distance (collider_rays.h).
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLIDER_H
#define MENISCUS_LIQUID_BOUNDARY_COLLIDER_H

#include "geometry/mesh/triangle_points.h"
#include "geometry/shape_sdf.h"
#include "geometry/solid_motion.h"
#include "liquid/boundary/shape_lists.h"

BEGIN_KERNELS

struct ColliderSet {
  Shapes shapes;
  SolidMotions motions;      ///< Null before there is a solver; only distances and normals may be asked then.
  PlacedShapes posesBefore;  ///< At the step's start.
  ShapeLists lists;          ///< May be left out.
};

/// A collider is listed wherever it comes this near, in its pose of either end of the step.
const float colliderReach = 5.0f;

const uint thickColliders = 1u;
const uint thinColliders = 2u;
const uint allColliders = 3u;
const uint noCollider = ~0u;

/// Entries of the set's lists, but only those of some kinds, and leaving one collider out.
struct ColliderList {
  uint first;
  uint end;
  uint kinds;
  uint leftOut;
};

inline uint colliderCount(IN(ColliderSet) colliders) { return colliders.shapes.count; }

inline uint colliderAt(IN(ColliderSet) colliders, uint entry) {
  return colliders.lists.side == 0 ? entry : colliders.lists.entries.at[entry];
}

inline bool isThinCollider(IN(ColliderSet) colliders, uint id) {
  return colliders.shapes.placed.at[id].isThin != 0u;
}

/// All that are within `colliderReach`, and maybe more.
inline ColliderList collidersNear(IN(ColliderSet) colliders, vec3 point, uint kinds) {
  uvec2 entries =
      colliders.lists.side == 0 ? uvec2(0u, colliderCount(colliders)) : entriesNear(colliders.lists, point);
  ColliderList list = {entries.x, entries.y, kinds, noCollider};
  return list;
}

inline ColliderList ofKinds(ColliderList list, uint kinds) {
  list.kinds = kinds;
  return list;
}

/// Whether collider `id` belongs in a list, and its bounds are within `reach`.
inline bool isCandidate(IN(ColliderSet) colliders, ColliderList list, uint id, vec3 point, float reach) {
  return squaredDistanceToBounds(colliders.shapes.placed.at[id].bounds, point) <= reach * reach &&
         id != list.leftOut &&
         (list.kinds & (isThinCollider(colliders, id) ? thinColliders : thickColliders)) != 0u;
}

/// Drops from both ends those that are beyond `reach`, for many queries about one place.
inline ColliderList narrowedTo(IN(ColliderSet) colliders, ColliderList list, vec3 point, float reach) {
  while (list.first < list.end &&
         !isCandidate(colliders, list, colliderAt(colliders, list.first), point, reach))
    ++list.first;
  while (list.first < list.end &&
         !isCandidate(colliders, list, colliderAt(colliders, list.end - 1u), point, reach))
    --list.end;
  return list;
}

/// The distance is `colliderReach` if there is none that near.
inline NearestShape nearestInList(IN(ColliderSet) colliders, ColliderList list, vec3 point) {
  NearestShape nearest = {colliderReach, 0u};
  for (uint entry = list.first; entry < list.end; ++entry) {
    uint id = colliderAt(colliders, entry);
    if (!isCandidate(colliders, list, id, point, max(nearest.distance, 0.0f))) continue;
    float candidate = distanceToShape(colliders.shapes, id, point);
    // The lists' order changes from step to step, and must not decide a tie.
    if (candidate > nearest.distance || (candidate == nearest.distance && id > nearest.index)) continue;
    nearest.distance = candidate;
    nearest.index = id;
  }
  return nearest;
}

inline NearestShape nearestCollider(IN(ColliderSet) colliders, vec3 point) {
  return nearestInList(colliders, collidersNear(colliders, point, allColliders), point);
}

inline NearestShape nearestThickCollider(IN(ColliderSet) colliders, vec3 point) {
  return nearestInList(colliders, collidersNear(colliders, point, thickColliders), point);
}

inline float colliderDistance(IN(ColliderSet) colliders, uint id, vec3 point) {
  return distanceToShape(colliders.shapes, id, point);
}

inline vec3 colliderNormal(IN(ColliderSet) colliders, uint id, vec3 point) {
  return shapeNormal(colliders.shapes, id, point);
}

/// It is never thin then.
inline bool isDeformingCollider(IN(ColliderSet) colliders, uint id) {
  return colliders.shapes.placed.at[id].deformations != 0u;
}

inline vec3 thinWallVelocity(IN(ColliderSet) colliders, uint id, vec3 point) {
  return velocityAt(colliders.motions.at[id], point);
}

inline vec3 colliderVelocity(IN(ColliderSet) colliders, uint id, vec3 point) {
  vec3 velocity = velocityAt(colliders.motions.at[id], point);
  if (isDeformingCollider(colliders, id)) velocity += deformationVelocity(colliders.shapes, id, point);
  return velocity;
}

/// Where a point of the step's start would be now, had it moved with the collider.
inline vec3 carriedByCollider(IN(ColliderSet) colliders, uint id, vec3 point, float duration) {
  vec3 turned =
      pointInWorld(colliders.shapes.placed.at[id], pointInShape(colliders.posesBefore.at[id], point));
  // The surface is already at the step's end, so the part that was nearest is sought near where it has gone.
  vec3 carried = turned;
  for (int guess = 0; guess < 2 && isDeformingCollider(colliders, id); ++guess)
    carried = turned + duration * deformationVelocity(colliders.shapes, id, carried);
  return carried;
}

inline bool hasColliderMoved(IN(ColliderSet) colliders, uint id) {
  return colliders.shapes.placed.at[id].deformations != colliders.posesBefore.at[id].deformations ||
         colliders.shapes.placed.at[id].position != colliders.posesBefore.at[id].position ||
         colliders.shapes.placed.at[id].worldFromShape != colliders.posesBefore.at[id].worldFromShape;
}

struct ColliderSurface {
  float slip;  ///< 1 is free slip, and 0 no slip.
  float friction;
  float restitution;
  float roughness;  ///< Negative where the law of the wall does not apply.
};

inline ColliderSurface colliderSurface(IN(ColliderSet) colliders, uint id) {
  ColliderSurface surface = {colliders.motions.at[id].slip, colliders.motions.at[id].friction,
                             colliders.motions.at[id].restitution, colliders.motions.at[id].roughness};
  return surface;
}

struct ColliderSample {
  float distance;  ///< Negative inside.
  vec3 normal;     ///< Outward.
  vec3 velocity;
  uint id;
};

/// Of the nearest collider of some kinds. Beyond `reach` the normal and the velocity are left zero.
inline ColliderSample sampleCollider(IN(ColliderSet) colliders, uint kinds, vec3 point, float reach) {
  NearestShape nearest = nearestInList(colliders, collidersNear(colliders, point, kinds), point);
  ColliderSample found = {nearest.distance, vec3(0.0f), vec3(0.0f), nearest.index};
  if (nearest.distance > reach) return found;
  found.normal = colliderNormal(colliders, nearest.index, point);
  found.velocity = colliderVelocity(colliders, nearest.index, point);
  return found;
}

END_KERNELS

#endif
