#pragma once

#include "device/device.h"
#include "liquid/container.h"

namespace meniscus {

/// The walls and solids on the grid.
struct CutCells {
  CutCells(Device& device, const Grid& grid, const Container& container);

  Buffer<float> openArea;       ///< On faces, from 0 to 1.
  Buffer<float> openShare;      ///< The smoothed density, from 0 to 1, that a full container would have.
  Buffer<float> solidDistance;  ///< At cell centres, if there are solids.
};

}  // namespace meniscus
