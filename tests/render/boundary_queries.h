// A kernel that reports what rays do at the next boundary.
#ifndef MENISCUS_TESTS_BOUNDARY_QUERIES_H
#define MENISCUS_TESTS_BOUNDARY_QUERIES_H

#include "render/materials/specular.h"

BEGIN_KERNELS

BUFFER(Forks, Fork)

struct MeetBoundaryArgs {
  Scenery scenery;
  Forks forks;
  vec3 origin;
  vec3 direction;
};

/// Leaves the fork as it is unless the boundary is clear.
inline void meetBoundary(IN(MeetBoundaryArgs) args, uint item) {
  Ray ray = {args.origin, args.direction, mediumAt(args.scenery, args.origin, ~0u)};
  Hit hit = nextHit(args.scenery, ray);
  if (!isClear(args.scenery, hit)) return;
  Contact contact = contactAt(args.scenery, ray, hit);
  args.forks.at[item] =
      forkAt(args.scenery.optics, ray, contact, mediumBeyond(args.scenery, ray, hit, contact), wholeBand);
}
RAY_KERNEL(meetBoundary, MeetBoundaryArgs, 500)

END_KERNELS

#endif
