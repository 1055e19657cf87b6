// Upkeep of the arrays that lie on tiles. Zeros are not written again, since on a CPU a page that is only
// read takes no memory.
#ifndef MENISCUS_GRID_TILE_KERNELS_H
#define MENISCUS_GRID_TILE_KERNELS_H

#include "grid/tile_map.h"
#include "kernel/address_buffer.h"

BEGIN_KERNELS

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
  uint bits = 0u;
  for (uint word = 0u; word < words; ++word) bits |= stream.words.at[first + word];
  for (uint word = 0u; word < words && bits != 0u; ++word) stream.words.at[first + word] = 0u;
}
KERNEL(clearTiles, ClearTilesArgs, 60)

struct CopyWordsArgs {
  Uints source;
  Uints target;  ///< Zeroed.
};

inline void copyWords(IN(CopyWordsArgs) args, uint word) {
  if (args.source.at[word] != 0u) args.target.at[word] = args.source.at[word];
}
KERNEL(copyWords, CopyWordsArgs, 1)

END_KERNELS

#endif
