// Listing the marked rows, in the order of their tiles. An item is one layer of a tile along z. Rows are
// listed in pairs, which fill a cache line and a vector of 16.
#ifndef MENISCUS_GRID_ROW_SET_KERNELS_H
#define MENISCUS_GRID_ROW_SET_KERNELS_H
#include "grid/tile_kernels.h"

BEGIN_KERNELS

/// A row that is listed has this mark until it is marked anew, with 1.
const uint listedMark = 2u;

struct MarkedLayers {
  Uints slots;  ///< The tiles', in order.
  Uints tileCount;
  Uints marks;
  Uints starts;  ///< Of each layer's rows in the list.
};

inline uint firstRowOf(IN(MarkedLayers) layers, uint layer) {
  return rowOf(layers.slots.at[layer / 8u] * tileCells) + layer % 8u * 8u;
}

struct SiftRowsArgs {
  MarkedLayers layers;
  Uints fields;
  uint fieldSize;
  uint components;
};

/// Counts the rows that belong, and clears those that no longer do.
inline void siftRows(IN(SiftRowsArgs) args, uint layer) {
  uint firstRow = firstRowOf(args.layers, layer);
  uint staying = 0u;
  for (uint row = firstRow; row < firstRow + 8u; row += 2u) {
    uint marks = args.layers.marks.at[row] | args.layers.marks.at[row + 1u];
    staying += 2u * (marks & 1u);
    if (marks != listedMark) continue;

    args.layers.marks.at[row] = 0u;
    args.layers.marks.at[row + 1u] = 0u;
    for (uint component = 0u; component < args.components; ++component) {
      uint first = component * args.fieldSize + row * rowLength;
      clearWords(args.fields, first, 2u * rowLength);
    }
  }
  args.layers.starts.at[layer] = staying;
}
KERNEL(siftRows, SiftRowsArgs, 10)

struct ListRowsArgs {
  MarkedLayers layers;
  Uints rows;
  Uints count;
};

inline void listRows(IN(ListRowsArgs) args, uint layer) {
  if (layer == 0u) args.count.at[0] = args.layers.starts.at[8u * args.layers.tileCount.at[0]];
  uint place = args.layers.starts.at[layer];
  uint end = args.layers.starts.at[layer + 1u];
  for (uint row = firstRowOf(args.layers, layer); place < end; row += 2u) {
    if ((args.layers.marks.at[row] | args.layers.marks.at[row + 1u]) == 0u) continue;
    for (uint each = row; each < row + 2u; ++each) {
      args.layers.marks.at[each] = listedMark;
      args.rows.at[place++] = each;
    }
  }
}
KERNEL(listRows, ListRowsArgs, 10)

END_KERNELS

#endif
