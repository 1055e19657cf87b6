// Listing the marked rows of a region. An item is one of its lines along x.
#ifndef MENISCUS_GRID_ROW_SET_KERNELS_H
#define MENISCUS_GRID_ROW_SET_KERNELS_H

#include "grid/grid.h"

BEGIN_KERNELS

/// A row that is listed has this mark until it is marked anew, with 1.
const uint listedMark = 2u;

struct MarkedLines {
  Grid grid;
  CellRegion region;  ///< Whole rows.
  Uints marks;
  Uints starts;  ///< Of each line's rows in the list.
};

inline uvec2 rowsOfLine(IN(MarkedLines) lines, uint line) {
  uint height = uint(lines.region.size.y);
  uint first = cellIndex(lines.grid, lines.region.low + ivec3(0, line % height, line / height));
  return uvec2(first, first + uint(lines.region.size.x)) / rowLength;
}

struct SiftRowsArgs {
  MarkedLines lines;
  Floats fields;
  uint components;
};

/// Counts the rows that belong, and clears those that no longer do.
inline void siftRows(IN(SiftRowsArgs) args, uint line) {
  uvec2 rows = rowsOfLine(args.lines, line);
  uint staying = 0u;
  for (uint row = rows.x; row < rows.y; ++row) {
    uint mark = args.lines.marks.at[row];
    staying += mark & 1u;
    if (mark != listedMark) continue;
    args.lines.marks.at[row] = 0u;
    for (uint component = 0u; component < args.components; ++component) {
      uint first = component * args.lines.grid.fieldSize + row * rowLength;
      for (uint cell = 0u; cell < rowLength; ++cell) args.fields.at[first + cell] = 0.0f;
    }
  }
  args.lines.starts.at[line] = staying;
}
KERNEL(siftRows, SiftRowsArgs, 10)

struct ListRowsArgs {
  MarkedLines lines;
  Uints rows;
  Uints count;
};

inline void listRows(IN(ListRowsArgs) args, uint line) {
  if (line == 0u)
    args.count.at[0] = args.lines.starts.at[args.lines.region.size.y * args.lines.region.size.z];
  uint place = args.lines.starts.at[line];
  uint end = args.lines.starts.at[line + 1u];
  if (place == end) return;
  for (uint row = rowsOfLine(args.lines, line).x; place < end; ++row) {
    if (args.lines.marks.at[row] == 0u) continue;
    args.lines.marks.at[row] = listedMark;
    args.rows.at[place++] = row;
  }
}
KERNEL(listRows, ListRowsArgs, 10)

struct MoveRowsArgs {
  Grid oldGrid;
  Grid newGrid;
  Uints oldRows;
  Floats oldFields;
  Floats newFields;
  Uints newMarks;
  uint components;
};

/// Here an item is a cell of the old rows.
inline void moveRows(IN(MoveRowsArgs) args, uint item) {
  uint from = cellOfItem(args.oldRows, item);
  ivec3 cell = cellAt(args.oldGrid, from);
  if (!isInBox(args.newGrid.size, cell - args.newGrid.low)) return;
  uint to = cellIndex(args.newGrid, cell);
  if (to % rowLength == 0u) args.newMarks.at[to / rowLength] = 1u;
  for (int component = 0; component < int(args.components); ++component)
    args.newFields.at[faceIndex(args.newGrid, component, to)] =
        args.oldFields.at[faceIndex(args.oldGrid, component, from)];
}
KERNEL(moveRows, MoveRowsArgs, 20)

END_KERNELS

#endif
