#pragma once

#include "device/ray_hardware.h"
#include "device/vulkan/gpu.h"

namespace meniscus::vulkan {

/// What kernel/ray_stage.glsl declares as its push constants.
struct RayPushConstants {
  PushConstants launch;
  VkDeviceAddress contexts;
};

/// One ray kernel with the hit groups, and the table through which the driver finds their shaders.
struct RayPipeline {
  Owned<VkPipeline> handle;
  GpuBuffer table;
  VkStridedDeviceAddressRegionKHR generation;
  VkStridedDeviceAddressRegionKHR miss;
  VkStridedDeviceAddressRegionKHR hit;
};

/// A command, as in commands.h.
struct TraceRays {
  const RayPipeline* pipeline;
  VkPipelineLayout layout;
  RayPushConstants pushed;
  std::uint64_t items;

  void operator()(VkCommandBuffer commands) const;
};

class RayPipelines {
 public:
  RayPipelines(Gpu& gpu, const RaySupport& support);

  void useHitGroups(std::span<const HitGroup> groups) { groups_.assign(groups.begin(), groups.end()); }
  bool canRun(const Kernel& kernel) const { return kernel.rayGeneration != nullptr && !groups_.empty(); }

  /// Compiled on first use, and kept in its place.
  const RayPipeline& pipelineFor(const Kernel& kernel);

  /// The most items that one launch may have.
  uint widestLaunch() const;
  VkPipelineLayout layout() const { return layout_.get(); }

 private:
  Owned<VkPipeline> compile(const Kernel& kernel) const;
  RayPipeline withTable(Owned<VkPipeline> handle) const;

  Gpu& gpu_;
  const RaySupport& support_;
  std::vector<HitGroup> groups_;
  Owned<VkPipelineLayout> layout_;
  std::unordered_map<const Kernel*, RayPipeline> pipelines_;
};

}  // namespace meniscus::vulkan
