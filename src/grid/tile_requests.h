// How a kernel asks for the tiles that it will need; see tile_finder.h.
#ifndef MENISCUS_GRID_TILE_REQUESTS_H
#define MENISCUS_GRID_TILE_REQUESTS_H

#include "grid/tile_map.h"
#include "kernel/flags.h"

BEGIN_KERNELS

struct TileRequests {
  TileMap known;
  Uints isWanted;  ///< By slot. Slot 0's counts the requests for other tiles.
  Ivec3s others;
  uint mostOthers;
  uint unused;
};

/// For a box of cells that is no wider than a tile.
inline void requestTiles(IN(TileRequests) requests, ivec3 low, ivec3 high) {
  ivec3 first = tileOf(low);
  ivec3 last = tileOf(high);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 tile = first + cornerOfCube(corner);
    if (any(greaterThan(tile, last))) continue;
    uint slot = slotOfTile(requests.known, tile);
    if (slot != 0u) {
      raiseFlag(requests.isWanted, slot);
    } else if (atomicRead(requests.isWanted.at[0]) <= requests.mostOthers) {
      uint place = atomicAdd(requests.isWanted.at[0], 1u);
      if (place < requests.mostOthers) requests.others.at[place] = tile;
    }
  }
}

END_KERNELS

#endif
