// Upkeep of the arrays that lie on tiles. Zeros are not written again, since on a CPU a page that is only
// read takes no memory.
#ifndef MENISCUS_GRID_TILE_KERNELS_H
#define MENISCUS_GRID_TILE_KERNELS_H

#include "grid/grid.h"
#include "kernel/address_buffer.h"

BEGIN_KERNELS

inline void clearWords(Uints words, uint first, uint count) {
  uint bits = 0u;
  for (uint word = 0u; word < count; ++word) bits |= words.at[first + word];
  for (uint word = 0u; word < count && bits != 0u; ++word) words.at[first + word] = 0u;
}

/// One component of an array.
struct TileStream {
  Uints words;
  uint wordsPerTile;
  uint unused;
};
ADDRESS_BUFFER(TileStreams, TileStream)

/// A tile's words are shared out among this many items.
const uint itemsPerTileStream = 4u;

struct ClearTilesArgs {
  TileStreams streams;
  Uints slots;
  uint streamCount;
};

inline void clearTiles(IN(ClearTilesArgs) args, uint item) {
  uint number = item / itemsPerTileStream;
  TileStream stream = args.streams.at[number % args.streamCount];
  uint words = stream.wordsPerTile / itemsPerTileStream;
  uint first =
      (args.slots.at[number / args.streamCount] * itemsPerTileStream + item % itemsPerTileStream) * words;
  clearWords(stream.words, first, words);
}
KERNEL(clearTiles, ClearTilesArgs, 60)

struct LinkPairsArgs {
  Grid grid;
  Uints slots;
};

/// An item is a pair of rows.
inline void linkPairs(IN(LinkPairsArgs) args, uint item) {
  uint cell = args.slots.at[item / 32u] * tileCells + item % 32u * 16u;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side)
        args.grid.pairLinks.at[cell / 16u * linksPerPair + uint(2 * axis + side)] =
        neighbourOf(args.grid, cell, ivec3(tileSide, 2, 1) * acrossFace(axis, side));
  }
}
KERNEL(linkPairs, LinkPairsArgs, 5)

struct CopyWordsArgs {
  Uints source;
  Uints target;
};

inline void copyWords(IN(CopyWordsArgs) args, uint word) {
  if (args.source.at[word] != args.target.at[word]) args.target.at[word] = args.source.at[word];
}
KERNEL(copyWords, CopyWordsArgs, 1)

END_KERNELS

#endif
