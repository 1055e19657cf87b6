// A GPU's schedule of a RowSet's work, with a workgroup for each tile, or one for a whole small set.
#ifndef MENISCUS_GRID_ROW_GROUP_KERNELS_H
#define MENISCUS_GRID_ROW_GROUP_KERNELS_H

#include "grid/row_set_kernels.h"
#include "kernel/group.h"

BEGIN_KERNELS

struct CommitRowsArgs {
  SiftRowsArgs sift;
  ListRowsArgs list;
};
CHAIN_KERNEL(commitRows, CommitRowsArgs, 10000)

/// A RowSet, for a kernel that has an item for each tile. With no tiles there is one that has no rows.
struct RowsByTile {
  Uints slots;
  Uints layerStarts;
  uint tileCount;
  uint unused;
};

/// Its first item, and its end, among the cells of the list.
inline uvec2 itemsOfTile(IN(RowsByTile) rows, uint tile) {
  if (tile >= rows.tileCount) return uvec2(0u);
  return rowLength * uvec2(rows.layerStarts.at[8u * tile], rows.layerStarts.at[8u * tile + 8u]);
}

/// A sum that takes no dispatch of its own: the workgroup that finishes last adds up those of the tiles.
struct TileSum {
  RowsByTile rows;
  Floats ofTiles;
  Uints arrivals;  ///< Zero between dispatches.
  Floats result;
};

struct SumTilesArgs {
  TileSum sum;
  Floats terms;
};
WIDE_GROUP_KERNEL(sumTiles, SumTilesArgs, 500)

END_KERNELS

#ifdef WIDE_GROUP
#include "grid/row_groups.comp"
#endif

#endif
