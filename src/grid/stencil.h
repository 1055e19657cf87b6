// Stencil accessors for lane kernels. The lanes are consecutive cells of a row, from `cell`.
#if defined(MENISCUS_GRID_STENCIL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_STENCIL_H
#undef MENISCUS_GRID_STENCIL_H
#else
#define MENISCUS_GRID_STENCIL_H
#endif

#include "grid/grid.h"
#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

/// From the low face, along `axis`, of the cell at `offset`. A field with more components is read alike.
inline FloatN loadFace(IN(Grid) grid, Floats field, int axis, uint cell, ivec3 offset) {
#ifdef MENISCUS_SIMD
  // The last lanes may lie in the next tile.
  cell &= ~(laneCount - 1);
  const float* component = field.at + faceIndex(grid, axis, 0);
  const uint lanesInTile = rowLength - (cell + offset.x) % rowLength;
  const FloatN first = load(component + neighbourOf(grid, cell, offset));
  if (lanesInTile >= laneCount) return first;
  const uint next = neighbourOf(grid, cell, offset + ivec3(lanesInTile, 0, 0));
  return where(laneNumber() < float(lanesInTile), first, load(component + next - lanesInTile));
#else
  return faceValue(grid, field, axis, cell, offset);
#endif
}

inline FloatN loadCell(IN(Grid) grid, Floats field, uint cell, ivec3 offset) {
  return loadFace(grid, field, 0, cell, offset);
}

/// From the cell's own low face (side 0) or high face (side 1).
inline FloatN loadSide(IN(Grid) grid, Floats field, int axis, uint cell, int side) {
  return loadFace(grid, field, axis, cell, side * axisStep(axis));
}

END_LANE_KERNELS

#endif
