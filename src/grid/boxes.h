// Boxes of cells, or of tiles.
#ifndef MENISCUS_GRID_BOXES_H
#define MENISCUS_GRID_BOXES_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct CellRegion {
  ivec3 low;
  ivec3 size;
};

inline uint volumeOf(ivec3 size) { return uint(size.x * size.y * size.z); }

/// The cell of a box of `size` cells that comes `number`-th, x fastest.
inline ivec3 cellOfBox(ivec3 size, uint number) {
  uvec3 sides = uvec3(size);
  return ivec3(number % sides.x, number / sides.x % sides.y, number / (sides.x * sides.y));
}

inline uint numberInBox(ivec3 size, ivec3 cell) { return uint(cell.x + size.x * (cell.y + size.y * cell.z)); }

inline bool isInBox(ivec3 size, ivec3 cell) {
  return all(greaterThanEqual(cell, ivec3(0))) && all(lessThan(cell, size));
}

inline bool isInRegion(IN(CellRegion) region, ivec3 cell) { return isInBox(region.size, cell - region.low); }

inline ivec3 clampToRegion(IN(CellRegion) region, ivec3 cell) {
  return clamp(cell, region.low, region.low + region.size - 1);
}

/// The cells that a box of space touches.
inline CellRegion cellsBetween(vec3 low, vec3 high) {
  CellRegion region = {ivec3(floor(low)), max(ivec3(ceil(high)) - ivec3(floor(low)), 0)};
  return region;
}

inline ivec3 cornerOfCube(int corner) { return ivec3(corner & 1, (corner >> 1) & 1, corner >> 2); }

END_KERNELS

#endif
