#include <gtest/gtest.h>
#include <algorithm>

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
  // 4 √(g / h) = 63 steps a second at rest, so 3 in each of 12 frames; and down to half that in fast flow.
  EXPECT_EQ(estimate(still).steps[0], 24);
}

/// One particle, far above a pool.
Scene dropOverPool(Vec3 velocity) {
  Scene scene = tank({40, 3, 0.8}, 0.1);
  scene.fills.push_back({boxBetween({}, {0.8, 0.2, 0.8})});
  scene.fills.push_back({boxBetween({1, 2.5, 0.4}, {1.05, 2.55, 0.45}), velocity});
  return scene;
}

TEST(LongSteps, AFastDropDoesNotSetTheStepAndStaysOnItsParabola) {
  World world(dropOverPool({100, 0, 0}), onCpu);
  world.advanceTo(0.3);
  EXPECT_LE(world.steps(), 1 + 300 / 12 + 1) << "its 300 cells take twelve at a time, after the first step";
  const auto [x, y, z] = std::ranges::max(world.particles().positions);
  EXPECT_NEAR(x, 31.025, 1e-3);
  EXPECT_NEAR(y, 2.525 - 9.81 * 0.09 / 2, 1e-3);
}

TEST(LongSteps, AFastDropPassesNoWallWhereverItsStepsEnd) {
  for (const double thickness : {0.01, 0.3}) {
    for (int place = 0; place < 6; ++place) {
      Scene scene = dropOverPool({100, 0, 0});
      const double wall = 10 + 0.21 * place;
      // With many solids, each is listed only near itself.
      for (int row = 0; row < 6; ++row)
        scene.solids.push_back(
            {.shape = boxBetween({wall + 5 * row, -1, -1}, {wall + 5 * row + thickness, 4, 2})});
      World world(scene, onCpu);
      world.advanceTo(0.15);
      EXPECT_NEAR(std::ranges::max(world.particles().positions)[0], wall - 0.02, 0.02)
          << thickness << ' ' << place;
    }
  }
}

}  // namespace
}  // namespace meniscus::test
