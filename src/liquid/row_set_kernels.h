#ifndef MENISCUS_LIQUID_ROW_SET_KERNELS_H
#define MENISCUS_LIQUID_ROW_SET_KERNELS_H

#include "liquid/grid.h"

BEGIN_KERNELS

struct ClearLeavingRowsArgs {
  Uints rows;
  Uints marks;
  Floats fields;
  uint components;
  uint fieldSize;
};

inline void clearLeavingRows(IN(ClearLeavingRowsArgs) args, uint item) {
  uint row = args.rows.at[item];
  if (args.marks.at[row] != 0u) return;
  for (uint component = 0u; component < args.components; ++component) {
    uint first = component * args.fieldSize + row * rowLength;
    for (uint cell = 0u; cell < rowLength; ++cell) args.fields.at[first + cell] = 0.0f;
  }
}
KERNEL(clearLeavingRows, ClearLeavingRowsArgs, 1)

END_KERNELS

#endif
