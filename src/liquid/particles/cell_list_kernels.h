// A GPU's schedule of the particles' sort, which asks nothing of the host.
//
// As a particle is located, it joins a linked list for its cell. One pass then counts the lists and numbers
// the tiles that hold particles, and another writes each list out in the order of the particles. So the
// result is that of the stable counting sort in particle_store.cpp, whatever order the threads came in.
#ifndef MENISCUS_LIQUID_PARTICLES_CELL_LIST_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_CELL_LIST_KERNELS_H

#include "kernel/group.h"
#include "liquid/particles/binning_kernels.h"

BEGIN_KERNELS

/// A link is 1 more than a particle's number, and 0 at the end.
struct Links {
  Uints heads;  ///< By cell. Zero between sorts.
  Uints next;   ///< By particle.
};

struct LocateAndLinkArgs {
  LocateParticlesArgs locate;
  Links links;
  uint first;  ///< The particle of item 0.
  uint unused;
};
GROUP_KERNEL(locateAndLink, LocateAndLinkArgs, 6)

struct SettleAndLinkArgs {
  SettleNewcomersArgs settle;
  Links links;
};
GROUP_KERNEL(settleAndLink, SettleAndLinkArgs, 12)

const uint startsPerTile = tileCells + 1u;

struct CountListsArgs {
  Links links;
  TileBins bins;       ///< Out; of the starts, only each tile's first.
  Uints startsInTile;  ///< Out, by slot.
  Uints slots;         ///< The tiles', in order.
  Uints totals;        ///< These two are scratch, by tile.
  Uints numbers;
  Uints arrivals;
  Uints census;  ///< Its words are moved to `report`, which leaves it zero.
  Uints report;
  uint tileCount;
  uint slotCount;  ///< That there is room for.
};
/// An item is a tile; with none there is one item. While there are newcomers, it finds no tile wet.
CHAIN_KERNEL(countLists, CountListsArgs, 10000)

struct OrderListsArgs {
  Links links;
  TileBins bins;
  Uints startsInTile;
  Uints order;
  Uints cells;  ///< Out: of the sorted particles.
};
/// An item is a cell of a wet tile. It empties the lists.
GROUP_KERNEL(orderLists, OrderListsArgs, 100)

END_KERNELS

#ifndef __cplusplus
#include "liquid/particles/cell_lists.comp"
#endif

#endif
