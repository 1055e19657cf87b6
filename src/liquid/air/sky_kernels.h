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
  Floats skyline;  ///< For each column of each tile, the lowest y that sees the top.
  CellRegion domain;
  uint throughLiquid;
  uint unused;
};

struct FindSkylineArgs {
  Passage passage;
  Uints slots;  ///< The tiles', in order.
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

/// An item is a tile's column. The highest of a stack of tiles goes down it; above that is the atmosphere.
inline void findSkyline(IN(FindSkylineArgs) args, uint item) {
  IN(Passage) passage = args.passage;
  IN(Grid) grid = passage.grid;
  uint cell = cellOfColumn(args.slots, item, tileSide - 1);
  if (isStored(neighbourOf(grid, cell, axisStep(1)))) return;

  int lid = passage.domain.low.y + passage.domain.size.y - 1;
  int y = cellAt(grid, cell).y;
  FloatN skyline = float(y + 1);
  MaskN seesTop = skyline > float(y);
  for (; isStored(cell) && y >= passage.domain.low.y; --y, cell = neighbourOf(grid, cell, -axisStep(1))) {
    if (y > lid) continue;
    uint next = cell + numberInBox(ivec3(tileSide), axisStep(2));
    prefetchField(grid, passage.fraction, 1, next);
    FloatN fraction = load(passage.fraction, cell);
    if (y == lid) seesTop = isVentAt(passage, fraction);
    MaskN passes = !isLiquidAt(passage.throughLiquid != 0u ? FloatN(0.0f) : fraction);
    seesTop = seesTop && passes;
    skyline = where(seesTop, FloatN(float(y)), skyline);
    store(passage.skyline, columnOf(cell), skyline);
    MaskN isSheltered = passes && !seesTop;
    if (!inAllLanes(!isSheltered) && !inAllLanes(!(isSheltered && hasOpenFace(grid, passage.openArea, cell))))
      atomicWrite(args.marks.at[rowOf(cell)], 1u);
    if (inAllLanes(!seesTop)) continue;
    prefetchField(grid, passage.openArea, 1, faceIndex(grid, 1, next));
    seesTop = seesTop && loadSide(grid, passage.openArea, 1, cell, 0) > 0.0f;
  }
}
LANE_KERNEL(findSkyline, FindSkylineArgs, 30)

END_LANE_KERNELS

#endif
