// A kernel that reports what rays do at the next boundary.
#ifndef MENISCUS_TESTS_BOUNDARY_QUERIES_H
#define MENISCUS_TESTS_BOUNDARY_QUERIES_H

#include "render/scenery.h"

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
  if (isClear(args.scenery, hit)) args.forks.at[item] = forkAt(args.scenery, ray, hit);
}
RAY_KERNEL(meetBoundary, MeetBoundaryArgs, 500)

END_KERNELS

#endif
