// One test body, run on every device. A missing device is a visible skip.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "device/cpu/cpu_device.h"
#include "device/device.h"
#include "device/vulkan/vulkan_device.h"
#include "support/environment.h"

namespace meniscus::test {

/// While this lives, new Vulkan devices have a ray-tracing pipeline if that can be: the machine's own, or
/// else that of the driver which scripts/install-ray-driver installs.
class RayDriver {
 public:
  RayDriver() {
    constexpr const char* installed = MENISCUS_SOURCE_DIR "/build/lavapipe/driver.json";
    if (isFound() || !std::filesystem::exists(installed)) return;
    if (const char* chosen = std::getenv(variable)) before_ = chosen;
    setVariable(variable, installed);
    // Unoptimised, it prepares the renderer in seconds and not minutes.
    setVariable("GALLIVM_PERF", "nopt");
    isSwapped_ = true;
  }
  RayDriver(const RayDriver&) = delete;
  RayDriver& operator=(const RayDriver&) = delete;
  ~RayDriver() {
    if (!isSwapped_) return;
    setVariable(variable, before_ ? before_->c_str() : nullptr);
    setVariable("GALLIVM_PERF", nullptr);
  }

  static bool isFound() {
    const std::vector<DeviceInfo> devices = listVulkanDevices();
    return !devices.empty() && devices[0].rayPipeline;
  }

 private:
  static constexpr const char* variable = "VK_DRIVER_FILES";
  bool isSwapped_ = false;
  std::optional<std::string> before_;
};

}  // namespace meniscus::test

#define SKIP_WITHOUT_VULKAN() \
  if (meniscus::listVulkanDevices().empty()) GTEST_SKIP() << "no Vulkan device"

/// Holds to the end of its scope.
#define USE_RAY_PIPELINE_OR_SKIP()           \
  const meniscus::test::RayDriver rayDriver; \
  if (!meniscus::test::RayDriver::isFound()) \
  GTEST_SKIP() << "no driver with a ray-tracing pipeline loads: see scripts/install-ray-driver"

namespace meniscus::test {

/// By the name that a suite's parameter has. Where there is no such device, the test is skipped.
inline void openOrSkip(const std::string& name, std::unique_ptr<Device>& device) {
  if (name == "pipeline") {
    USE_RAY_PIPELINE_OR_SKIP();
    device = openVulkanDevice(SoftwareDrivers::allowed, Tracing::pipelineIfOffered);
    return;
  }
  device = name == "vulkan" ? openVulkanDevice(SoftwareDrivers::allowed)
                            : openCpuDevice(0, name == "cpu" ? Simd::on : Simd::off);
  if (!device) GTEST_SKIP() << "no Vulkan device";
}

class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { openOrSkip(GetParam(), device_); }

  Device& device() { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace meniscus::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ON_DEVICES(Suite, ...)                                    \
  using Suite = meniscus::test::DeviceTest;                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), \
                           [](const auto& device) { return device.param; })
// NOLINTEND(bugprone-macro-parentheses)

/// Declares the suite `Suite`, whose TEST_P bodies run on the tuned CPU, the plain CPU and Vulkan compute.
#define ON_EVERY_DEVICE(Suite) ON_DEVICES(Suite, "cpu", "plain", "vulkan")

/// For suites that trace rays: on the CPU, Vulkan compute and a ray-tracing pipeline.
#define ON_EVERY_RAY_PATH(Suite) ON_DEVICES(Suite, "cpu", "vulkan", "pipeline")
