// A driver takes seconds to prepare the renderer's kernels for each new device, so these suites keep theirs.
#pragma once

#include <map>

#include "support/every_device.h"

namespace meniscus::test {

class KeptDevices : public testing::Environment {
 public:
  void TearDown() override { byName.clear(); }

  std::map<std::string, std::unique_ptr<Device>> byName;
};

inline auto* const keptDevices =
    static_cast<KeptDevices*>(testing::AddGlobalTestEnvironment(new KeptDevices));

class KeptDeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::unique_ptr<Device>& kept = keptDevices->byName[GetParam()];
    if (!kept) openOrSkip(GetParam(), kept);
  }

  static Device& device() { return *keptDevices->byName[GetParam()]; }
};

}  // namespace meniscus::test

/// As ON_EVERY_RAY_PATH.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ON_KEPT_DEVICES(Suite)                                                    \
  using Suite = meniscus::test::KeptDeviceTest;                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "vulkan", "pipeline"), \
                           [](const auto& device) { return device.param; })
// NOLINTEND(bugprone-macro-parentheses)
