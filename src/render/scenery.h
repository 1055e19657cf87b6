// What a ray meets next, and in which medium it goes on. Lengths are in solver cells.
//
// The domain's walls are not drawn: the liquid is the field cut off by them, and it stands on a ground that
// runs to the horizon. Solids cut into the field as well, so no air lies between liquid and solid.
#ifndef MENISCUS_RENDER_SCENERY_H
#define MENISCUS_RENDER_SCENERY_H

#include "geometry/shapes.h"
#include "render/optics.h"
#include "render/setting.h"
#include "render/traversal.h"

BEGIN_KERNELS

struct Finish {
  vec3 albedo;
  uint isGlass;
};
BUFFER(Finishes, Finish)

struct Scenery {
  Field liquid;
  Shapes solids;  ///< The planes come last.
  Finishes finishes;
  Acceleration acceleration;
  vec3 extent;
  uint boundedSolids;
  vec3 absorption;  ///< The liquid's, per cell.
  Setting setting;
};

struct Ray {
  vec3 origin;
  vec3 direction;
  uint medium;
};

const uint nothing = 0u;
const uint ground = 1u;
const uint solidSide = 2u;
const uint liquidSurface = 3u;
const uint liquidSide = 4u;

struct Hit {
  uint what;
  float distance;
  vec3 normal;         ///< Out of the solid or the liquid.
  vec3 shadingNormal;  ///< For the liquid's surface, found only when needed.
  uint solid;
};

/// How far a ray starts from the boundary that it leaves.
const float rayGap = 2e-3f;

inline void keepNearer(INOUT(Hit) hit, uint what, float distance, vec3 normal) {
  if (distance >= hit.distance) return;
  hit.what = what;
  hit.distance = distance;
  hit.normal = normal;
  hit.shadingNormal = normal;
}

inline vec3 nearestWallNormal(vec3 extent, vec3 point) {
  vec3 beyond = abs(point - 0.5f * extent) - 0.5f * extent;
  int axis = beyond.x > max(beyond.y, beyond.z) ? 0 : beyond.y > beyond.z ? 1 : 2;
  vec3 normal = vec3(0.0f);
  normal[axis] = point[axis] > 0.5f * extent[axis] ? 1.0f : -1.0f;
  return normal;
}

/// A plane is drawn only within the walls, where the ray runs over `inside`.
inline void meetPlane(IN(Scenery) scenery, IN(Ray) ray, uint index, vec2 inside, INOUT(Hit) hit) {
  vec3 entry = ray.origin + inside.x * ray.direction;
  vec3 exit = ray.origin + inside.y * ray.direction;
  float atEntry = distanceToShape(scenery.solids, index, entry);
  float atExit = distanceToShape(scenery.solids, index, exit);
  float before = hit.distance;
  if (atEntry < 0.0f && inside.x > 0.0f) {
    keepNearer(hit, solidSide, inside.x, nearestWallNormal(scenery.extent, entry));
  } else if ((atEntry < 0.0f) != (atExit < 0.0f)) {
    keepNearer(hit, solidSide, mix(inside.x, inside.y, atEntry / (atEntry - atExit)),
               shapeNormal(scenery.solids, index, entry));
  } else if (atExit < 0.0f) {
    keepNearer(hit, solidSide, inside.y, nearestWallNormal(scenery.extent, exit));
  }
  if (hit.distance < before) hit.solid = index;
}

inline void meetLiquid(IN(Scenery) scenery, IN(Ray) ray, vec2 inside, INOUT(Hit) hit) {
  vec3 entry = ray.origin + inside.x * ray.direction;
  if (ray.medium == airMedium && inside.x > 0.0f && fieldAt(scenery.liquid, entry) < 0.0f) {
    keepNearer(hit, liquidSide, inside.x, nearestWallNormal(scenery.extent, entry));
    return;
  }
  FieldHit found = traceLiquid(scenery.acceleration, scenery.liquid, ray.origin, ray.direction,
                               vec2(inside.x, min(inside.y, hit.distance)), ray.medium == waterMedium);
  if (found.distance < farAway) {
    keepNearer(hit, liquidSurface, found.distance, directionOrUp(found.gradient));
  } else if (ray.medium == waterMedium && inside.y < hit.distance - rayGap) {
    keepNearer(hit, liquidSide, inside.y,
               nearestWallNormal(scenery.extent, ray.origin + inside.y * ray.direction));
  }
}

inline Hit nextHit(IN(Scenery) scenery, IN(Ray) ray) {
  Hit hit = {nothing, farAway, vec3(0.0f), vec3(0.0f), 0u};
  if (ray.direction.y < -1e-6f)
    keepNearer(hit, ground, max(-ray.origin.y / ray.direction.y, 0.0f), vec3(0.0f, 1.0f, 0.0f));

  Shapes bounded = scenery.solids;
  bounded.count = scenery.boundedSolids;
  if (bounded.count > 0u) {
    // A solid's side that lies on the ground gives way to it.
    ShapeHit found =
        traceSolids(scenery.acceleration, bounded, ray.origin, ray.direction, hit.distance - rayGap);
    if (found.distance < farAway) {
      keepNearer(hit, solidSide, found.distance, found.normal);
      hit.shadingNormal = found.shadingNormal;
      hit.solid = found.index;
    }
  }

  vec2 inside = clipToBox(ray.origin, reciprocalDirection(ray.direction), vec3(0.0f), scenery.extent,
                          vec2(0.0f, farAway));
  if (inside.x < min(inside.y, hit.distance)) {
    for (uint plane = bounded.count; plane < scenery.solids.count; ++plane)
      meetPlane(scenery, ray, plane, inside, hit);
    if (ray.medium != glassMedium) meetLiquid(scenery, ray, inside, hit);
  }
  return hit;
}

/// The medium of the highest priority at a point, leaving out one solid.
inline uint mediumAt(IN(Scenery) scenery, vec3 point, uint ignoredSolid) {
  bool isWithinWalls = all(greaterThan(point, vec3(0.0f))) && all(lessThan(point, scenery.extent));
  uint count = isWithinWalls ? scenery.solids.count : scenery.boundedSolids;
  for (uint solid = 0u; solid < count; ++solid) {
    bool isGlass = solid != ignoredSolid && scenery.finishes.at[solid].isGlass != 0u;
    if (isGlass && distanceToShape(scenery.solids, solid, point) < 0.0f) return glassMedium;
  }
  return isWithinWalls && fieldAt(scenery.liquid, point) < 0.0f ? waterMedium : airMedium;
}

inline bool isClear(IN(Scenery) scenery, IN(Hit) hit) {
  return hit.what >= liquidSurface || (hit.what == solidSide && scenery.finishes.at[hit.solid].isGlass != 0u);
}

inline vec3 albedoAt(IN(Scenery) scenery, IN(Hit) hit, vec3 point) {
  return hit.what == ground ? groundAlbedo(scenery.setting, scenery.extent, point)
                            : scenery.finishes.at[hit.solid].albedo;
}

/// A hit, seen from the ray's side.
struct Contact {
  vec3 point;
  vec3 normal;
  vec3 shadingNormal;
};

inline Contact contactAt(IN(Scenery) scenery, IN(Ray) ray, IN(Hit) hit) {
  Contact contact = {ray.origin + hit.distance * ray.direction, hit.normal, hit.shadingNormal};
  if (hit.what == ground) contact.point.y = 0.0f;
  if (hit.what == liquidSurface)
    contact.shadingNormal = directionOrUp(smoothGradient(scenery.liquid, contact.point));
  if (dot(contact.normal, ray.direction) > 0.0f) contact.normal = -contact.normal;
  if (dot(contact.shadingNormal, contact.normal) < 0.0f) contact.shadingNormal = -contact.shadingNormal;
  return contact;
}

/// Leaves on the side that `normal` points to, bent there if a shading normal aimed it elsewhere.
inline Ray rayFrom(vec3 point, vec3 normal, vec3 direction, uint medium) {
  const float leastRise = 0.02f;
  float rise = dot(direction, normal);
  Ray ray = {point + rayGap * normal,
             rise < leastRise ? normalize(direction + (leastRise - rise) * normal) : direction, medium};
  return ray;
}

/// The two ways on from a clear boundary.
struct Fork {
  float reflectance;
  float indexRatio;  ///< This side's over the far side's.
  Ray reflected;
  Ray refracted;
};

inline Fork forkAt(IN(Scenery) scenery, IN(Ray) ray, IN(Hit) hit) {
  Contact contact = contactAt(scenery, ray, hit);
  uint beyond = ray.medium == airMedium ? waterMedium : airMedium;
  if (hit.what == solidSide) {
    bool isLeaving = ray.medium == glassMedium && dot(hit.normal, ray.direction) > 0.0f;
    beyond = isLeaving ? mediumAt(scenery, contact.point - rayGap * contact.normal, hit.solid) : glassMedium;
  }
  Fork fork;
  fork.indexRatio = refractiveIndex(ray.medium) / refractiveIndex(beyond);
  bool isFacing = dot(contact.shadingNormal, ray.direction) < 0.0f;
  Split split =
      splitAtBoundary(ray.direction, isFacing ? contact.shadingNormal : contact.normal, fork.indexRatio);
  fork.reflectance = split.reflectance;
  fork.reflected = rayFrom(contact.point, contact.normal, split.reflected, ray.medium);
  fork.refracted = rayFrom(contact.point, -contact.normal, split.refracted, beyond);
  return fork;
}

END_KERNELS

#endif
