// Turns kernels and small transfers into commands that stay the same from step to step: every count and
// address lies in memory, and none in a command.
#pragma once

#include "device/vulkan/command_stream.h"
#include "device/vulkan/ray_pipelines.h"
#include "device/vulkan/transfer_kernels.h"

namespace meniscus::vulkan {

/// See DispatchHeader. Without words, work always runs.
struct Condition {
  Uints words;
  bool ifAbove = false;
};

class Launcher {
 public:
  static constexpr std::size_t largestTransfer = 2 << 20;

  Launcher(Gpu& gpu, CommandStream& stream) : gpu_(gpu), stream_(stream) {}

  /// For the work given from now on.
  void setCondition(Condition condition);

  void launch(const Kernel& kernel, const void* args, Count count);
  /// `contexts` is for the hit shaders.
  void launchRays(const Kernel& kernel, const void* args, Count count, RayPipelines& pipelines,
                  VkDeviceAddress contexts);

  /// These are of whole words, and wait for each other until `flush` or a launch.
  void upload(VkDeviceAddress target, const void* source, std::size_t bytes);
  void copy(VkDeviceAddress target, VkDeviceAddress source, std::size_t bytes);
  void clear(VkDeviceAddress target, std::size_t bytes);
  void flush();

 private:
  enum class Source { host, device, zeros };

  struct Transfer {
    Source kind;
    VkDeviceAddress target;
    VkDeviceAddress source;  ///< From the host, a place in `uploaded_`.
    std::size_t bytes;
  };

  void makeWayFor(const Transfer& next);
  void dispatch(const Kernel& kernel, const void* args, Count count);
  /// Returns where the header lies. The arguments follow it.
  Place stash(const Kernel& kernel, const void* args, DispatchRange range, uint workgroups);
  uint workgroupsFor(const Kernel& kernel, const DispatchRange& range) const;

  Gpu& gpu_;
  CommandStream& stream_;
  Condition condition_;
  std::vector<Transfer> transfers_;
  std::vector<std::byte> uploaded_;
};

}  // namespace meniscus::vulkan
