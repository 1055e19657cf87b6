// Finding the grid rows that the sorted particles reach.
#ifndef MENISCUS_LIQUID_PARTICLES_ACTIVE_ROW_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_ACTIVE_ROW_KERNELS_H

#include "grid/bins.h"
#include "grid/row_group_kernels.h"

BEGIN_KERNELS

struct MarkActiveRowsArgs {
  Bins bins;
  Uints wetSlots;
  Uints marks;
};

/// An item is one layer along z of a tile that holds particles.
inline void markActiveRows(IN(MarkActiveRowsArgs) args, uint layer) {
  const uint reach = 2u;  // A particle gives weight to the faces of cells this far away.
  uint first = args.wetSlots.at[layer / 8u] * tileCells + layer % 8u * 64u;
  uvec3 rows = uvec3(0u);  // That reach the tile before along x, this one, and the next.
  for (uint y = 0u; y < 8u; ++y) {
    uint bin = binOf(args.bins, first) + rowLength * y;
    uint begin = args.bins.starts.at[bin];
    uint end = args.bins.starts.at[bin + rowLength];
    rows |= uvec3(args.bins.starts.at[bin + reach] > begin, end > begin,
                  args.bins.starts.at[bin + rowLength - reach] < end)
            << y;
  }
  for (int side = 0; side < 3; ++side)
    markRowsAround(args.bins.grid, args.marks, first, rows[side], side - 1, int(reach));
}
KERNEL(markActiveRows, MarkActiveRowsArgs, 100)

struct SelectActiveRowsArgs {
  MarkActiveRowsArgs mark;
  Uints wetTileCount;
  CommitRowsArgs commit;
};
CHAIN_KERNEL(selectActiveRows, SelectActiveRowsArgs, 50000)

END_KERNELS

#ifdef WIDE_GROUP
void selectActiveRows(SelectActiveRowsArgs args, uint only) {
  CHAIN_PASS(8u * args.wetTileCount.at[0], markActiveRows, args.mark);
  commitRows(args.commit, 0u);
}
#endif

#endif
