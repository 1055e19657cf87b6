#pragma once

#include <functional>

#include "grid/tile_requests.h"
#include "grid/tile_table.h"

namespace meniscus {

/// Finds the tiles that points on a device lie in, without bringing the points to the host.
class TileFinder {
 public:
  explicit TileFinder(Device& device)
      : device_(&device), table_(device), others_(device.allocate<ivec3>(4096)) {}

  /// `ask` runs a kernel that calls `requestTiles`. It is run again while there are too many new ones to
  /// list. Waits for the device.
  const TileTable& find(const std::function<void(const TileRequests&)>& ask);

 private:
  Device* device_;
  TileTable table_;
  Buffer<uint> isWanted_;
  Buffer<ivec3> others_;
};

}  // namespace meniscus
