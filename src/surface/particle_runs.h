// The particles in a box, as runs that are contiguous in memory: the cells of one line in one brick.
#ifndef MENISCUS_SURFACE_PARTICLE_RUNS_H
#define MENISCUS_SURFACE_PARTICLE_RUNS_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct Runs {
  ivec3 low;
  ivec3 high;
  ivec3 next;
  ParticleRange range;  ///< After `nextRun`.
};

/// Covers every cell that the box touches.
inline Runs runsBetween(IN(Bins) bins, vec3 low, vec3 high) {
  ivec3 last = bins.bricks * brickSide - 1;
  Runs runs;
  runs.low = clamp(ivec3(low), ivec3(0), last);
  runs.high = clamp(ivec3(high), ivec3(0), last);
  runs.next = runs.low;
  return runs;
}

inline bool nextRun(IN(Bins) bins, INOUT(Runs) runs) {
  while (runs.next.z <= runs.high.z) {
    ivec3 cell = runs.next;
    runs.next.x = min(runs.high.x, cell.x | 7) + 1;
    uint cells = uint(runs.next.x - cell.x);
    if (runs.next.x > runs.high.x) {
      runs.next = cell.y < runs.high.y ? ivec3(runs.low.x, cell.y + 1, cell.z)
                                       : ivec3(runs.low.x, runs.low.y, cell.z + 1);
    }
    uint brick = brickOf(bins.bricks, cell);
    uint slot = bins.brickSlots.at[brick];
    if (slot == bins.brickSlots.at[brick + 1u]) continue;
    uint bin = slot * brickCells + cellInBrick(cell);
    runs.range.begin = bins.starts.at[bin];
    runs.range.end = bins.starts.at[bin + cells];
    if (runs.range.begin < runs.range.end) return true;
  }
  return false;
}

END_KERNELS

#endif
