#include "device/vulkan/ray_support.h"

#include <algorithm>
#include <cstdlib>

namespace meniscus::vulkan {

RayFeatures::RayFeatures(bool reorders)
    : reordering{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_INVOCATION_REORDER_FEATURES_NV, nullptr,
                 reorders},
      hierarchies{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
                  reorders ? &reordering : nullptr, VK_TRUE},
      pipelines{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &hierarchies, VK_TRUE} {}

std::optional<RaySupport> raySupportOf(VkPhysicalDevice handle) {
  const auto offered = listOf<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handle, nullptr);
  const auto isOffered = [&](std::string_view name) { return isAmong(offered, name); };
  RaySupport support{
      .pipelines = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR},
      .hierarchies = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR},
      .hasHardware = isOffered(VK_KHR_RAY_QUERY_EXTENSION_NAME),
      .extensions = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                     VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME}};
  if (!std::ranges::all_of(support.extensions, isOffered)) return std::nullopt;

  // Those shaders have not been measured on a card.
  const char* setting = std::getenv("MENISCUS_REORDER_RAYS");
  RayFeatures has(setting != nullptr && std::string_view(setting) == "1" &&
                  isOffered(VK_NV_RAY_TRACING_INVOCATION_REORDER_EXTENSION_NAME));
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &has.pipelines};
  vkGetPhysicalDeviceFeatures2(handle, &features);
  if (has.pipelines.rayTracingPipeline == VK_FALSE || has.hierarchies.accelerationStructure == VK_FALSE)
    return std::nullopt;

  const auto query = [&](auto& properties) {
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties};
    vkGetPhysicalDeviceProperties2(handle, &all);
  };
  query(support.pipelines);
  query(support.hierarchies);

  // Older cards accept the request to reorder, and say here that they will ignore it.
  VkPhysicalDeviceRayTracingInvocationReorderPropertiesNV reordering{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_INVOCATION_REORDER_PROPERTIES_NV};
  if (has.reordering.rayTracingInvocationReorder == VK_TRUE) query(reordering);
  support.reorders = reordering.rayTracingInvocationReorderReorderingHint ==
                     VK_RAY_TRACING_INVOCATION_REORDER_MODE_REORDER_NV;
  if (support.reorders) support.extensions.push_back(VK_NV_RAY_TRACING_INVOCATION_REORDER_EXTENSION_NAME);
  return support;
}

}  // namespace meniscus::vulkan
