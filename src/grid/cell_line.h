// For scalar kernels that read a wide stencil: a line of five cells along x, which lies in at most two tiles.
#ifndef MENISCUS_GRID_CELL_LINE_H
#define MENISCUS_GRID_CELL_LINE_H

#include "grid/grid.h"

BEGIN_KERNELS

struct CellLine {
  uint first;
  uint last;
};

/// Its middle is `y` and `z` away from the cell.
inline CellLine lineBeside(IN(Grid) grid, uint cell, int y, int z) {
  CellLine line = {neighbourOf(grid, cell, ivec3(-2, y, z)), neighbourOf(grid, cell, ivec3(2, y, z))};
  return line;
}

/// `x` is from −2 to 2.
inline uint cellInLine(CellLine line, int x) {
  return line.first % rowLength + uint(x + 2) < rowLength ? line.first + uint(x + 2)
                                                          : line.last - uint(2 - x);
}

END_KERNELS

#endif
