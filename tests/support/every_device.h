// One test body, run on every device. A missing device is a visible skip.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "device/cpu/cpu_device.h"
#include "device/device.h"
#include "device/vulkan/vulkan_device.h"

namespace meniscus::test {

class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    device_ = GetParam() == "vulkan" ? openVulkanDevice(SoftwareDrivers::allowed)
                                     : openCpuDevice(0, GetParam() == "cpu" ? Twins::on : Twins::off);
    if (!device_) GTEST_SKIP() << "no Vulkan device";
  }

  Device& device() { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace meniscus::test

/// Declares the suite `Suite`, whose TEST_P bodies run on the tuned CPU, the plain CPU and Vulkan.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ON_EVERY_DEVICE(Suite)                                                 \
  using Suite = meniscus::test::DeviceTest;                                    \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "plain", "vulkan"), \
                           [](const auto& device) { return device.param; })
// NOLINTEND(bugprone-macro-parentheses)

#define SKIP_WITHOUT_VULKAN() \
  if (meniscus::listVulkanDevices().empty()) GTEST_SKIP() << "no Vulkan device"
