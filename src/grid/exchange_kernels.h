// Packing words into messages, and out of them.
#ifndef MENISCUS_GRID_EXCHANGE_KERNELS_H
#define MENISCUS_GRID_EXCHANGE_KERNELS_H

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

/// A message has a record for each place, of which these words may be a part.
struct Packing {
  PlacedWords array;
  Uints places;
  Uints records;
  uint recordWords;
  uint unused;
};

struct PackWordsArgs {
  Packing packing;
  uint clears;
};

inline void packWords(IN(PackWordsArgs) args, uint item) {
  IN(PlacedWords) array = args.packing.array;
  uint next = item * args.packing.recordWords;
  for (uint component = 0u; component < array.components; ++component) {
    uint word = args.packing.places.at[item] * array.scale + component * array.componentStride;
    for (uint k = 0u; k < array.size; ++k, word += array.stride) {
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
  for (uint component = 0u; component < array.components; ++component) {
    uint word = args.packing.places.at[item] * array.scale + component * array.componentStride;
    for (uint k = 0u; k < array.size; ++k, word += array.stride) {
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
};

inline void clearSlots(IN(ClearSlotsArgs) args, uint item) {
  for (uint component = 0u; component < args.components; ++component) {
    clearWords(args.fields, component * args.fieldSize + args.slots.at[item] * tileCells, tileCells);
  }
}
KERNEL(clearSlots, ClearSlotsArgs, 200)

END_KERNELS

#endif
