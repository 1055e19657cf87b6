// A GPU's schedule of P2G, which reads a particle 3 times, and not 108.
//
// A workgroup sums one component of one tile into a window in shared memory. Then each face adds up the
// windows that reach it. Nothing is atomic, and every sum has a fixed order. A window's axes are the
// component's own, and then the two across it.
//
// Windows need no tiles but the particles' own, so a GPU can fill them while the host chooses the others.
// That dispatch then also does the sort's gather, whose reads it shares.
#ifndef MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H
#define MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H

#include "kernel/group.h"
#include "liquid/particles/attribute_kernels.h"
#include "liquid/transfer/p2g_kernels.h"

BEGIN_KERNELS

const ivec3 windowSize = ivec3(tileSide + 3, tileSide + 2, tileSide + 2);
const uint windowFaces = uint((tileSide + 3) * (tileSide + 2) * (tileSide + 2));

BUFFER(WindowSums, vec2)

struct P2gIntoTilesArgs {
  P2gArgs transfer;
  WindowSums windows;  ///< Three for each tile that holds particles.
  Permutation
      gather;  ///< If it has streams, the particles are not sorted yet, and are read through the order.
};
GROUP_KERNEL(p2gIntoTiles, P2gIntoTilesArgs, 2000)

struct MergeP2gTilesArgs {
  P2gArgs transfer;
  WindowSums windows;
};

/// For a cell of the tile that lies `step` tiles before the window's.
inline vec2 sumInWindow(IN(MergeP2gTilesArgs) args, uint cell, ivec3 step, int axis) {
  uint number = binOf(args.transfer.bins, neighbourOf(args.transfer.grid, cell, tileSide * step)) / tileCells;
  if (number == 0u) return vec2(0.0f);

  ivec3 place = placeInTile(cell) - tileSide * step + 1;
  ivec3 axes = componentAxes(axis);
  return args.windows.at[(3u * (number - 1u) + uint(axis)) * windowFaces +
                         numberInBox(windowSize, ivec3(place[axes.x], place[axes.y], place[axes.z]))];
}

inline vec2 sumOfWindows(IN(MergeP2gTilesArgs) args, uint cell, int axis) {
  ivec3 place = placeInTile(cell);
  ivec3 low = (place - 1 - axisStep(axis)) >> 3;
  ivec3 high = (place + 1) >> 3;
  vec2 sum = vec2(0.0f);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) sum += sumInWindow(args, cell, ivec3(x, y, z), axis);
    }
  }
  return sum;
}

inline void mergeP2gTiles(IN(MergeP2gTilesArgs) args, uint item) {
  uint cell = cellOfItem(args.transfer.rows, item);
  for (int axis = 0; axis < 3; ++axis) storeSum(args.transfer, axis, cell, sumOfWindows(args, cell, axis));
}
KERNEL(mergeP2gTiles, MergeP2gTilesArgs, 30)

struct FinishP2gTilesArgs {
  MergeP2gTilesArgs merge;
  Floats openShare;
  Floats fraction;
  Floats velocity;
};

/// `mergeP2gTiles`, `measureFraction` and `normaliseP2g` in one, where nothing else reads the sums.
inline void finishP2gTiles(IN(FinishP2gTilesArgs) args, uint item) {
  IN(Grid) grid = args.merge.transfer.grid;
  uint cell = cellOfItem(args.merge.transfer.rows, item);
  float weight = 0.0f;
  for (int axis = 0; axis < 3; ++axis) {
    vec2 sum = sumOfWindows(args.merge, cell, axis);
    args.velocity.at[faceIndex(grid, axis, cell)] = meanVelocity(sum.x, sum.y);
    storeSum(args.merge.transfer, axis, cell, vec2(0.0f));
    weight += sum.y;
    weight += sumOfWindows(args.merge, neighbourOf(grid, cell, axisStep(axis)), axis).y;
  }
  args.fraction.at[cell] = fractionOf(weight, args.openShare.at[cell]);
}
KERNEL(finishP2gTiles, FinishP2gTilesArgs, 70)

END_KERNELS

#ifndef __cplusplus
#include "liquid/transfer/p2g_tiles.comp"
#endif

#endif
