// The staggered (MAC) grid of Harlow and Welch 1965, and the multigrid's coarser grids.
//
// Lengths are in cells, and cell (0, 0, 0) starts at the domain's corner. A face is stored with the cell
// above it along its axis. A field is dense and padded, but kernels visit only listed rows: eight cells along
// x whose first index is a multiple of eight. Outside those a field holds zeros.
//
// Only this folder knows how cells are laid out. Kernels elsewhere name a neighbour by its offset from a
// cell: here for single values, in stencil.h for SIMD lanes.
#ifndef MENISCUS_GRID_GRID_H
#define MENISCUS_GRID_GRID_H

#include "kernel/dialect.h"

BEGIN_KERNELS

const uint rowLength = 8u;
const float particlesPerCell = 8.0f;
/// The liquid fraction is density over the open share, or over this deep in a solid.
const float leastOpenShare = 0.02f;

struct Grid {
  ivec3 low;         ///< The first cell that is stored.
  ivec3 size;        ///< Cells stored along each axis.
  uvec3 cellStride;  ///< From a cell's index to its neighbour's.
  uint first;        ///< The index of `low`; the margin before it keeps every stencil in bounds.
  uint fieldSize;    ///< From one component of a field to the next.
  uint unused;
};

/// A box of cells.
struct CellRegion {
  ivec3 low;
  ivec3 size;
};

inline uint cellIndex(IN(Grid) grid, ivec3 cell) {
  uvec3 offset = uvec3(cell - grid.low);
  return grid.first + offset.x + offset.y * grid.cellStride.y + offset.z * grid.cellStride.z;
}

inline ivec3 cellAt(IN(Grid) grid, uint index) {
  uint offset = index - grid.first;
  uint inLayer = offset % grid.cellStride.z;
  return grid.low +
         ivec3(inLayer % grid.cellStride.y, inLayer / grid.cellStride.y, offset / grid.cellStride.z);
}

inline uint faceIndex(IN(Grid) grid, int axis, uint cell) { return uint(axis) * grid.fieldSize + cell; }

inline ivec3 axisStep(int axis) { return ivec3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0); }

/// The offset of the cell beyond the low face along an axis (side 0), or beyond the high one (side 1).
inline ivec3 acrossFace(int axis, int side) { return (2 * side - 1) * axisStep(axis); }

inline uint neighbourOf(IN(Grid) grid, uint cell, ivec3 offset) {
  return cell + uint(offset.x) + uint(offset.y) * grid.cellStride.y + uint(offset.z) * grid.cellStride.z;
}

inline float cellValue(IN(Grid) grid, Floats field, uint cell, ivec3 offset) {
  return field.at[neighbourOf(grid, cell, offset)];
}

/// On the low face, along `axis`, of the cell at `offset`.
inline float faceValue(IN(Grid) grid, Floats field, int axis, uint cell, ivec3 offset) {
  return field.at[faceIndex(grid, axis, neighbourOf(grid, cell, offset))];
}

/// The mean of each component over the cell's two faces.
inline vec3 vectorAtCentre(IN(Grid) grid, Floats field, uint cell) {
  vec3 vector;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    vector[axis] = 0.5f * (faceValue(grid, field, axis, cell, ivec3(0)) +
                           faceValue(grid, field, axis, cell, axisStep(axis)));
  }
  return vector;
}

inline vec3 cellCentre(ivec3 cell) { return vec3(cell) + 0.5f; }

inline vec3 faceCentre(ivec3 cell, int axis) {
  vec3 centre = cellCentre(cell);
  centre[axis] -= 0.5f;
  return centre;
}

inline uint rowOf(uint cell) { return cell / rowLength; }
inline uint cellOfRow(uint row, uint place) { return row * rowLength + place; }

/// The cell that a kernel's item stands for, when it runs over the cells of `rows`.
inline uint cellOfItem(Uints rows, uint item) {
  return cellOfRow(rows.at[item / rowLength], item % rowLength);
}

/// For a RowSet: marks every row within `reach` cells, along each axis, of a run of cells along x.
inline void markRowsAround(IN(Grid) grid, Uints marks, uint firstCell, uint lastCell, int reach) {
  uvec3 rowStride = grid.cellStride / rowLength;
  uint lastRow = rowOf(neighbourOf(grid, lastCell, ivec3(reach, -reach, -reach)));
  for (uint row = rowOf(neighbourOf(grid, firstCell, ivec3(-reach))); row <= lastRow; ++row) {
    for (uint z = 0u; z <= uint(2 * reach); ++z) {
      for (uint y = 0u; y <= uint(2 * reach); ++y)
        atomicWrite(marks.at[row + y * rowStride.y + z * rowStride.z], 1u);
    }
  }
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

inline float sampleComponent(IN(Grid) grid, Floats field, int component, vec3 point) {
  vec3 base = floor(point - 0.5f);
  float sum = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    sum += cornerWeight(corner, point - 0.5f - base) *
           field.at[faceIndex(grid, component, cellIndex(grid, ivec3(base) + cornerOfCube(corner)))];
  }
  return sum;
}

/// Trilinear interpolation of a field that lives at cell centres.
inline float sampleCells(IN(Grid) grid, Floats field, vec3 point) {
  return sampleComponent(grid, field, 0, point);
}

/// The same for a vector field that lives on faces.
inline vec3 sampleStaggered(IN(Grid) grid, Floats field, vec3 point) {
  vec3 vector;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    vec3 shifted = point;
    shifted[axis] += 0.5f;
    vector[axis] = sampleComponent(grid, field, axis, shifted);
  }
  return vector;
}

END_KERNELS

#endif
