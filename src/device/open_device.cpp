#include <regex>

#include "device/cpu/cpu_device.h"
#include "device/device.h"
#include "device/vulkan/vulkan_device.h"
#include "meniscus/error.h"

namespace meniscus {

namespace {

/// Null where the CPU is to be used.
std::unique_ptr<Device> openGpu(const DeviceOptions& options) {
  if (options.gpu) return openHostDevice(*options.gpu);
  if (options.kind == DeviceKind::cpu) return nullptr;
  if (options.kind == DeviceKind::automatic)
    return openVulkanDevice(SoftwareDrivers::refused, tracingOf(options), cardOf(options));
  if (auto device = openVulkanDevice(SoftwareDrivers::allowed, tracingOf(options), cardOf(options)))
    return device;
  throw DeviceError(
      "no Vulkan device was found: install a driver for Vulkan 1.2 with buffer device addresses and scalar "
      "block layout, or use the CPU device");
}

}  // namespace

std::unique_ptr<Device> openDevice(const DeviceOptions& options) {
  std::unique_ptr<Device> gpu = openGpu(options);
  if (!gpu) return openCpuDevice(options.threads, Simd::on, options.tasks, options.allocator);
  gpu->setWorkers(options.threads, options.tasks);
  return gpu;
}

void chooseDevice(DeviceOptions& options, const std::string& name) {
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex("(auto)|(cpu)|vulkan(:([0-9]{1,4}))?", std::regex::icase)))
    throw InputError(R"(device must be "auto", "cpu", "vulkan" or "vulkan:N", not ")" + name + '"');
  options.kind = parts[1].matched   ? DeviceKind::automatic
                 : parts[2].matched ? DeviceKind::cpu
                                    : DeviceKind::vulkan;
  options.card = parts[4].matched ? std::optional(std::stoi(parts[4])) : std::nullopt;
}

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices = listVulkanDevices();
  devices.insert(devices.begin(), openCpuDevice(0, Simd::on)->info());
  return devices;
}

}  // namespace meniscus
