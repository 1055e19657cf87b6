// Packing words into messages, and out of them.
#ifndef MENISCUS_GRID_EXCHANGE_KERNELS_H
#define MENISCUS_GRID_EXCHANGE_KERNELS_H

#ifdef __cplusplus
#include <cstring>
#endif

#include "grid/tile_kernels.h"

BEGIN_KERNELS

/// The words of an array that belong to each of some places. Word k of component c of place p is at
/// p × scale + c × componentStride + k × stride.
struct PlacedWords {
  Uints words;
  uint scale;
  uint size;
  uint stride;
  uint components;
  uint componentStride;
  uint unused;
};

/// Added to a cell as a place: it stands for its row, whose eight words lie together and are copied faster.
const uint isRow = 0x80000000u;

/// A message has a record for each place, of which these words may be a part.
struct Packing {
  PlacedWords array;
  Uints places;
  Uints records;
  uint recordWords;
  uint unused;
};

inline void copyRow(Uints source, uint from, Uints target, uint to) {
#ifdef __cplusplus
  std::memcpy(target.at + to, source.at + from, rowLength * sizeof(uint));
#else
  for (uint k = 0u; k < rowLength; ++k) target.at[to + k] = source.at[from + k];
#endif
}

struct PackWordsArgs {
  Packing packing;
  uint clears;
};

inline void packWords(IN(PackWordsArgs) args, uint item) {
  IN(PlacedWords) array = args.packing.array;
  uint next = item * args.packing.recordWords;
  uint place = args.packing.places.at[item];
  uint stride = place >= isRow ? 1u : array.stride;
  for (uint component = 0u; component < array.components; ++component) {
    uint word = place % isRow * array.scale + component * array.componentStride;
    if (place >= isRow && args.clears == 0u) {
      copyRow(array.words, word, args.packing.records, next);
      next += rowLength;
      continue;
    }
    for (uint k = 0u; k < array.size; ++k, word += stride) {
      uint value = array.words.at[word];
      args.packing.records.at[next++] = value;
      if (args.clears != 0u && value != 0u) array.words.at[word] = 0u;
    }
  }
}
KERNEL(packWords, PackWordsArgs, 15)

const uint replaceWords = 0u;
const uint addWords = 1u;
const uint maxWords = 2u;
const uint raiseWords = 3u;  ///< To 1, where the message has anything.

struct UnpackWordsArgs {
  Packing packing;
  uint operation;
};

/// What is there already is not written again, since on a CPU a page that is only read takes no memory.
inline void unpackWords(IN(UnpackWordsArgs) args, uint item) {
  IN(PlacedWords) array = args.packing.array;
  uint next = item * args.packing.recordWords;
  uint place = args.packing.places.at[item];
  uint stride = place >= isRow ? 1u : array.stride;
  for (uint component = 0u; component < array.components; ++component) {
    uint word = place % isRow * array.scale + component * array.componentStride;
    if (place >= isRow && args.operation == replaceWords) {
      uint bits = 0u;
      for (uint k = 0u; k < rowLength; ++k)
        bits |= args.packing.records.at[next + k] ^ array.words.at[word + k];
      if (bits != 0u) copyRow(args.packing.records, next, array.words, word);
      next += rowLength;
      continue;
    }
    for (uint k = 0u; k < array.size; ++k, word += stride) {
      uint value = args.packing.records.at[next++];
      if (args.operation == replaceWords) {
        if (array.words.at[word] != value) array.words.at[word] = value;
      } else if (value != 0u) {
        if (args.operation == addWords) atomicAdd(array.words.at[word], value);
        if (args.operation == maxWords) atomicMax(array.words.at[word], value);
        if (args.operation == raiseWords) atomicWrite(array.words.at[word], 1u);
      }
    }
  }
}
KERNEL(unpackWords, UnpackWordsArgs, 15)

struct ClearSlotsArgs {
  Uints slots;
  Uints fields;
  uint fieldSize;
  uint components;
  uint wordsPerTile;
  uint unused;
};

inline void clearSlots(IN(ClearSlotsArgs) args, uint item) {
  for (uint component = 0u; component < args.components; ++component) {
    clearWords(args.fields, component * args.fieldSize + args.slots.at[item] * args.wordsPerTile,
               args.wordsPerTile);
  }
}
KERNEL(clearSlots, ClearSlotsArgs, 200)

END_KERNELS

#endif
