// Arrays, cut out of a few large buffers. Those double in size as the total grows, so a driver sees few
// allocations, and an array that comes or goes leaves recorded commands valid.
#pragma once

#include <map>

#include "device/vulkan/command_stream.h"

namespace meniscus::vulkan {

class MemoryPool {
 public:
  /// Throws OutOfMemory. `stream` takes the buffers that have to make way.
  VkDeviceAddress take(std::size_t bytes, CommandStream& stream);
  /// Work takes effect in order, so the place may be taken again at once.
  void giveBack(VkDeviceAddress array);
  /// Frees the empty buffers, but for one of up to `keptBytes`.
  void trim(CommandStream& stream, VkDeviceSize keptBytes = largestShared);

  /// Throws DeviceError unless the bytes lie in one array.
  Place placeOf(VkDeviceAddress address, std::size_t bytes) const;

 private:
  static constexpr VkDeviceSize largestShared = 256 << 20;

  /// Sizes by address.
  using Ranges = std::map<VkDeviceAddress, VkDeviceSize>;

  struct Block {
    std::list<GpuBuffer> buffer;
    Ranges gaps;
    std::size_t arrays = 0;
  };

  Block& addBlock(VkDeviceSize leastBytes, CommandStream& stream);

  std::map<VkDeviceAddress, Block> blocks_;
  Ranges arrays_;
};

}  // namespace meniscus::vulkan
