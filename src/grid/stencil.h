// Stencil accessors for lane kernels. The lanes are consecutive cells from `cell`, in one row or in a pair.
#if defined(MENISCUS_GRID_STENCIL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_STENCIL_H
#undef MENISCUS_GRID_STENCIL_H
#else
#define MENISCUS_GRID_STENCIL_H
#endif

#include "grid/grid.h"
#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

#ifdef MENISCUS_SIMD
/// The first cell of a pair of rows near the cell's own. `steps` count pairs, and are constants. Looking it
/// up is what makes a stencil on tiles nearly as quick as one on a dense grid.
inline uint pairBeside(const Grid& grid, uint cell, ivec3 steps) {
  cell &= ~15u;
  UNROLL for (int axis = 2; axis >= 0; --axis) {
    UNROLL for (int step = 0; step < abs(steps[axis]); ++step) cell =
        grid.pairLinks.at[std::size_t{cell} / 16 * linksPerPair + 2 * axis + (steps[axis] > 0 ? 1 : 0)];
  }
  return cell;
}

/// The first cell of the row that is `across` tiles away along x, and `offset` away along y and z.
inline uint rowBeside(const Grid& grid, uint cell, int across, ivec3 offset) {
  const uint row = cell & rowLength;
  if (offset.y % 2 == 0) return pairBeside(grid, cell, {across, offset.y / 2, offset.z}) + row;
  const uint below = pairBeside(grid, cell, {across, (offset.y - 1) / 2, offset.z}) + rowLength;
  const uint above = pairBeside(grid, cell, {across, (offset.y + 1) / 2, offset.z});
  return row == 0 ? below : above;
}
#endif

/// From the low face, along `axis`, of the cell at `offset`. A field with more components is read alike.
inline FloatN loadFace(IN(Grid) grid, Floats field, int axis, uint cell, ivec3 offset) {
#ifdef MENISCUS_WIDE_LANES
  const auto pairAt = [&](int x, int y) HWY_ATTR {
    return load(field.at + faceIndex(grid, axis, 0) + pairBeside(grid, cell, {x / tileSide, y / 2, offset.z}))
        .lanes.raw;
  };
  const auto rowsAt = [&](int x) HWY_ATTR {
    return offset.y % 2 == 0 ? pairAt(x, offset.y)
                             : _mm512_shuffle_f32x4(pairAt(x, offset.y - 1), pairAt(x, offset.y + 1), 0x4e);
  };
  if (offset.x == 0) return FloatN(simd::Vec512<float>{rowsAt(0)});
  const auto place = [&](int lane) {
    return ((lane % 8 + offset.x) & 7) + 2 * ((lane % 8 + offset.x) & 8) + (lane & 8);
  };
  const __m512i places =
      _mm512_set_epi32(place(15), place(14), place(13), place(12), place(11), place(10), place(9), place(8),
                       place(7), place(6), place(5), place(4), place(3), place(2), place(1), place(0));
  return FloatN(simd::Vec512<float>{
      _mm512_permutex2var_ps(rowsAt(0), places, rowsAt(offset.x < 0 ? -tileSide : tileSide))});
#elif defined(MENISCUS_SIMD)
  // The last lanes may lie in the next tile.
  cell &= ~(laneCount - 1);
  const float* component = field.at + faceIndex(grid, axis, 0);
  const int x = int(cell % rowLength) + offset.x;
  const uint lanesInTile = rowLength - (x & 7);
  const FloatN first = load(component + rowBeside(grid, cell, x >> 3, offset) + (x & 7));
  if (lanesInTile >= laneCount) return first;
  return where(laneNumber() < float(lanesInTile), first,
               load(component + rowBeside(grid, cell, (x >> 3) + 1, offset) - lanesInTile));
#else
  return faceValue(grid, field, axis, cell, offset);
#endif
}

inline FloatN loadCell(IN(Grid) grid, Floats field, uint cell, ivec3 offset) {
  return loadFace(grid, field, 0, cell, offset);
}

/// How far each lane's cell is from the first along an axis.
inline FloatN laneOffset(int axis) {
  FloatN row = floor(laneNumber() * (1.0f / float(rowLength)));
  return axis == 0 ? laneNumber() - float(rowLength) * row : axis == 1 ? row : FloatN(0.0f);
}

/// Tiles lie anywhere in memory, where the processor cannot foresee them. So a kernel asks for the fields at
/// this cell, which it will soon come to.
inline uint cellAhead(Uints rows, uint item) {
  return laneCount > 1u ? cellOfItem(rows, item + 16u * rowLength) : 0u;
}

inline void prefetchField(IN(Grid) grid, Floats field, int components, uint cell) {
#ifdef MENISCUS_SIMD
  for (int component = 0; component < components; ++component)
    hwy::Prefetch(field.at + faceIndex(grid, component, cell));
#elif defined(__cplusplus)
  (void)grid, (void)field, (void)components, (void)cell;
#endif
}

/// From the cell's own low face (side 0) or high face (side 1).
inline FloatN loadSide(IN(Grid) grid, Floats field, int axis, uint cell, int side) {
  return loadFace(grid, field, axis, cell, side * axisStep(axis));
}

END_LANE_KERNELS

#endif
