#pragma once

#include "device/device.h"

namespace meniscus {

enum class SoftwareDrivers { refused, allowed };
enum class Tracing { compute, pipelineIfOffered };

inline Tracing tracingOf(const DeviceOptions& options) {
  return options.rayPipeline ? Tracing::pipelineIfOffered : Tracing::compute;
}

/// The best Vulkan device, or null if there is none.
std::unique_ptr<Device> openVulkanDevice(SoftwareDrivers software, Tracing tracing = Tracing::compute);

/// Best first.
std::vector<DeviceInfo> listVulkanDevices();
/// By its place in that list. Throws DeviceError.
std::unique_ptr<Device> openListedVulkanDevice(std::size_t index);
/// Why that list lacks a driver or a card.
std::vector<std::string> vulkanProblems();

// Of a Vulkan device.
std::unique_ptr<Device> anotherDeviceBeside(const Device& device);
std::uint64_t gpuMemoryOf(const Device& device);

}  // namespace meniscus
