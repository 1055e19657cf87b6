// The bytes that a GPU's step moves; see traffic_meter.h.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "grid/tile_kernels.h"
#include "sim/saved_state.h"
#include "sim/traffic_meter.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

class GpuTraffic : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_VULKAN();
    if (!listVulkanDevices()[0].software) GTEST_SKIP() << "the meter needs a software driver";
    // Unoptimised, lavapipe prepares the metered kernels in seconds and not minutes.
    setVariable("GALLIVM_PERF", "nopt");
    meter.emplace();
  }
  void TearDown() override { setVariable("GALLIVM_PERF", nullptr); }

  /// For each particle that was seeded, as the mean of a step at each of some times.
  double bytesOfStep(const Scene& scene, const std::vector<double>& times) {
    World ahead(scene, onCpu);  // It gets there much sooner.
    World world(scene, onVulkan);
    WorldState& state = stateOf(world);
    const double steps = double(times.size() * state.simulation.solver.wholeParticles());
    std::map<std::string, double> byKernel;
    for (const double time : times) {
      ahead.advanceTo(time);
      restoreState(world, saveState(ahead, Saved::checkpoint));
      world.stepToward(time + 1);  // The first after a restore makes room for its arrays.
      const std::uint64_t iterations = world.pressureIterations();
      for (const auto& [kernel, bytes] : meter->measure(*state.device, [&] { world.stepToward(time + 1); }))
        byKernel[kernel] += bytes / steps;
      fmt::print("{} s: {} iterations\n", time, world.pressureIterations() - iterations);
    }
    double total = 0;
    for (const auto& [kernel, bytes] : byKernel) {
      if (bytes >= 0.5) fmt::print("{:28}{:6.1f}\n", kernel, bytes);
      total += bytes;
    }
    fmt::print("{:28}{:6.1f}\n", "all", total);
    return total;
  }

  std::optional<TrafficMeter> meter;
};

TEST_F(GpuTraffic, TheMeterCountsASectorOnceInEachDispatch) {
  constexpr uint words = 8000;
  const std::unique_ptr<Device> device = openVulkanDevice(SoftwareDrivers::allowed);
  const Buffer<uint> source = device->store(std::vector<uint>(words, 7));
  const Buffer<uint> target = device->allocate<uint>(words);
  // It reads both arrays, and writes only what differs.
  const CopyWordsArgs copy{.source = source, .target = target};
  const auto bytes = meter->measure(*device, [&] {
    device->run(copy, words);
    device->run(copy, words);
  });
  constexpr double ofArguments = 400;
  EXPECT_NEAR(bytes.at("copyWords"), 5 * sizeof(uint) * words + ofArguments / 2, ofArguments / 2);
  EXPECT_EQ(device->download(target), device->download(source));
}

/// Of the benchmark at 800k.
TEST_F(GpuTraffic, OfTheDamsStep) {
  if (!isFullSize()) GTEST_SKIP() << "it takes minutes; set MENISCUS_FULL_SIZE";
  for (const bool isAdaptive : {false, true}) {
    Scene scene = damScene(0.02);
    scene.liquid.adaptive = isAdaptive;
    fmt::print("adaptive {}\n", isAdaptive);
    EXPECT_LE(bytesOfStep(scene, {0.25, 0.75, 1.25, 1.75}), 450);
  }
}

}  // namespace
}  // namespace meniscus::test
