#pragma once

#include <cstddef>

#include "grid/grid.h"

namespace meniscus {

/// For the CPU's P2G and G2P, whose inner loops need pointers: one component of a field around a cell.
template <int floatsPerCell>
class FieldWindow {
 public:
  /// Offsets are given along `axes`, a permutation of 0, 1 and 2.
  FieldWindow(const Grid& grid, Floats field, int component, uint cell, ivec3 axes)
      : centre_(field.at + floatsPerCell * std::size_t{faceIndex(grid, component, cell)}),
        strides_{strideAlong(grid, axes.x), strideAlong(grid, axes.y), strideAlong(grid, axes.z)} {}

  /// The cells that follow this one along x follow it in memory.
  float* at(std::ptrdiff_t first, std::ptrdiff_t second, std::ptrdiff_t third) const {
    return centre_ + (first * strides_[0] + second * strides_[1] + third * strides_[2]);
  }

 private:
  static std::ptrdiff_t strideAlong(const Grid& grid, int axis) {
    return floatsPerCell * std::ptrdiff_t{axis == 0 ? 1 : grid.cellStride[axis]};
  }

  float* centre_;
  std::ptrdiff_t strides_[3];
};

}  // namespace meniscus
