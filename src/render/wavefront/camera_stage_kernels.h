#ifndef MENISCUS_RENDER_WAVEFRONT_CAMERA_STAGE_KERNELS_H
#define MENISCUS_RENDER_WAVEFRONT_CAMERA_STAGE_KERNELS_H

#include "render/integrators/camera_shading.h"
#include "render/wavefront/wavefront.h"

BEGIN_KERNELS

struct CameraState {
  Path path;
  PixelSample own;
  uint waitingCount;
  Path waiting[mostWaiting];
};
BUFFER(CameraStates, CameraState)

struct StartCameraWaveArgs {
  TraceCameraPathsArgs paths;
  Wavefront wave;
  CameraStates states;
};

inline void startCameraWave(IN(StartCameraWaveArgs) args, uint slot) {
  Path path;
  PixelSample own;
  if (!startCameraPath(args.paths, args.wave.firstItem + slot, path, own)) return;
  args.states.at[slot].path = path;
  args.states.at[slot].own = own;
  args.states.at[slot].waitingCount = 0u;
  enqueue(args.wave, slot, taskOfPath(args.paths.sceneView, path));
}
KERNEL(startCameraWave, StartCameraWaveArgs, 200)

struct TravelCameraWaveArgs {
  TraceCameraPathsArgs paths;
  Wavefront wave;
  CameraStates states;
};

inline void travelCameraWave(IN(TravelCameraWaveArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  travel(args.paths, args.wave.hits.at[slot], args.states.at[slot].path, args.states.at[slot].own);
}
KERNEL(travelCameraWave, TravelCameraWaveArgs, 200)

struct ShadeCameraWaveArgs {
  TraceCameraPathsArgs paths;
  Wavefront wave;
  CameraStates states;
};

inline void shadeCameraWave(IN(ShadeCameraWaveArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  Path path = args.states.at[slot].path;
  PixelSample own = args.states.at[slot].own;
  uint waitingCount = args.states.at[slot].waitingCount;
  Branch branch;
  ShadowTask shadow = emptyShadowTask();
  branch.hasRoom = waitingCount < mostWaiting;
  bool goesOn = meetSurface(args.paths, args.wave.hits.at[slot], path, branch, shadow, own);
  enqueueShadow(args.wave, shadow);
  if (branch.waits) args.states.at[slot].waiting[waitingCount++] = branch.path;
  if (!goesOn && waitingCount == 0u) return;
  if (!goesOn) path = args.states.at[slot].waiting[--waitingCount];
  if (++own.segment == mostCameraSegments) {
    countCutPath(args.paths.ledger, own.pixel);
    return;
  }
  args.states.at[slot].path = path;
  args.states.at[slot].own = own;
  args.states.at[slot].waitingCount = waitingCount;
  enqueue(args.wave, slot, taskOfPath(args.paths.sceneView, path));
}
KERNEL(shadeCameraWave, ShadeCameraWaveArgs, 200)

END_KERNELS

#endif
