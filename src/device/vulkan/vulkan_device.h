#pragma once

#include "device/device.h"

namespace meniscus {

enum class SoftwareDrivers { refused, allowed };
enum class Tracing { compute, pipelineIfHardware, pipelineIfOffered };

/// See DeviceOptions.
struct CardChoice {
  std::optional<int> card;
  int localRank = 0;
};

inline Tracing tracingOf(const DeviceOptions& options) {
  if (!options.rayPipeline) return Tracing::compute;
  return options.forceRayPipeline ? Tracing::pipelineIfOffered : Tracing::pipelineIfHardware;
}

inline CardChoice cardOf(const DeviceOptions& options) { return {options.card, options.localRank}; }

/// Null if there is none. Throws DeviceError if a card is named that is not there.
std::unique_ptr<Device> openVulkanDevice(SoftwareDrivers software, Tracing tracing = Tracing::compute,
                                         CardChoice choice = {});

std::unique_ptr<Device> openHostDevice(const HostGpu& host);

/// Best first.
std::vector<DeviceInfo> listVulkanDevices();

/// Why that list lacks a driver or a card.
std::vector<std::string> vulkanProblems();

// Of a Vulkan device.
std::unique_ptr<Device> anotherDeviceBeside(const Device& device);
std::uint64_t gpuMemoryOf(const Device& device);

}  // namespace meniscus
