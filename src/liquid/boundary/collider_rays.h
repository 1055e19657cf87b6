// Queries of the colliders' true surfaces, however thin.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLIDER_RAYS_H
#define MENISCUS_LIQUID_BOUNDARY_COLLIDER_RAYS_H

#include "geometry/mesh/mesh_distance.h"
#include "geometry/shape_rays.h"
#include "liquid/boundary/collider.h"

BEGIN_KERNELS

/// A point nearer than this to a collider counts as inside it, so that rounding never decides its side.
const float colliderSkin = 0.01f;

struct ColliderHit {
  float distance;  ///< farAway if nothing was found.
  vec3 normal;     ///< Outward; a sheet's faces the query.
  uint id;
};

/// Where a ray with a unit direction first enters or leaves one collider, within `limit`.
OUT_OF_LINE ColliderHit hitOnCollider(IN(ColliderSet) colliders, uint id, vec3 origin, vec3 direction,
                                      float limit) {
  ShapeHit hit = {limit, 0u, vec3(0.0f), vec3(0.0f)};
  intersectShape(colliders.shapes, id, origin, direction, hit);
  ColliderHit found = {farAway, vec3(0.0f), id};
  if (hit.distance >= limit) return found;
  found.distance = hit.distance;
  found.normal = directionOrUp(colliders.shapes.placed.at[id].worldFromShape * hit.normal);
  return found;
}

inline ColliderHit firstHit(IN(ColliderSet) colliders, ColliderList list, vec3 origin, vec3 direction,
                            float limit) {
  ColliderHit first = {farAway, vec3(0.0f), noCollider};
  for (uint entry = list.first; entry < list.end; ++entry) {
    uint id = colliderAt(colliders, entry);
    if (!isCandidate(colliders, list, id, origin, limit)) continue;
    ColliderHit hit = hitOnCollider(colliders, id, origin, direction, limit);
    if (hit.distance < first.distance || (hit.distance == first.distance && id < first.id)) first = hit;
  }
  return first;
}

inline bool isEntry(IN(ColliderHit) hit, vec3 direction) { return dot(hit.normal, direction) < 0.0f; }

inline ColliderHit firstHitBetween(IN(ColliderSet) colliders, ColliderList list, vec3 from, vec3 to) {
  return firstHit(colliders, list, from, directionOrUp(to - from), length(to - from));
}

/// The nearest point of a thin collider, as a hit with a signed distance. That is exact within a cell, and
/// within `reach`.
OUT_OF_LINE ColliderHit nearestThinWall(IN(ColliderSet) colliders, ColliderList list, vec3 point,
                                        float reach) {
  ColliderHit nearest = {farAway, vec3(0.0f), noCollider};
  for (uint entry = list.first; entry < list.end; ++entry) {
    uint id = colliderAt(colliders, entry);
    if (!isCandidate(colliders, ofKinds(list, thinColliders), id, point, reach)) continue;
    IN(PlacedShape) shape = colliders.shapes.placed.at[id];
    ColliderHit wall = {colliderDistance(colliders, id, point), vec3(0.0f), id};
    float spacing = shape.kind == meshShape ? colliders.shapes.meshes.at[shape.mesh].grid.spacing : 0.0f;
    // Interpolation adds at most this to the square of a distance.
    if (wall.distance > sqrt(reach * reach + 0.75f * spacing * spacing)) continue;
    if (wall.distance > -spacing && wall.distance < 2.5f * spacing) {
      MeshDistance exact =
          exactDistanceToMesh(colliders.shapes, shape.mesh, pointInShape(shape, point),
                              max(min(reach, wall.distance + spacing), -2.0f * wall.distance));
      // The SDF knows better about a face that is buried in another part.
      if (exact.distance < 0.0f || wall.distance > -0.3f * spacing) {
        wall.distance = exact.distance;
        wall.normal = shape.worldFromShape * exact.normal;
      }
    }
    if (wall.distance < nearest.distance || (wall.distance == nearest.distance && id < nearest.id))
      nearest = wall;
  }
  if (nearest.distance < farAway && nearest.normal == vec3(0.0f))
    nearest.normal = colliderNormal(colliders, nearest.id, point);
  return nearest;
}

/// How deep a point is in a collider of either kind; zero outside.
inline float depthInColliders(IN(ColliderSet) colliders, ColliderList list, vec3 point) {
  return -min(min(nearestInList(colliders, ofKinds(list, thickColliders), point).distance, 0.0f),
              nearestThinWall(colliders, list, point, 1.0f).distance);
}

/// Behind the point of a thin wall that `wall` found from `point`; `most` if it is thicker.
inline float wallThickness(IN(ColliderSet) colliders, IN(ColliderHit) wall, vec3 point, float most) {
  const float lift = 2e-3f;  // Keeps the ray from hitting the face that it leaves.
  ColliderHit behind =
      hitOnCollider(colliders, wall.id, point - (wall.distance + lift) * wall.normal, -wall.normal, most);
  if (behind.distance < farAway) return isEntry(behind, -wall.normal) ? 0.0f : behind.distance + lift;
  // The ray began either deep in a thick part, or beyond a sheet.
  return colliderDistance(colliders, wall.id, point - (wall.distance + 0.5f * most) * wall.normal) < 0.0f
             ? most
             : 0.0f;
}

END_KERNELS

#endif
