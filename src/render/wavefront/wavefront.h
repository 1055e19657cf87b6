// A GPU's schedule for paths (Laine, Karras and Aila 2013). Each stage is a kernel of its own, which fits in
// registers, and a path's state waits in memory between them. A round takes every path in the queue through
// one segment. A path writes only to its own pixel or with integer atomics, so the queue's order changes no
// result.
#ifndef MENISCUS_RENDER_WAVEFRONT_WAVEFRONT_H
#define MENISCUS_RENDER_WAVEFRONT_WAVEFRONT_H

#include "render/integrators/ray_task.h"
#include "render/integrators/shadow_task.h"

BEGIN_KERNELS

BUFFER(RayTasks, RayTask)
BUFFER(Hits, Hit)
BUFFER(ShadowTasks, ShadowTask)

/// A path keeps its slot, by which tasks, hits and states are indexed.
struct Wavefront {
  RayTasks tasks;
  Hits hits;
  ShadowTasks shadows;  ///< This round's, in any order.
  Uints queue;
  Uints nextQueue;
  Uints counts;  ///< Of the queue, the shadows and the next queue.
  uint firstItem;
  uint unused;
};

inline void enqueue(IN(Wavefront) wave, uint slot, IN(RayTask) task) {
  wave.tasks.at[slot] = task;
  wave.nextQueue.at[atomicAdd(wave.counts.at[2], 1u)] = slot;
}

inline void enqueueShadow(IN(Wavefront) wave, IN(ShadowTask) task) {
  if (task.sink != noShadowTask) wave.shadows.at[atomicAdd(wave.counts.at[1], 1u)] = task;
}

END_KERNELS

#endif
