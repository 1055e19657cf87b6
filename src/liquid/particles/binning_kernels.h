// Sorting particles by cell, and finding the grid rows that they reach.
#ifndef MENISCUS_LIQUID_PARTICLES_BINNING_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_BINNING_KERNELS_H

#include "kernel/flags.h"
#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct MarkBricksArgs {
  Particles particles;
  Uints marks;
  Uints keys;
  ivec3 bricks;
};

inline void markBricks(IN(MarkBricksArgs) args, uint particle) {
  // A removed particle goes to one more brick, which sorts last. The clamp keeps a broken state from
  // becoming a wild address before the solver reports it.
  vec3 position = positionOf(args.particles, particle);
  ivec3 cell = position.x == removedX ? ivec3(0, 0, args.bricks.z * brickSide)
                                      : clamp(ivec3(position), ivec3(0), args.bricks * brickSide - 1);
  uint brick = brickOf(args.bricks, cell);
  raiseFlag(args.marks, brick);
  args.keys.at[particle] = brick * brickCells + cellInBrick(cell);
}
SIMD_KERNEL(markBricks, MarkBricksArgs, 2)

struct SkipEmptyBricksArgs {
  Uints brickSlots;
  Uints keys;
};

inline void skipEmptyBricks(IN(SkipEmptyBricksArgs) args, uint particle) {
  uint key = args.keys.at[particle];
  args.keys.at[particle] = args.brickSlots.at[key / brickCells] * brickCells + key % brickCells;
}
KERNEL(skipEmptyBricks, SkipEmptyBricksArgs, 1)

struct MarkActiveRowsArgs {
  Grid grid;
  Bins bins;
  Uints occupiedBricks;
  Uints marks;
};

/// An item is one line of cells along x in an occupied brick.
inline void markActiveRows(IN(MarkActiveRowsArgs) args, uint line) {
  const int reach = 2;  // A particle gives weight to the faces of cells this far away.
  uint bin = line * uint(brickSide);
  uint begin = args.bins.starts.at[bin];
  uint end = args.bins.starts.at[bin + uint(brickSide)];
  if (begin == end) return;
  int first = 0;
  int last = brickSide - 1;
  while (args.bins.starts.at[bin + uint(first) + 1u] == begin) ++first;
  while (args.bins.starts.at[bin + uint(last)] == end) --last;

  ivec3 brick = cellOfBox(args.bins.bricks, args.occupiedBricks.at[bin / brickCells]);
  ivec3 start = brick * brickSide + cellOfBox(ivec3(brickSide), bin % brickCells);
  markRowsAround(args.grid, args.marks, cellIndex(args.grid, start + ivec3(first, 0, 0)),
                 cellIndex(args.grid, start + ivec3(last, 0, 0)), reach);
}
KERNEL(markActiveRows, MarkActiveRowsArgs, 15)

END_KERNELS

#endif
