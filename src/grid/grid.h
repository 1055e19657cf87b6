// The indexer of the staggered (MAC) grid, and of the pressure solver's coarser grids.
//
// Lengths are in cells and cell (0, 0, 0) starts at the domain's origin. A face is stored with the cell
// above it along its axis. A field is dense and padded, but kernels visit only listed rows: eight cells
// along x whose first index is a multiple of eight. Outside the listed rows a field holds zeros.
#ifndef MENISCUS_GRID_GRID_H
#define MENISCUS_GRID_GRID_H

#include "kernel/dialect.h"

BEGIN_KERNELS

const uint rowLength = 8u;
const float particlesPerCell = 8.0f;
/// The liquid fraction is density over the open share, or over this deep in a solid.
const float leastOpenShare = 0.02f;

struct Grid {
  ivec3 low;       ///< The first cell that is stored.
  ivec3 size;      ///< Cells stored along each axis.
  uvec3 stride;    ///< From a cell's index to its neighbour's.
  uint first;      ///< The index of `low`; the margin before it keeps every stencil in bounds.
  uint fieldSize;  ///< From one component of a field to the next.
  uint unused;
};

/// A box of cells.
struct CellRegion {
  ivec3 low;
  ivec3 size;
};

inline uint cellIndex(IN(Grid) grid, ivec3 cell) {
  uvec3 offset = uvec3(cell - grid.low);
  return grid.first + offset.x + offset.y * grid.stride.y + offset.z * grid.stride.z;
}

inline ivec3 cellAt(IN(Grid) grid, uint index) {
  uint offset = index - grid.first;
  uint inLayer = offset % grid.stride.z;
  return grid.low + ivec3(inLayer % grid.stride.y, inLayer / grid.stride.y, offset / grid.stride.z);
}

inline uint faceIndex(IN(Grid) grid, int axis, uint cell) { return uint(axis) * grid.fieldSize + cell; }

inline vec3 cellCentre(ivec3 cell) { return vec3(cell) + 0.5f; }

inline vec3 faceCentre(ivec3 cell, int axis) {
  vec3 centre = cellCentre(cell);
  centre[axis] -= 0.5f;
  return centre;
}

/// The cell that a kernel's item stands for, when it runs over the cells of `rows`.
inline uint cellOfItem(Uints rows, uint item) {
  return rows.at[item / rowLength] * rowLength + item % rowLength;
}

/// The cell of a box of `size` cells that comes `number`-th, x fastest.
inline ivec3 cellOfBox(ivec3 size, uint number) {
  uvec3 sides = uvec3(size);
  return ivec3(number % sides.x, number / sides.x % sides.y, number / (sides.x * sides.y));
}

inline uint numberInBox(ivec3 size, ivec3 cell) { return uint(cell.x + size.x * (cell.y + size.y * cell.z)); }

inline bool isInBox(ivec3 size, ivec3 cell) {
  return all(greaterThanEqual(cell, ivec3(0))) && all(lessThan(cell, size));
}

inline ivec3 cornerOfCube(int corner) { return ivec3(corner & 1, (corner >> 1) & 1, corner >> 2); }

/// The trilinear weight of a cube's corner at `within`, in [0, 1]³.
inline float cornerWeight(int corner, vec3 within) {
  vec3 weights = mix(1.0f - within, within, vec3(cornerOfCube(corner)));
  return weights.x * weights.y * weights.z;
}

/// Trilinear interpolation of a field that lives at cell centres.
inline float sampleCells(IN(Grid) grid, Floats field, vec3 point) {
  vec3 base = floor(point - 0.5f);
  float sum = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    sum += cornerWeight(corner, point - 0.5f - base) *
           field.at[cellIndex(grid, ivec3(base) + cornerOfCube(corner))];
  }
  return sum;
}

END_KERNELS

#endif
