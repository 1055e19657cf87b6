// Between a grid and the next coarser, each of whose cells is the parent of 2×2×2 children.
#if defined(MENISCUS_GRID_COARSENING_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_COARSENING_H
#undef MENISCUS_GRID_COARSENING_H
#else
#define MENISCUS_GRID_COARSENING_H
#endif

#include "grid/stencil.h"

BEGIN_LANE_KERNELS

inline uint parentOf(IN(Grid) fine, uint cell) {
  return fine.links.at[cell / tileCells * linksPerTile + parentLink] +
         numberInBox(ivec3(tileSide), placeInTile(cell) >> 1);
}

inline uint firstChildOf(IN(Grid) coarse, uint cell) {
  return coarse.links.at[cell / tileCells * linksPerTile + firstChildLink + octantOf(cell)] +
         numberInBox(ivec3(tileSide), 2 * (placeInTile(cell) & 3));
}

/// Along x the lanes have twice as many children, which may lie in two tiles.
struct Children {
  uint first;
  uint second;
};

inline Children childrenOf(IN(Grid) coarse, uint cell) {
  Children children = {firstChildOf(coarse, cell),
                       firstChildOf(coarse, cell + laneCount / 2u) + laneCount % 2u};
  return children;
}

/// Sums the children; with an axis, only the four on its low side.
inline FloatN sumOfChildren(IN(Grid) fine, IN(Children) children, Floats field, int axis) {
  FloatN first = 0.0f;
  FloatN second = 0.0f;
  UNROLL for (int line = 0; line < 4; ++line) {
    if ((axis == 1 && line % 2 == 1) || (axis == 2 && line / 2 == 1)) continue;
    uint start = faceIndex(fine, max(axis, 0), numberInBox(ivec3(tileSide), cornerOfCube(2 * line)));
    first += load(field, start + children.first);
    second += load(field, start + children.second);
  }
  return axis == 0 ? evenLanes(first, second) : evenLanes(first, second) + oddLanes(first, second);
}

/// Each lane gets the value of its cell's parent.
inline FloatN loadParent(IN(Grid) fine, Floats coarseField, uint cell) {
  return loadEachTwice(coarseField, parentOf(fine, cell));
}

END_LANE_KERNELS

#endif
