// What decides a step's speed on a GPU, as far as it can be counted without one. The bounds on dispatches
// have nothing to spare, so that a new pass is noticed.
#include <gtest/gtest.h>

#include "device/vulkan/api.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// Counts the calls of one of Vulkan's functions while it lives.
template <auto& function>
class CallCounter {
 public:
  CallCounter() {
    calls = 0;
    real = std::exchange(function, [](auto... arguments) { return ++calls, real(arguments...); });
  }
  CallCounter(const CallCounter&) = delete;
  CallCounter& operator=(const CallCounter&) = delete;
  ~CallCounter() { function = real; }

  static inline int calls = 0;

 private:
  static inline std::remove_reference_t<decltype(function)> real = nullptr;
};

struct StepCost {
  std::uint64_t waits;
  std::uint64_t dispatches;
  uint iterations;
};

StepCost costOfStep(World& world) {
  WorldState& state = stateOf(world);
  const WorkCounts before = state.device->counts();
  const uint iterations =
      state.simulation.step(std::min(state.simulation.longestStep(), 1.0 / 120)).iterations;
  const WorkCounts after = state.device->counts();
  return {after.waits - before.waits, after.dispatches - before.dispatches, iterations};
}

TEST(GpuCost, TheDamsStepWaitsOnceAndHasFewDispatches) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = damScene(0.04);
  scene.liquid.adaptive = false;
  World world(scene, onVulkan);
  costOfStep(world);
  uint last = costOfStep(world).iterations;
  for (int step = 0; step < 3; ++step) {
    const auto [waits, dispatches, iterations] = costOfStep(world);
    const uint queued = last / 2 * 2 + 2;
    ASSERT_LE(iterations, queued);
    EXPECT_EQ(waits, 1);
    EXPECT_LE(dispatches, 68 + 10 * queued);
    last = iterations;
  }
}

TEST(GpuCost, ASteadyFrameWithAnEmitterAndADrainAllocatesAndRecordsNothing) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.4, 0.6, 0.4}, 0.04);
  scene.emitters = {{.position = {0.2, 0.5, 0.2}, .direction = {0, -1, 0}, .radius = 0.07, .speed = 1}};
  scene.drains = {{boxBetween({0.1, 0, 0.1}, {0.3, 0.05, 0.3})}};
  World world(scene, onVulkan);
  world.advanceTo(1);

  const Device& device = *stateOf(world).device;
  const std::uint64_t waits = device.counts().waits;
  const std::uint64_t steps = world.steps();
  const CallCounter<vkAllocateMemory> allocations;
  const CallCounter<vkEndCommandBuffer> recordings;
  for (int frame = 61; frame <= 80; ++frame) world.advanceTo(frame / 60.0);
  EXPECT_EQ(allocations.calls, 0);
  EXPECT_EQ(recordings.calls, 0);
  EXPECT_EQ(device.counts().waits - waits, world.steps() - steps);
  EXPECT_GT(stateOf(world).simulation.sources.drainedParticles(), 1000);
}

/// A world's first step has no earlier size to go by, and so labels in separate dispatches.
TEST(GpuCost, LabellingInOneWorkgroupGivesTheBitsOfSeparateDispatches) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({1.1, 0.6, 0.2}, 0.05, 0.1);
  scene.fills.push_back({boxBetween({0, 0.3, 0}, {1.1, 0.45, 0.2})});
  for (const double x : {0.25, 0.5, 0.8})  // Four pockets, of two sizes.
    scene.fills.push_back({boxBetween({x, 0, 0}, {x + 0.1, 0.4, 0.2})});
  World world(scene, onVulkan);
  costOfStep(world);
  World resumed(scene, onVulkan);
  restoreState(resumed, saveState(world, Saved::checkpoint));

  const auto dispatchesOf = [](World& any) {
    const std::uint64_t before = stateOf(any).device->counts().dispatches;
    stateOf(any).simulation.step(0.005);
    return stateOf(any).device->counts().dispatches - before;
  };
  EXPECT_NE(dispatchesOf(world), dispatchesOf(resumed));
  EXPECT_EQ(world.stateHash(), resumed.stateHash());
}

TEST(GpuCost, FreeBodiesAddThreeWaits) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.6, 0.5, 0.4}, 0.05, 0.25);
  scene.solids = {{.shape = sphereAt({0.15, 0.25, 0.2}, 0.1), .density = 500},
                  {.shape = boxBetween({0.35, 0.2, 0.1}, {0.55, 0.3, 0.3}), .density = 400}};
  World world(scene, onVulkan);
  std::vector<std::uint64_t> waits(9);
  for (std::uint64_t& ofStep : waits) ofStep = costOfStep(world).waits;
  std::ranges::sort(waits);
  EXPECT_LE(waits[waits.size() / 2], 4);
}

}  // namespace
}  // namespace meniscus::test
