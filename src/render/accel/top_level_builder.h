#pragma once

#include "device/device.h"
#include "render/accel/top_level.h"

namespace meniscus {

class TopLevelBuilder {
 public:
  explicit TopLevelBuilder(Device& device) : device_(&device) {}

  /// By median splits, whenever a solid has moved. Those with empty bounds are left out. The result holds
  /// until the next call.
  TopLevel build(std::vector<Bounds> solids);

 private:
  Device* device_;
  std::vector<Bounds> builtFrom_;
  TopLevel built_{};
  Buffer<FourBounds> nodes_;
  Buffer<uint> solids_;
};

}  // namespace meniscus
