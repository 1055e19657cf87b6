// Clearing and summing over the rows of a RowSet.
#if defined(MENISCUS_GRID_ROW_FIELD_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_ROW_FIELD_KERNELS_H
#undef MENISCUS_GRID_ROW_FIELD_KERNELS_H
#else
#define MENISCUS_GRID_ROW_FIELD_KERNELS_H
#endif

#include "grid/grid.h"
#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

struct ClearFieldsArgs {
  Grid grid;
  Uints rows;
  Floats fields;
  int components;
};

inline void clearFields(IN(ClearFieldsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  for (int component = 0; component < args.components; ++component)
    store(args.fields, faceIndex(args.grid, component, cell), FloatN(0.0f));
}
WIDE_LANE_KERNEL(clearFields, ClearFieldsArgs, 6)

struct SumByTileArgs {
  Uints layerStarts;
  Floats terms;  ///< For each cell of the listed rows.
  Floats sums;
};

/// Sums are made for each tile, and those are added exactly. So they come out the
/// same however the tiles were shared out. An item is one place in all the pairs of rows of a tile.
inline void sumByTile(IN(SumByTileArgs) args, uint item) {
  uint firstLayer = item / 16u * 8u;
  uint end = args.layerStarts.at[firstLayer + 8u];
  FloatN sum = 0.0f;
  for (uint row = args.layerStarts.at[firstLayer]; row < end; row += 2u)
    sum += load(args.terms, cellOfRow(row, item % 16u));
  store(args.sums, item, sum);
}
WIDE_LANE_KERNEL(sumByTile, SumByTileArgs, 30)

END_LANE_KERNELS

#endif
