#pragma once

#include <optional>

#include "device/vulkan/api.h"

namespace meniscus::vulkan {

/// What a device's ray-tracing pipelines allow.
struct RaySupport {
  VkPhysicalDeviceRayTracingPipelinePropertiesKHR pipelines;
  VkPhysicalDeviceAccelerationStructurePropertiesKHR hierarchies;
  bool hasHardware;  ///< Drivers that only emulate it offer pipelines, but no ray queries.
  bool reorders;     ///< It can sort a kernel's items between rays, so that like ones run together.
  std::vector<const char*> extensions;
};

/// The features that go with RaySupport, as a chain for Vulkan to fill in or to read.
struct RayFeatures {
  /// Asks for those that are used.
  explicit RayFeatures(bool reorders);
  RayFeatures(const RayFeatures&) = delete;
  RayFeatures& operator=(const RayFeatures&) = delete;

  VkPhysicalDeviceRayTracingInvocationReorderFeaturesNV reordering;
  VkPhysicalDeviceAccelerationStructureFeaturesKHR hierarchies;
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines;  ///< The head of the chain.
};

std::optional<RaySupport> raySupportOf(VkPhysicalDevice handle);

}  // namespace meniscus::vulkan
