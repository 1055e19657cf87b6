// A kernel that reports what rays do at the next boundary.
#ifndef MENISCUS_TESTS_BOUNDARY_QUERIES_H
#define MENISCUS_TESTS_BOUNDARY_QUERIES_H

#include "render/materials/specular.h"

BEGIN_KERNELS

BUFFER(Forks, FresnelSplit)

struct MeetBoundaryArgs {
  SceneView sceneView;
  Forks forks;
  vec3 origin;
  vec3 direction;
};

/// Leaves the fork as it is unless the boundary is clear.
inline void meetBoundary(IN(MeetBoundaryArgs) args, uint item) {
  Ray ray = {args.origin, args.direction, mediumAt(args.sceneView, args.origin, ~0u)};
  Hit hit = nextHit(args.sceneView, ray);
  if (!isClear(args.sceneView, hit)) return;
  Interaction interaction = interactionAt(args.sceneView, ray, hit);
  args.forks.at[item] = fresnelSplitAt(args.sceneView.optics, ray, interaction,
                                       mediumBeyond(args.sceneView, ray, hit, interaction), wholeBand);
}
RAY_KERNEL(meetBoundary, MeetBoundaryArgs, 500)

END_KERNELS

#endif
