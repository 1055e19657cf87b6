// For the CPU's P2G and G2P, whose inner loops need plain strides: a dense copy of one tile of a field, with
// the cells around it from one before to two after.
#if defined(MENISCUS_GRID_TILE_WINDOW_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_GRID_TILE_WINDOW_H
#undef MENISCUS_GRID_TILE_WINDOW_H
#else
#define MENISCUS_GRID_TILE_WINDOW_H
#endif

#include <array>
#include "grid/stencil.h"

BEGIN_LANE_KERNELS

template <int floatsPerCell>
struct TileWindow {
  static constexpr int side = tileSide + 3;
  static constexpr std::array strides{floatsPerCell, floatsPerCell*(side + 1),
                                      floatsPerCell*(side + 1) * side};

  /// The cells that follow this one along x follow it in memory.
  HWY_INLINE float* at(ivec3 place) {
    return values + (place.x + 1) * strides[0] + (place.y + 1) * strides[1] + (place.z + 1) * strides[2];
  }

  alignas(64) float values[side * strides[2]];
};

/// Where a line of a window lies in the grid.
struct WindowLine {
  HWY_INLINE WindowLine(const Grid& grid, uint slot, int y, int z)
      : before(neighbourOf(grid, slot * tileCells, ivec3(-1, y, z))),
        row(neighbourOf(grid, slot * tileCells, ivec3(0, y, z))),
        after(neighbourOf(grid, slot * tileCells, ivec3(tileSide, y, z))) {}

  uint before;
  uint row;
  uint after;
};

/// Of three components, the layer at `z`.
HWY_INLINE void readLayer(const Grid& grid, Floats field, uint slot, int z, TileWindow<1> (&windows)[3]) {
  for (int y = -1; y < tileSide + 2; ++y) {
    const WindowLine line(grid, slot, y, z);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      const float* source = field.at + faceIndex(grid, axis, 0);
      float* target = windows[axis].at({0, y, z});
      target[-1] = source[line.before];
      for (uint x = 0; x < rowLength; x += laneCount) store(target + x, load(source + line.row + x));
      target[rowLength] = source[line.after];
      target[rowLength + 1] = source[line.after + 1];
    }
  }
}

/// Adds a line of pairs to two fields, and zeroes it. `pairs` is the one at x = 0.
HWY_INLINE void flushLine(const WindowLine& line, float* pairs, float* firsts, float* seconds) {
  for (uint x = 0; x < rowLength; x += laneCount) {
    const FloatN low = load(pairs + 2 * x);
    const FloatN high = load(pairs + 2 * x + laneCount);
    store(firsts + line.row + x, load(firsts + line.row + x) + evenLanes(low, high));
    store(seconds + line.row + x, load(seconds + line.row + x) + oddLanes(low, high));
  }
  for (const auto& [x, cell] :
       {std::pair(-1, line.before), {tileSide, line.after}, {tileSide + 1, line.after + 1}}) {
    if (pairs[2 * x + 1] == 0) continue;
    firsts[cell] += pairs[2 * x];
    seconds[cell] += pairs[2 * x + 1];
  }
  for (uint x = 0; x < TileWindow<2>::strides[1]; x += laneCount) store(pairs + x - 2, 0.0f);
}

END_LANE_KERNELS

#endif
