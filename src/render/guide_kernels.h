#ifndef MENISCUS_RENDER_GUIDE_KERNELS_H
#define MENISCUS_RENDER_GUIDE_KERNELS_H

#include "film/guide.h"
#include "film/parcels.h"
#include "geometry/solid_motion.h"
#include "render/ray_twin.h"
#include "render/scenery.h"

BEGIN_KERNELS

struct TraceGuidesArgs {
  Scenery scenery;
  Parcels parcels;
  SolidMotions solids;
  Guides guides;
  Lens lens;
  vec2 placeInPixel;
  uint findsVelocity;
};

END_KERNELS
BEGIN_RAY_CODE

inline uint brickAround(IN(Field) liquid, vec3 point) {
  ivec3 cell = clamp(ivec3(point * nodesPerCell), ivec3(0), liquid.bricks * brickSide - 1);
  return brickOf(liquid.bricks, cell);
}

inline vec3 velocityOfHit(IN(TraceGuidesArgs) args, IN(Hit) hit, vec3 point) {
  if (hit.what == solidSide) return velocityAt(args.solids.at[hit.solid], point);
  if (hit.what != liquidSurface && hit.what != liquidSide) return vec3(0.0f);
  // The particles lie a little below their surface.
  return parcelVelocityAt(args.parcels, point - 0.25f * hit.normal);
}

inline void traceGuides(IN(TraceGuidesArgs) args, uint pixel) {
  vec3 eye = args.lens.position;
  vec3 sight = sightThrough(args.lens, vec2(placeOfPixel(args.lens.size, pixel)) + args.placeInPixel);
  Ray ray = {eye, sight, mediumAt(args.scenery, eye, ~0u)};
  Hit hit = nextHit(args.scenery, ray);
  Guide guide = {eye + skyDistance * sight, skyDistance, vec3(0.0f), noBrick, vec3(0.0f), 0.0f};
  if (hit.what != nothing && hit.distance < skyDistance) {
    Contact contact = contactAt(args.scenery, ray, hit);
    guide.point = contact.point;
    guide.distance = hit.distance;
    guide.normal = contact.shadingNormal;
    guide.facing = -dot(guide.normal, sight);
    if (hit.what == liquidSurface || hit.what == liquidSide)
      guide.brick = brickAround(args.scenery.liquid, contact.point);
    if (args.findsVelocity != 0u) guide.velocity = velocityOfHit(args, hit, contact.point);
  }
  args.guides.at[pixel] = guide;
}
RAY_TWINNED_KERNEL(traceGuides, TraceGuidesArgs, 300)

END_RAY_CODE

#endif
