// Passes that prepare for photons.
#ifndef MENISCUS_RENDER_CAUSTICS_CAUSTIC_UPKEEP_KERNELS_H
#define MENISCUS_RENDER_CAUSTICS_CAUSTIC_UPKEEP_KERNELS_H

#include "render/caustics/caustic_map.h"
#include "render/integrators/power_ledger.h"
#include "surface/field.h"

BEGIN_KERNELS

struct FadeCausticsArgs {
  CausticMap map;
  vec2 kept;  ///< By history.
};

/// An item is a row of a tile.
inline void fadeCaustics(IN(FadeCausticsArgs) args, uint row) {
  const uint rowWords = tileWords / 8u;
  uint key = args.map.keys.at[row / 8u];
  if (key == 0u) return;
  float kept = args.kept[int(key & 1u)];
  for (uint word = row * rowWords; word < (row + 1u) * rowWords; ++word)
    args.map.tiles.at[word] = uint(int(kept * float(int(args.map.tiles.at[word]))));
}
KERNEL(fadeCaustics, FadeCausticsArgs, 10)

struct BoundLiquidArgs {
  Field liquid;
  PowerLedger ledger;
};

inline void boundLiquid(IN(BoundLiquidArgs) args, uint brick) {
  bool isPlain = args.liquid.slots.at[brick] == args.liquid.slots.at[brick + 1u];
  bool isSoaked = isPlain ? args.liquid.isFull.at[brick] != 0u
                          : args.liquid.nodes.at[args.liquid.slots.at[brick] * brickNodes] < 0.0f;
  if (args.liquid.crossed.at[brick] == 0u && !isSoaked) return;
  ivec3 place = placeOfBrick(args.liquid, brick);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    atomicMax(args.ledger.at[pageOf(brick)].wetFromFar[axis], uint(args.liquid.high[axis] - place[axis]));
    atomicMax(args.ledger.at[pageOf(brick)].wetFromNear[axis], uint(place[axis] + 1 - args.liquid.low[axis]));
  }
}
KERNEL(boundLiquid, BoundLiquidArgs, 5)

END_KERNELS

#endif
