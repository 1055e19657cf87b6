// The sizes of grids, and their fields.
#pragma once

#include "device/device.h"
#include "liquid/grid.h"

namespace meniscus {

inline uint volumeOf(ivec3 size) { return size.x * size.y * size.z; }

/// Cells that a domain of this extent, in cells, touches.
ivec3 cellsCovering(vec3 extent);

/// With room for the cells that particles reach beyond the walls, and for stencils around those.
Grid gridAround(ivec3 cells);

/// Its cell c covers the cells from `fine.low` + 2c.
Grid coarserGrid(const Grid& fine);

inline Buffer<float> allocateField(Device& device, const Grid& grid, uint components = 1) {
  return device.allocate<float>(std::size_t{grid.fieldSize} * components);
}

}  // namespace meniscus
