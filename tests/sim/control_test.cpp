// What a program that links the library does between steps: moving solids, and reading the liquid.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "sim/saved_state.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

const Keyframe stroke{0.4, Vec3{0.4, 0.1, 0.2}, Vec3{0, 30, 0}};

/// A paddle that can move, and a ball in its way.
Scene paddlingPool() {
  Scene scene = tank({0.8, 0.4, 0.4}, 0.04, 0.16);
  scene.solids = {
      {.name = "paddle", .shape = boxBetween({0.1, 0, 0.1}, {0.18, 0.3, 0.3}), .keyframes = {{0}}},
      {.name = "ball", .shape = sphereAt({0.3, 0.16, 0.2}, 0.06), .density = 500},
      {.name = "post", .shape = sphereAt({0.7, 0, 0}, 0.06)},
  };
  return scene;
}

TEST(MovedSolid, PushesLiquidAndBodiesExactlyAsKeyframesDo) {
  Scene scene = paddlingPool();
  World moved(scene, onCpu);
  moved.moveSolid("paddle", stroke);
  scene.solids[0].keyframes.push_back(stroke);
  World keyframed(scene, onCpu);
  for (World* world : {&moved, &keyframed}) world->advanceTo(0.3);
  EXPECT_EQ(moved.stateHash(), keyframed.stateHash());
  EXPECT_EQ(moved.body("paddle").force.value().x, keyframed.measure().bodies[0].force.value().x);
  EXPECT_GT(moved.body("ball").position.x, 0.4);
}

TEST(MovedSolid, FrameByFrameItArrivesWithItsSpeedAndThenStays) {
  World world(paddlingPool(), onCpu);
  for (int frame = 1; frame <= 5; ++frame) {
    world.moveSolid("paddle", {frame / 30.0, Vec3{0.14 + 0.01 * frame, 0.15, 0.2}});
    world.advanceTo(frame / 30.0);
    EXPECT_NEAR(world.body("paddle").velocity.x, 0.3, 1e-6);
  }
  world.advanceTo(0.2);
  EXPECT_NEAR(world.body("paddle").position.x, 0.19, 1e-12);
  EXPECT_EQ(world.body("paddle").velocity.x, 0);
}

TEST(MovedSolid, ACheckpointHoldsTheMoveOrItsAbsence) {
  World world(paddlingPool(), onCpu);
  const Record unmoved = saveState(world, Saved::checkpoint);
  world.advanceTo(0.05);
  world.moveSolid("paddle", stroke);
  world.advanceTo(0.15);
  World resumed(paddlingPool(), onCpu);
  restoreState(resumed, saveState(world, Saved::checkpoint));
  EXPECT_FALSE(resumed.body("paddle").force);
  for (World* each : {&world, &resumed}) each->advanceTo(0.3);
  EXPECT_EQ(resumed.stateHash(), world.stateHash());

  restoreState(resumed, unmoved);
  resumed.advanceTo(0.1);
  EXPECT_NEAR(resumed.body("paddle").position.x, 0.14, 1e-12);
}

TEST(MovedSolid, WrongMovesAreRefusedWithTheirMend) {
  World world(paddlingPool(), onCpu);
  const auto expectRefusal = [&](const std::string& name, const Keyframe& goal, const char* words) {
    EXPECT_THAT([&] { world.moveSolid(name, goal); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  };
  expectRefusal("oar", stroke, "no solid named");
  expectRefusal("ball", stroke, "set a load");
  expectRefusal("post", stroke, "give it a keyframe");
  expectRefusal("paddle", {0}, "must end after");
  expectRefusal("paddle", {1, Vec3{std::nan(""), 0, 0}}, "position");
}

TEST(Particles, TheirVolumesSumToAFillThatEndsBetweenSites) {
  World world(tank({0.4, 0.4, 0.4}, 0.04, 0.13), onCpu);
  const std::vector<float> volumes = world.particles().volumes;
  EXPECT_NEAR(std::accumulate(volumes.begin(), volumes.end(), 0.0) / (0.4 * 0.4 * 0.13), 1, 1e-3);
}

/// A drop flies over a pool that holds a rock.
void expectSamples(const DeviceOptions& device) {
  Scene scene = tank({0.8, 0.8, 0.4}, 0.02, 0.1);
  scene.fills.push_back({sphereAt({0.2, 0.5, 0.2}, 0.15), {1, 2, 3}});
  scene.solids = {{.shape = sphereAt({0.7, 0, 0.2}, 0.05)}};
  World world(scene, device);
  const std::vector<Vec3> points{{0.5, 0.03, 0.2}, {0.2, 0.3, 0.2},  {0.29, 0.5, 0.2}, {0.29, 50, 0.2},
                                 {0.7, 0.04, 0.2}, {0.9, 0.03, 0.2}, {0.5, -0.1, 0.2}};
  const std::vector<SurfaceSample> samples = world.sampleSurface(points);
  for (std::size_t i = 0; i < points.size(); ++i) EXPECT_EQ(samples[i].isInside, i == 0 || i == 2) << i;
  for (const SurfaceSample& pool : {samples[0], samples[1]}) {
    EXPECT_NEAR(pool.level.value(), 0.1, 0.001);
    EXPECT_NEAR(pool.normal.y, 1, 1e-3);
    EXPECT_EQ(pool.velocity.z, 0);
  }
  for (const SurfaceSample& drop : {samples[2], samples[3]}) {
    EXPECT_NEAR(drop.level.value(), 0.62, 0.002);  // A triangle of 9, 12 and 15 cm.
    EXPECT_NEAR(drop.normal.x, 0.6, 0.05);
    EXPECT_NEAR(drop.velocity.z, 3, 1e-4);
  }
  EXPECT_FALSE(samples[5].level || samples[6].level);
  EXPECT_TRUE(world.sampleSurface({}).empty());
}

TEST(SurfaceSamples, FindThePoolAndTheDropAboveIt) { expectSamples(onCpu); }

TEST(SurfaceSamples, FindThemOnVulkan) {
  SKIP_WITHOUT_VULKAN();
  expectSamples(onVulkan);
}

}  // namespace
}  // namespace meniscus::test
