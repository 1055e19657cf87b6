// What decides a step's speed on a GPU, as far as it can be counted without one. The bounds on dispatches
// have nothing to spare, so that a new pass is noticed.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numeric>

#include "device/vulkan/api.h"
#include "meniscus/view.h"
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
  std::uint64_t overlappedWaits;
  std::uint64_t dispatches;
  uint iterations;
};

StepCost costOfStep(World& world) {
  WorldState& state = stateOf(world);
  const WorkCounts before = state.device->counts();
  const uint iterations =
      state.simulation.step(std::min(state.simulation.longestStep(), 1.0 / 120)).iterations;
  const WorkCounts after = state.device->counts();
  return {after.waits - before.waits, after.overlappedWaits - before.overlappedWaits,
          after.dispatches - before.dispatches, iterations};
}

/// A step whose solve needs more iterations than were queued has to wait for them.
StepCost usualCostOf(World& world, std::uint64_t StepCost::*figure) {
  std::vector<StepCost> costs(7);
  for (StepCost& cost : costs) cost = costOfStep(world);
  std::ranges::sort(costs, {}, figure);
  return costs[costs.size() / 2];
}

uint iterationsQueuedAfter(uint last) { return last / 2 * 2 + 2; }

TEST(GpuCost, TheDamsStepNeverLeavesTheGpuIdleAndHasFewDispatches) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = damScene(0.04);
  scene.liquid.adaptive = false;
  World world(scene, onVulkan);
  costOfStep(world);
  uint last = costOfStep(world).iterations;
  for (int step = 0; step < 3; ++step) {
    const auto [waits, overlappedWaits, dispatches, iterations] = costOfStep(world);
    const uint queued = iterationsQueuedAfter(last);
    ASSERT_LE(iterations, queued);
    EXPECT_EQ(waits, 0);
    EXPECT_EQ(overlappedWaits, 1);
    EXPECT_LE(dispatches, 35 + 10 * queued);
    last = iterations;
  }
}

TEST(GpuCost, OfTheWholeDam) {
  SKIP_WITHOUT_VULKAN();
  if (!isFullSize()) GTEST_SKIP() << "it takes minutes; set MENISCUS_FULL_SIZE";
  for (const bool isAdaptive : {false, true}) {
    Scene scene = damScene(0.04);
    scene.liquid.adaptive = isAdaptive;
    World world(scene, onVulkan);
    std::vector<std::uint64_t> dispatches;
    StepCost all{};
    for (uint last = costOfStep(world).iterations; world.time() < 2;) {
      const StepCost cost = costOfStep(world);
      const uint queued = iterationsQueuedAfter(std::exchange(last, cost.iterations));
      dispatches.push_back(cost.dispatches - std::uint64_t{10} * queued);
      all.waits += min(cost.waits, std::uint64_t{1});
      all.overlappedWaits += cost.overlappedWaits;
      all.iterations += cost.iterations > queued ? 1 : 0;
    }
    std::ranges::sort(dispatches);
    const std::size_t steps = dispatches.size();
    fmt::print(
        "adaptive {}: {} steps with {} overlapped waits; {} left the GPU idle, {} for iterations; "
        "dispatches besides the queued iterations: least {}, median {}, mean {:.1f}\n",
        isAdaptive, steps, all.overlappedWaits, all.waits, all.iterations, dispatches[0],
        dispatches[steps / 2], double(std::reduce(dispatches.begin(), dispatches.end())) / double(steps));
    if (!isAdaptive) {
      EXPECT_LE(dispatches[steps / 2], 40);
    }
  }
}

Scene tapOverDrain() {
  Scene scene = tank({0.4, 0.6, 0.4}, 0.04);
  scene.emitters = {{.position = {0.2, 0.5, 0.2}, .direction = {0, -1, 0}, .radius = 0.07, .speed = 1}};
  scene.drains = {{boxBetween({0.1, 0, 0.1}, {0.3, 0.05, 0.3})}};
  return scene;
}

TEST(GpuCost, ASteadyFrameWithAnEmitterAndADrainAllocatesAndRecordsNothing) {
  SKIP_WITHOUT_VULKAN();
  World world(tapOverDrain(), onVulkan);
  world.advanceTo(1);

  const Device& device = *stateOf(world).device;
  const WorkCounts before = device.counts();
  const std::uint64_t steps = world.steps();
  const CallCounter<vkAllocateMemory> allocations;
  const CallCounter<vkEndCommandBuffer> recordings;
  for (int frame = 61; frame <= 80; ++frame) world.advanceTo(frame / 60.0);
  EXPECT_EQ(allocations.calls, 0);
  EXPECT_EQ(recordings.calls, 0);
  EXPECT_EQ(device.counts().waits, before.waits);
  EXPECT_EQ(device.counts().overlappedWaits - before.overlappedWaits, world.steps() - steps);
  EXPECT_GT(stateOf(world).simulation.sources.drainedParticles(), 1000);
}

/// A picture whose paths need another number of rounds than the last has other commands, and is not steady.
void expectSteadyPictures(bool usesPipeline) {
  Scene scene = tapOverDrain();
  scene.render = {.size = {32, 24}, .mode = RenderMode::realtime, .photons = 1024};
  World world(scene,
              {.kind = DeviceKind::vulkan, .rayPipeline = usesPipeline, .forceRayPipeline = usesPipeline});
  View view(world);
  Device& device = *stateOf(world).device;
  std::uint64_t lastDispatches = 0;
  int steadyFrames = 0;
  for (int frame = 60; frame < 90; ++frame) {
    const CallCounter<vkAllocateMemory> allocations;
    const CallCounter<vkEndCommandBuffer> recordings;
    const std::uint64_t waits = device.counts().waits;
    world.advanceTo(frame / 60.0);
    const std::uint64_t before = device.counts().dispatches;
    view.beginRender();
    const std::uint64_t dispatches = device.counts().dispatches - before;
    if (std::exchange(lastDispatches, dispatches) != dispatches || frame < 70) continue;
    ++steadyFrames;
    EXPECT_EQ(allocations.calls, 0) << frame;
    EXPECT_EQ(recordings.calls, 0) << frame;
    EXPECT_EQ(device.counts().waits, waits) << frame;
  }
  EXPECT_GE(steadyFrames, 15);
}

TEST(GpuCost, NorDoesItsPicture) {
  SKIP_WITHOUT_VULKAN();
  expectSteadyPictures(false);
}

TEST(GpuCost, NorDoesItsPictureOnTheRayPipeline) {
  USE_RAY_PIPELINE_OR_SKIP();
  expectSteadyPictures(true);
}

TEST(GpuCost, MergedParticlesLeaveTheGpuBusy) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.4, 1.6, 0.2}, 0.05, 1.3);
  World world(scene, onVulkan);
  const StepCost cost = usualCostOf(world, &StepCost::waits);
  ASSERT_GT(stateOf(world).simulation.solver.resampler().mergedAway(), 0);
  EXPECT_EQ(cost.waits, 0);
  EXPECT_EQ(cost.overlappedWaits, 2);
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

TEST(GpuCost, FreeBodiesLeaveTheGpuIdleOnceAStep) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.6, 0.5, 0.4}, 0.05, 0.25);
  scene.solids = {{.shape = sphereAt({0.15, 0.25, 0.2}, 0.1), .density = 500},
                  {.shape = boxBetween({0.35, 0.2, 0.1}, {0.55, 0.3, 0.3}), .density = 400}};
  World world(scene, onVulkan);
  const StepCost cost = usualCostOf(world, &StepCost::waits);
  EXPECT_EQ(cost.waits, 1);
  EXPECT_EQ(cost.overlappedWaits, 2);
}

}  // namespace
}  // namespace meniscus::test
