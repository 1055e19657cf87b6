// The CPU takes each pixel through the stages of random_walk.h in turn.
#ifndef MENISCUS_RENDER_INTEGRATORS_INDIRECT_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_INDIRECT_KERNELS_H

#include "render/integrators/random_walk.h"
#include "render/simd_ray_kernel.h"

BEGIN_RAY_CODE

inline void gatherIndirect(IN(GatherIndirectArgs) args, uint pixel) {
  RandomWalk walk;
  RayTask task;
  ShadowTask shadow = emptyShadowTask();
  for (bool goesOn = startRandomWalk(args, pixel, walk, task); goesOn;) {
    Hit hit = traceTask(args.sceneView, task);
    goesOn = turnWalk(args, hit, walk, task, shadow);
    if (shadow.sink != noShadowTask) traceShadows(args.sceneView, args.lighting.lamps, args.sinks, shadow);
  }
}
CPU_RAY_KERNEL(gatherIndirect, GatherIndirectArgs, 1000)

END_RAY_CODE

#endif
