#include "device/cpu/cpu_device.h"
#include "device/device.h"
#include "meniscus/error.h"

namespace meniscus {

std::unique_ptr<Device> openDevice(const DeviceOptions& options) {
  if (options.kind == DeviceKind::vulkan) throw DeviceError("no Vulkan device was found");
  return openCpuDevice(options.threads, Twins::on);
}

std::vector<DeviceInfo> listDevices() { return {openCpuDevice(0, Twins::on)->info()}; }

}  // namespace meniscus
