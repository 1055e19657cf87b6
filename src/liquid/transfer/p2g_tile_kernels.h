// A GPU's schedule of P2G, which reads a particle 3 times, and not 108.
//
// A workgroup sums one component of one tile into a window in shared memory. Then each face adds up the
// windows that reach it. Nothing is atomic, and every sum has a fixed order. A window's axes are the
// component's own, and then the two across it.
#ifndef MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H
#define MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H

#include "kernel/group.h"
#include "liquid/transfer/p2g_kernels.h"

BEGIN_KERNELS

const ivec3 windowSize = ivec3(tileSide + 3, tileSide + 2, tileSide + 2);
const uint windowFaces = uint((tileSide + 3) * (tileSide + 2) * (tileSide + 2));

BUFFER(WindowSums, vec2)

struct P2gIntoTilesArgs {
  P2gArgs transfer;
  WindowSums windows;  ///< Three for each tile that holds particles.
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

inline void mergeP2gTiles(IN(MergeP2gTilesArgs) args, uint item) {
  uint index = cellOfItem(args.transfer.rows, item);
  ivec3 cell = placeInTile(index);
  ivec3 high = (cell + 1) >> 3;
  for (int axis = 0; axis < 3; ++axis) {
    ivec3 low = cell - 1;
    low[axis] -= 1;
    low = low >> 3;
    vec2 sum = vec2(0.0f);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) sum += sumInWindow(args, index, ivec3(x, y, z), axis);
      }
    }
    storeSum(args.transfer, axis, index, sum);
  }
}
KERNEL(mergeP2gTiles, MergeP2gTilesArgs, 30)

END_KERNELS

#ifndef __cplusplus
#include "liquid/transfer/p2g_tiles.comp"
#endif

#endif
