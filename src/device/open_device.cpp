#include "device/cpu/cpu_device.h"
#include "device/device.h"
#include "device/vulkan/vulkan_device.h"
#include "meniscus/error.h"

namespace meniscus {

std::unique_ptr<Device> openDevice(const DeviceOptions& options) {
  const Tracing tracing = tracingOf(options);
  if (options.kind == DeviceKind::vulkan) {
    if (auto device = openVulkanDevice(SoftwareDrivers::allowed, tracing)) return device;
    throw DeviceError(
        "no Vulkan device was found: install a driver for Vulkan 1.2 with buffer device addresses and scalar "
        "block layout, or use the CPU device");
  }
  if (options.kind == DeviceKind::automatic) {
    if (auto device = openVulkanDevice(SoftwareDrivers::refused, tracing)) return device;
  }
  return openCpuDevice(options.threads, Simd::on);
}

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices = listVulkanDevices();
  devices.insert(devices.begin(), openCpuDevice(0, Simd::on)->info());
  return devices;
}

}  // namespace meniscus
