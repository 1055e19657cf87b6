// The sizes of grids, and their fields.
#pragma once

#include "device/device.h"
#include "grid/grid.h"

namespace meniscus {

inline uint volumeOf(ivec3 size) { return size.x * size.y * size.z; }

/// Cells that a domain of this extent, in cells, touches.
ivec3 cellsCovering(vec3 extent);

/// With room for the cells that particles reach beyond the walls, and for stencils around those.
Grid gridAround(ivec3 cells);

/// The part of `whole` from one x to another, or a little more. It keeps the size of fields, but packs its
/// cells at their start.
Grid stripOf(const Grid& whole, int lowX, int endX);

/// Its cell c covers the cells from `fine.low` + 2c.
Grid coarserGrid(const Grid& fine);

inline CellRegion wholeOf(const Grid& grid) { return {grid.low, grid.size}; }
/// Either may be empty.
CellRegion mergeRegions(const CellRegion& a, const CellRegion& b);
/// The rows of the grid that the region touches, and at least one.
CellRegion inWholeRows(const Grid& grid, const CellRegion& region);
/// The cells of `coarserGrid(fine)` that cover a region of `fine`.
CellRegion coarserRegion(const Grid& fine, const CellRegion& region);

/// Zero is the same in both.
inline Uints asWords(Floats field) { return {reinterpret_cast<uint*>(field.at)}; }

inline Buffer<float> allocateField(Device& device, const Grid& grid, uint components = 1) {
  return device.allocate<float>(std::size_t{grid.fieldSize} * components);
}

}  // namespace meniscus
