#pragma once

#include "device/device.h"

namespace meniscus {

enum class SoftwareDrivers { refused, allowed };
enum class Tracing { compute, pipelineIfOffered };

/// The best Vulkan device, or null if there is none.
std::unique_ptr<Device> openVulkanDevice(SoftwareDrivers software, Tracing tracing = Tracing::compute);

/// Best first.
std::vector<DeviceInfo> listVulkanDevices();

}  // namespace meniscus
