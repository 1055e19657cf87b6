// The first pass of labelling.h: a cell with a free vertical path to the top is open, and needs no label.
#if defined(MENISCUS_LIQUID_AIR_SKY_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_AIR_SKY_KERNELS_H
#undef MENISCUS_LIQUID_AIR_SKY_KERNELS_H
#else
#define MENISCUS_LIQUID_AIR_SKY_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/level_set/free_surface.h"

BEGIN_LANE_KERNELS

/// Which cells are joined.
struct Passage {
  Grid grid;
  Floats openArea;
  Floats fraction;
  Floats skyline;  ///< For each column of `columns`, the lowest y that sees the top.
  CellRegion region;
  CellRegion columns;  ///< The same in whole rows.
  uint throughLiquid;
  uint unused;
};

struct FindSkylineArgs {
  Passage passage;
  Uints marks;  ///< Of the rows with a sheltered cell.
};

/// Whether a cell under a lid lets the atmosphere in. A room that is all but full has bubbles there, which do
/// not.
inline MaskN isVentAt(IN(Passage) passage, FloatN fraction) {
  return passage.throughLiquid != 0u ? fraction < 0.1f : !isLiquidAt(fraction);
}

inline MaskN hasOpenFace(IN(Grid) grid, Floats openArea, uint cell) {
  FloatN area = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) area +=
      loadSide(grid, openArea, axis, cell, 0) + loadSide(grid, openArea, axis, cell, 1);
  return area > 0.0f;
}

inline void findSkyline(IN(FindSkylineArgs) args, uint item) {
  IN(Passage) passage = args.passage;
  IN(Grid) grid = passage.grid;
  int top = passage.region.low.y + passage.region.size.y - 1;
  ivec3 first = passage.columns.low + cellOfBox(ivec3(passage.columns.size.x, 1, 1), item);
  uint cell = cellIndex(grid, ivec3(first.x, top, first.z));
  FloatN along = float(first.x - passage.region.low.x) + laneNumber();
  MaskN isInside = along >= 0.0f && along < float(passage.region.size.x);
  MaskN seesTop = isVentAt(passage, load(passage.fraction, cell));
  FloatN skyline = float(top + 1);
  for (int y = top; y >= passage.region.low.y; --y, cell = neighbourOf(grid, cell, -axisStep(1))) {
    MaskN passes = isInside;
    if (passage.throughLiquid == 0u) passes = passes && !isLiquidAt(load(passage.fraction, cell));
    seesTop = seesTop && passes;
    skyline = where(seesTop, FloatN(float(y)), skyline);
    MaskN isSheltered = passes && !seesTop;
    if (!inAllLanes(!isSheltered) && !inAllLanes(!(isSheltered && hasOpenFace(grid, passage.openArea, cell))))
      atomicWrite(args.marks.at[rowOf(cell)], 1u);
    seesTop = seesTop && loadSide(grid, passage.openArea, 1, cell, 0) > 0.0f;
  }
  store(passage.skyline, item, skyline);
}
LANE_KERNEL(findSkyline, FindSkylineArgs, 30)

END_LANE_KERNELS

#endif
