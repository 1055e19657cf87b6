// The CPU takes each pixel through the stages of camera_shading.h in turn, with its state in registers.
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H

#include "render/integrators/camera_shading.h"
#include "render/simd_ray_kernel.h"

BEGIN_RAY_CODE

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  Path path;
  PixelSample own;
  if (!startCameraPath(args, pixel, path, own)) return;
  Path waiting[mostWaiting];
  uint waitingCount = 0u;
  Branch branch{};
  ShadowTask shadow = emptyShadowTask();
  for (; own.segment < mostCameraSegments; ++own.segment) {
    Hit hit = nextHitWithin(args.sceneView, path.ray, reachOfRay(args.sceneView, path.ray));
    travel(args, hit, path, own);

    branch.hasRoom = waitingCount < mostWaiting;
    bool goesOn = meetSurface(args, hit, path, branch, shadow, own);
    if (shadow.sink != noShadowTask) traceShadows(args.sceneView, args.lighting.lamps, args.sinks, shadow);
    if (branch.waits) waiting[waitingCount++] = branch.path;
    if (goesOn) continue;
    if (waitingCount == 0u) return;
    path = waiting[--waitingCount];
  }
  countCutPath(args.ledger, pixel);
}
CPU_RAY_KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

END_RAY_CODE

#endif
