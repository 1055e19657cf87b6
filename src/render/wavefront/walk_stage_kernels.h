#ifndef MENISCUS_RENDER_WAVEFRONT_WALK_STAGE_KERNELS_H
#define MENISCUS_RENDER_WAVEFRONT_WALK_STAGE_KERNELS_H

#include "render/integrators/random_walk.h"
#include "render/wavefront/wavefront.h"

BEGIN_KERNELS

BUFFER(RandomWalks, RandomWalk)

struct StartWalkWaveArgs {
  GatherIndirectArgs paths;
  Wavefront wave;
  RandomWalks states;
};

inline void startWalkWave(IN(StartWalkWaveArgs) args, uint slot) {
  RandomWalk walk;
  RayTask task;
  if (!startRandomWalk(args.paths, args.wave.firstItem + slot, walk, task)) return;
  args.states.at[slot] = walk;
  enqueue(args.wave, slot, task);
}
KERNEL(startWalkWave, StartWalkWaveArgs, 200)

struct TurnWalkWaveArgs {
  GatherIndirectArgs paths;
  Wavefront wave;
  RandomWalks states;
};

inline void turnWalkWave(IN(TurnWalkWaveArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  RayTask task = args.wave.tasks.at[slot];
  ShadowTask shadow = emptyShadowTask();
  if (turnWalk(args.paths, args.wave.hits.at[slot], args.states.at[slot], task, shadow))
    enqueue(args.wave, slot, task);
  enqueueShadow(args.wave, shadow);
}
KERNEL(turnWalkWave, TurnWalkWaveArgs, 200)

END_KERNELS

#endif
