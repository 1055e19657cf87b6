// Chooses the bricks to cut again: those that a solid has moved in, and only once liquid is near or they may
// hold air in. Each is cut once, however many solids share it.
#ifndef MENISCUS_LIQUID_BOUNDARY_RECUT_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_RECUT_KERNELS_H

#include "grid/bins.h"
#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

struct MarkChangedBricksArgs {
  CutBricks bricks;
  CellRegions regions;
};

inline void markChangedBricks(IN(MarkChangedBricksArgs) args, uint item) {
  CellRegion region = args.regions.at[item];
  ivec3 first = cutBrickOf(args.bricks, region.low);
  ivec3 size = cutBrickOf(args.bricks, region.low + region.size - 1) - first + 1;
  for (uint brick = 0u; brick < uint(size.x * size.y * size.z); ++brick)
    atomicMax(args.bricks.states.at[numberInBox(args.bricks.size, first + cellOfBox(size, brick))],
              changedBrick);
}
KERNEL(markChangedBricks, MarkChangedBricksArgs, 100)

/// Every cell that the liquid's kernels read is then well inside such bricks.
inline bool isNearLiquid(IN(Bins) bins, ivec3 cutBrick) {
  for (uint neighbour = 0u; neighbour < 27u; ++neighbour) {
    ivec3 brick = cutBrick - 2 + cellOfBox(ivec3(3), neighbour);
    if (!isInBox(bins.bricks, brick)) continue;
    uint number = numberInBox(bins.bricks, brick);
    if (bins.brickSlots.at[number] != bins.brickSlots.at[number + 1u]) return true;
  }
  return false;
}

struct ChooseBricksToCutArgs {
  CutBricks bricks;
  Bins bins;
  Uints marks;           ///< Zeroed.
  CellRegion enclosing;  ///< Where air is labelled.
};

inline void chooseBricksToCut(IN(ChooseBricksToCutArgs) args, uint item) {
  uint state = args.bricks.states.at[item];
  ivec3 brick = cellOfBox(args.bricks.size, item);
  if (state == currentBrick) return;
  bool isWet =
      isNearLiquid(args.bins, brick) ||
      (args.enclosing.size.x > 0 &&
       all(greaterThanEqual(brick, cutBrickOf(args.bricks, args.enclosing.low - 2))) &&
       all(greaterThanEqual(cutBrickOf(args.bricks, args.enclosing.low + args.enclosing.size + 1), brick)));
  args.bricks.states.at[item] = isWet ? currentBrick : waitingBrick;
  if (isWet) atomicWrite(args.marks.at[item], 1u);
  // While it waited, the cells at its neighbours' edges were cut against its old ones.
  for (uint neighbour = 0u; neighbour < 27u && isWet && state == waitingBrick; ++neighbour) {
    ivec3 other = brick - 1 + cellOfBox(ivec3(3), neighbour);
    if (isInBox(args.bricks.size, other))
      atomicWrite(args.marks.at[numberInBox(args.bricks.size, other)], 1u);
  }
}
KERNEL(chooseBricksToCut, ChooseBricksToCutArgs, 10)

END_KERNELS

#endif
