// The particles in a box, as runs that are contiguous in memory: the cells of one line in one tile.
#ifndef MENISCUS_SURFACE_PARTICLE_RUNS_H
#define MENISCUS_SURFACE_PARTICLE_RUNS_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct Runs {
  ivec3 low;
  ivec3 high;
  ivec3 next;
  ParticleRange range;  ///< These two are set by `nextRun`.
  vec3 corner;          ///< Of their tile.
};

/// Covers every cell that the box touches.
inline Runs runsBetween(vec3 low, vec3 high) {
  Runs runs;
  runs.low = ivec3(floor(low));
  runs.high = ivec3(floor(high));
  runs.next = runs.low;
  return runs;
}

inline bool nextRun(IN(Bins) bins, INOUT(Runs) runs) {
  while (runs.next.z <= runs.high.z) {
    ivec3 cell = runs.next;
    runs.next.x = min(runs.high.x, ((cell.x + tileSide / 2) | 7) - tileSide / 2) + 1;
    uint cells = uint(runs.next.x - cell.x);
    if (runs.next.x > runs.high.x) {
      runs.next = cell.y < runs.high.y ? ivec3(runs.low.x, cell.y + 1, cell.z)
                                       : ivec3(runs.low.x, runs.low.y, cell.z + 1);
    }
    runs.range = particlesInBins(bins, binOf(bins, cellIndex(bins.grid, cell)), cells);
    runs.corner = vec3(cornerOfTile(tileOf(cell)));
    if (runs.range.begin < runs.range.end) return true;
  }
  return false;
}

END_KERNELS

#endif
