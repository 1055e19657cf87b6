// Finds the few cells that release_kernels.h need look at.
#if defined(MENISCUS_LIQUID_AIR_WALL_CELL_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_AIR_WALL_CELL_KERNELS_H
#undef MENISCUS_LIQUID_AIR_WALL_CELL_KERNELS_H
#else
#define MENISCUS_LIQUID_AIR_WALL_CELL_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/level_set/free_surface.h"

BEGIN_LANE_KERNELS

struct FlagWallCellsArgs {
  Grid grid;
  Uints rows;
  Floats openArea;
  Floats unreleased;
  Floats pressure;  ///< The last step's.
  Floats flags;
  Floats fraction;  ///< Out: a copy of `unreleased`.
  uint releases;
  uint unused;
};

/// Most cells at a wall press on it, with no air beside them at a higher pressure.
inline void flagWallCells(IN(FlagWallCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  FloatN fraction = load(args.unreleased, cell);
  store(args.fraction, cell, fraction);
  if (!inAllLanes(load(args.flags, cell) == 0.0f)) store(args.flags, cell, FloatN(0.0f));
  MaskN isFlagged = fraction > 0.1f;
  if (args.releases == 0u || inAllLanes(!isFlagged)) return;
  FloatN open = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) open +=
      loadSide(args.grid, args.openArea, axis, cell, 0) + loadSide(args.grid, args.openArea, axis, cell, 1);
  isFlagged = isFlagged && open > 0.0f && open < 6.0f;
  if (inAllLanes(!isFlagged)) return;
  FloatN ofAir = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      MaskN isAir = !isLiquidAt(loadCell(args.grid, args.unreleased, cell, acrossFace(axis, side)));
      ofAir = max(ofAir, where(isAir, loadCell(args.grid, args.pressure, cell, acrossFace(axis, side)),
                               FloatN(0.0f)));
    }
  }
  isFlagged = isFlagged && ofAir >= load(args.pressure, cell);
  if (!inAllLanes(!isFlagged)) store(args.flags, cell, where(isFlagged, FloatN(1.0f), FloatN(0.0f)));
}
WIDE_LANE_KERNEL(flagWallCells, FlagWallCellsArgs, 4)

END_LANE_KERNELS

#endif
