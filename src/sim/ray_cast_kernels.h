// The first crossing of rays with the solids, and with the liquid as its mesh bounds it: at the surface or a
// wall.
#ifndef MENISCUS_SIM_RAY_CAST_KERNELS_H
#define MENISCUS_SIM_RAY_CAST_KERNELS_H

#include "geometry/shape_rays.h"
#include "geometry/shape_sdf.h"
#include "surface/field_rays.h"

BEGIN_KERNELS

const uint ofLiquid = ~0u;

struct CastRay {
  vec3 origin;
  vec3 direction;  ///< Unit.
  float reach;
  uint meetsSolids;
};
BUFFER(CastRays, CastRay)

struct CastHit {
  float distance;  ///< farAway for a miss.
  vec3 normal;
  uint solid;
};
BUFFER(CastHits, CastHit)

struct CastRaysArgs {
  Field field;
  Shapes solids;
  CastRays rays;
  CastHits hits;
  Bounds domain;
};

inline vec3 normalOfNearestWall(IN(Bounds) domain, vec3 point) {
  vec3 aside = point - centreOf(domain);
  vec3 gaps = abs(abs(aside) - 0.5f * (domain.high - domain.low));
  return vec3(lessThanEqual(gaps, vec3(leastOf(gaps)))) * sign(aside);
}

/// The field goes on into solids and past walls, where it is not liquid.
inline CastHit castAtLiquid(IN(CastRaysArgs) args, IN(CastRay) ray) {
  CastHit hit = {farAway, vec3(0.0f), ofLiquid};
  vec2 range = clipToBox(ray.origin, reciprocalDirection(ray.direction), args.domain.low, args.domain.high,
                         vec2(0.0f, farAway));
  if (range.x > range.y) return hit;
  bool isUnder = fieldAt(args.field, ray.origin + range.x * ray.direction) < 0.0f;
  bool isAtWall = isUnder && range.x > 0.0f;
  for (int crossing = 0; crossing < 16 && range.x <= ray.reach; ++crossing) {
    if (!isAtWall) {
      range.x = intersectField(args.field, ray.origin, ray.direction, range, isUnder).distance;
      isAtWall = range.x == farAway && isUnder;
      range.x = isAtWall ? range.y : range.x;
      isUnder = !isUnder;
    }
    if (range.x > ray.reach) break;
    vec3 point = ray.origin + range.x * ray.direction;
    if (nearestShape(args.solids, point).distance >= 0.0f) {
      hit.distance = range.x;
      hit.normal = directionOrUp(isAtWall ? normalOfNearestWall(args.domain, point)
                                          : smoothGradient(args.field, point));
      break;
    }
    isAtWall = false;
  }
  return hit;
}

inline void castRay(IN(CastRaysArgs) args, uint item) {
  CastRay ray = args.rays.at[item];
  CastHit hit = castAtLiquid(args, ray);
  if (ray.meetsSolids != 0u) {
    ShapeHit solid = intersectShapes(args.solids, ray.origin, ray.direction, min(ray.reach, hit.distance));
    CastHit nearer = {solid.distance, solid.normal, solid.index};
    if (solid.distance < farAway) hit = nearer;
  }
  args.hits.at[item] = hit;
}
KERNEL(castRay, CastRaysArgs, 2000)

END_KERNELS

#endif
