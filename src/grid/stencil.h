// Stencil accessors for lane kernels. The lanes are consecutive cells along x, from `cell`.
#if defined(MENISCUS_GRID_STENCIL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_STENCIL_H
#undef MENISCUS_GRID_STENCIL_H
#else
#define MENISCUS_GRID_STENCIL_H
#endif

#include "grid/grid.h"
#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

inline FloatN loadCell(IN(Grid) grid, Floats field, uint cell, ivec3 offset) {
  return load(field, neighbourOf(grid, cell, offset));
}

/// From the low face, along `axis`, of the cell at `offset`. A field with more components is read alike.
inline FloatN loadFace(IN(Grid) grid, Floats field, int axis, uint cell, ivec3 offset) {
  return load(field, faceIndex(grid, axis, neighbourOf(grid, cell, offset)));
}

/// From the cell's own low face (side 0) or high face (side 1).
inline FloatN loadSide(IN(Grid) grid, Floats field, int axis, uint cell, int side) {
  return loadFace(grid, field, axis, cell, side * axisStep(axis));
}

/// The same for a field of pairs: the second float of each.
inline FloatN loadSecondOnSide(IN(Grid) grid, Floats pairs, int axis, uint cell, int side) {
  return loadSecondOfPair(pairs, 2u * faceIndex(grid, axis, neighbourOf(grid, cell, side * axisStep(axis))));
}

#ifdef MENISCUS_SIMD
/// `cellIndex` of a cell in each lane, kept two cells inside the grid so that a NaN gives no wild address.
HWY_INLINE void storeCellIndices(const Grid& grid, const FloatN (&cell)[3], int* indices) {
  const simd::Rebind<int, LaneTag> tag;
  auto index = simd::Set(tag, int(cellIndex(grid, ivec3(0))));
  for (int axis = 0; axis < 3; ++axis) {
    const auto inside =
        simd::Min(simd::Max(simd::ConvertTo(tag, cell[axis].lanes), simd::Set(tag, grid.low[axis] + 2)),
                  simd::Set(tag, grid.low[axis] + grid.size[axis] - 3));
    index = simd::Add(index, simd::Mul(inside, simd::Set(tag, int(grid.cellStride[axis]))));
  }
  simd::StoreU(index, tag, indices);
}
#endif

END_LANE_KERNELS

#endif
