// Between a grid and `coarserGrid` of it, each of whose cells is the parent of 2×2×2 children.
#if defined(MENISCUS_GRID_COARSENING_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_COARSENING_H
#undef MENISCUS_GRID_COARSENING_H
#else
#define MENISCUS_GRID_COARSENING_H
#endif

#include "grid/stencil.h"

BEGIN_LANE_KERNELS

inline uint parentOf(IN(Grid) fine, IN(Grid) coarse, uint cell) {
  return cellIndex(coarse, (cellAt(fine, cell) - fine.low) >> 1);
}

struct Children {
  uint first;
  MaskN exist;  ///< A coarse row can run past the end of the fine grid.
};

inline Children childrenOf(IN(Grid) fine, IN(Grid) coarse, uint cell) {
  ivec3 parent = cellAt(coarse, cell);
  Children children;
  children.first = cellIndex(fine, min(2 * parent, fine.size - 2) + fine.low);
  children.exist =
      laneNumber() < float(all(lessThan(2 * parent, fine.size)) ? fine.size.x / 2 - parent.x : 0);
  return children;
}

/// Sums the children; with an axis, only the four on its low side.
inline FloatN sumOfChildren(IN(Grid) fine, IN(Children) children, Floats field, int axis) {
  uint first = axis < 0 ? children.first : faceIndex(fine, axis, children.first);
  FloatN sum = 0.0f;
  UNROLL for (uint z = 0u; z < 2u; ++z) {
    UNROLL for (uint y = 0u; y < 2u; ++y) {
      if ((axis == 1 && y == 1u) || (axis == 2 && z == 1u)) continue;
      uint pair = first + y * fine.cellStride.y + z * fine.cellStride.z;
      sum += loadFirstOfPair(field, pair);
      if (axis != 0) sum += loadSecondOfPair(field, pair);
    }
  }
  return where(children.exist, sum, FloatN(0.0f));
}

/// Each lane gets the value of its cell's parent.
inline FloatN loadParent(IN(Grid) fine, IN(Grid) coarse, Floats coarseField, uint cell) {
  return loadEachTwice(coarseField, parentOf(fine, coarse, cell));
}

END_LANE_KERNELS

#endif
