// The two stages that traverse the scene, for every kind of path.
#ifndef MENISCUS_RENDER_WAVEFRONT_TRACE_KERNELS_H
#define MENISCUS_RENDER_WAVEFRONT_TRACE_KERNELS_H

#include "render/wavefront/wavefront.h"

BEGIN_KERNELS

struct TraceQueueArgs {
  SceneView sceneView;
  Wavefront wave;
};

inline void traceQueue(IN(TraceQueueArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  RayTask task = args.wave.tasks.at[slot];
  args.wave.hits.at[slot] = traceTask(args.sceneView, task);
  if (task.scattering > 0.0f) args.wave.tasks.at[slot] = task;
}
RAY_KERNEL(traceQueue, TraceQueueArgs, 300)

struct TraceShadowQueueArgs {
  SceneView sceneView;
  Lamps lamps;
  LightSinks sinks;
  Wavefront wave;
};

inline void traceShadowQueue(IN(TraceShadowQueueArgs) args, uint place) {
  traceShadows(args.sceneView, args.lamps, args.sinks, args.wave.shadows.at[place]);
}
RAY_KERNEL(traceShadowQueue, TraceShadowQueueArgs, 300)

END_KERNELS

#endif
