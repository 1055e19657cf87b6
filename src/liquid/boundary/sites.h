// The volume that each site stands for: an eighth of a cell, but beside a collider the room that is really
// there.
//
// Sites inside a collider have none. Along the axis that is nearest to the collider's normal, the last open
// site of each column reaches exactly to the surface, and so stands for a half to one and a half eighths.
// Seeding and the open share both use these volumes, so a vessel holds what it should, and liquid that starts
// at rest has no density error.
#ifndef MENISCUS_LIQUID_BOUNDARY_SITES_H
#define MENISCUS_LIQUID_BOUNDARY_SITES_H

#include "liquid/boundary/collider_rays.h"
#include "liquid/boundary/container.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

/// Volumes are rounded to this part of an eighth, which is whole in the ledger's units.
const uint wholeSite = 32u;

/// Only colliders this near a cell's centre bear on its sites.
const float siteReach = 1.2f;

inline int dominantAxis(vec3 normal) {
  vec3 size = abs(normal) * vec3(1.01f, 1.02f, 1.0f);  // At just 45°, rounding must not decide.
  return size.y >= max(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
}

OUT_OF_LINE uint siteVolume(IN(Container) container, ColliderList list, vec3 site) {
  const float apart = 0.5f;
  if (!isWithin(wallsOf(container), site)) return 0u;
  IN(ColliderSet) colliders = container.colliders;
  NearestShape thick = nearestInList(colliders, ofKinds(list, thickColliders), site);
  ColliderHit wall = nearestThinWall(colliders, list, site, apart + 2.0f * colliderSkin);
  float gap = min(thick.distance, wall.distance);
  if (gap < colliderSkin) return 0u;
  if (gap > apart + colliderSkin) return wholeSite;

  // Rays are dear, and only in a corner may those that lead along the wall meet anything.
  vec3 normal = gap == wall.distance ? wall.normal : colliderNormal(colliders, thick.index, site);
  bool isInCorner = nearestInList(colliders, list, site + (1.0f - gap) * normal).distance < 0.95f;
  vec3 sides = vec3(apart);
  for (int way = 0; way < 6; ++way) {
    int axis = way >> 1;
    vec3 direction = vec3(acrossFace(axis, way & 1));
    if (!isInCorner && dot(direction, normal) > -0.5f) continue;
    ColliderHit hit = firstHit(container.colliders, list, site, direction, apart + 2.0f * colliderSkin);
    bool isLast = isEntry(hit, direction) && (hit.distance - apart) * abs(hit.normal[axis]) < colliderSkin;
    if (isLast && dominantAxis(hit.normal) == axis) sides[axis] += hit.distance - 0.5f * apart;
  }
  return max(nearestUint(particlesPerCell * sides.x * sides.y * sides.z * float(wholeSite)), 1u);
}

/// The colliders that `siteVolume` needs for a cell's sites.
inline ColliderList collidersOfSites(IN(ColliderSet) colliders, ivec3 cell) {
  return narrowedTo(colliders, collidersNear(colliders, cellCentre(cell), allColliders), cellCentre(cell),
                    siteReach);
}

END_KERNELS

#endif
