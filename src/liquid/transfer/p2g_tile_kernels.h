// A GPU's schedule of P2G, which reads a particle 3 times, and not 108.
//
// A workgroup sums one component of one brick into a tile in shared memory. Then each face adds up the
// tiles that reach it. Nothing is atomic, and every sum has a fixed order. A tile's axes are the component's
// own, and then the two across it.
#ifndef MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H
#define MENISCUS_LIQUID_TRANSFER_P2G_TILE_KERNELS_H

#include "kernel/group.h"
#include "liquid/transfer/p2g_kernels.h"

BEGIN_KERNELS

const ivec3 tileSize = ivec3(brickSide + 3, brickSide + 2, brickSide + 2);
const uint tileFaces = uint((brickSide + 3) * (brickSide + 2) * (brickSide + 2));

BUFFER(TileSums, vec2)

struct P2gIntoTilesArgs {
  P2gArgs transfer;
  TileSums tiles;  ///< Three for each occupied brick.
};
GROUP_KERNEL(p2gIntoTiles, P2gIntoTilesArgs, 2000)

struct MergeP2gTilesArgs {
  P2gArgs transfer;
  TileSums tiles;
};

inline vec2 sumInTileOf(IN(MergeP2gTilesArgs) args, ivec3 brick, ivec3 cell, int axis) {
  uint number = numberInBox(args.transfer.bins.bricks, brick);
  uint slot = args.transfer.bins.brickSlots.at[number];
  if (slot == args.transfer.bins.brickSlots.at[number + 1u]) return vec2(0.0f);
  ivec3 place = cell - brick * brickSide + 1;
  ivec3 axes = componentAxes(axis);
  return args.tiles.at[(3u * slot + uint(axis)) * tileFaces +
                       numberInBox(tileSize, ivec3(place[axes.x], place[axes.y], place[axes.z]))];
}

inline void mergeP2gTiles(IN(MergeP2gTilesArgs) args, uint item) {
  uint index = cellOfItem(args.transfer.rows, item);
  ivec3 cell = cellAt(args.transfer.grid, index);
  ivec3 high = min((cell + 1) >> 3, args.transfer.bins.bricks - 1);
  for (int axis = 0; axis < 3; ++axis) {
    ivec3 low = cell - 1;
    low[axis] -= 1;
    low = max(low, 0) >> 3;
    vec2 sum = vec2(0.0f);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) sum += sumInTileOf(args, ivec3(x, y, z), cell, axis);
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
