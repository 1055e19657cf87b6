#include <gtest/gtest.h>

#include "support/scenes.h"

namespace meniscus::test {
namespace {

Scene damInAHall() {
  Scene scene = tank({1, 2, 0.4}, 0.05);
  scene.time.duration = 0.5;
  scene.fills = {{boxBetween({}, {0.3, 0.3, 0.4})}};
  return scene;
}

Solid fanAt(Vec3 position, double length, Vec3 degreesPerSecond) {
  return {.shape = {.position = position, .size = {length, 0.1, 0.1}},
          .keyframes = {{0}, {1, {}, degreesPerSecond}}};
}

TEST(TimeStep, IgnoresASolidThatCannotReachTheLiquid) {
  World alone(damInAHall(), onCpu);
  alone.advanceTo(0.5);
  const double energy = alone.measure(WithSurface::no).kineticEnergy;
  for (const Solid& fan : {fanAt({5, 3, -5}, 3, {0, 0, 720}), fanAt({0.5, 1.2, 0.2}, 3, {0, 7200, 0}),
                           fanAt({0.2, 0.2, -0.25}, 1, {0, 0, 15'000})}) {
    Scene scene = damInAHall();
    scene.solids = {fan};
    World world(scene, onCpu);
    world.advanceTo(0.5);
    EXPECT_EQ(world.steps(), alone.steps());
    EXPECT_NEAR(world.measure(WithSurface::no).kineticEnergy, energy, 0.01 * energy);
  }
}

TEST(TimeStep, FollowsASolidThatComesFromAfar) {
  Scene scene = tank({0.4, 2, 0.4}, 0.05, 0.3);
  scene.solids = {
      {.shape = sphereAt({}, 0.1), .keyframes = {{0, Vec3{0.2, 6.2, 0.2}}, {0.2, Vec3{0.2, 0.2, 0.2}}}}};
  World world(scene, onCpu);
  double longestDry = 0;
  for (double before = 0; world.stepToward(0.2); before = world.time()) {
    const double travel = 30 * (world.time() - before);
    if (6.1 - 30 * world.time() < 0.3) {
      EXPECT_LT(travel, 1.51 * 0.05);
    } else {
      longestDry = std::max(longestDry, travel);
    }
  }
  EXPECT_GT(longestDry, 5 * 0.05);
}

TEST(TimeStep, EstimateBracketsTheStepsTaken) {
  Scene still = tank({0.4, 0.4, 0.4}, 0.04, 0.2);
  still.time = {.duration = 0.5, .fps = 24};
  Scene stirred = still;
  stirred.solids = {fanAt({0.2, 0.3, 0.2}, 0.3, {0, 3600, 0})};
  for (const Scene& scene : {still, stirred, damInAHall()}) {
    World world(scene, onCpu);
    for (int frame = 1; frame < frameCount(scene.time); ++frame) world.advanceTo(frame / scene.time.fps);
    const auto [fewest, most] = estimate(scene).steps;
    EXPECT_LE(fewest, world.steps());
    EXPECT_LE(world.steps(), 1.3 * most);
    EXPECT_LE(most, 4 * world.steps());
  }
  // 4 √(g / h) = 63 steps a second, so 3 in each of 12 frames.
  EXPECT_EQ(estimate(still).steps[0], 36);
}

}  // namespace
}  // namespace meniscus::test
