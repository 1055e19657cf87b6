#pragma once

#include "device/device.h"

namespace meniscus {

enum class SoftwareDrivers { refused, allowed };

/// The best Vulkan device, or null if there is none.
std::unique_ptr<Device> openVulkanDevice(SoftwareDrivers software);

/// Best first.
std::vector<DeviceInfo> listVulkanDevices();

}  // namespace meniscus
