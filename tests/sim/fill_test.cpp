// A fill starts with its true volume, wherever its sides fall on the grid.
#include <numbers>

#include <gtest/gtest.h>
#include "support/scenes.h"

namespace meniscus::test {
namespace {

constexpr double cell = 0.02;

/// As the particles carry it, and as the surface encloses it, each within its share.
void expectVolume(Scene scene, double volume, double carriedError, double enclosedError) {
  addProbe(scene, ProbeKind::volume, boxBetween({}, scene.domain.size));
  World world(scene, onCpu);
  EXPECT_NEAR(probeValue(world) / volume, 1, carriedError);
  EXPECT_NEAR(*world.measure().volume / volume, 1, enclosedError);
}

TEST(Fills, APoolHasItsDepth) {
  for (const double depth : {0.064, 0.067, 0.076})
    expectVolume(tank({0.2, 0.2, 0.1}, cell, depth), 0.02 * depth, 0.003, 0.005);
}

TEST(Fills, ABlockAndABallOfTenCellsAcrossHaveTheirVolume) {
  Scene scene = tank({0.4, 0.4, 0.4}, cell);
  scene.fills.push_back({boxBetween({0.096, 0.097, 0.116}, {0.304, 0.284, 0.323})});
  expectVolume(scene, 0.208 * 0.187 * 0.207, 0.005, 0.025);  // Its edges are drawn rounded.
  scene.fills[0].shape = sphereAt({0.203, 0.199, 0.206}, 0.1);
  expectVolume(scene, 4 * std::numbers::pi / 3 * 1e-3, 0.005, 0.02);
}

TEST(Fills, LeaveNoGapAgainstAWallASolidOrEachOther) {
  Scene scene = tank({0.207, 0.2, 0.1}, cell);
  scene.solids.push_back({.shape = boxBetween({-1, -1, -1}, {0.043, 1, 1})});
  scene.fills.push_back({boxBetween({0.043, 0, 0}, {0.115, 0.087, 0.1})});
  scene.fills.push_back({boxBetween({0.115, 0, 0}, {0.207, 0.087, 0.1})});
  World world(scene, onCpu);
  EXPECT_NEAR(*world.measure().volume / (0.164 * 0.087 * 0.1), 1, 0.005);
  world.advanceTo(0.1);
  EXPECT_LT(world.measure().maxSpeed, 1e-3);
}

TEST(Fills, PutNothingBeyondASolidThatTheyRunInto) {
  Scene scene = tank({0.2, 0.1, 0.1}, cell);
  scene.solids.push_back({.shape = boxBetween({0.06, -1, -1}, {0.104, 1, 1})});
  scene.fills.push_back({boxBetween({}, {0.104, 0.06, 0.1})});
  EXPECT_EQ(estimate(scene).particles, 3u * 3 * 5 * 8);
}

TEST(Fills, KeepTheirVolumeInEnergiesAndAccounts) {
  Scene scene = tank({0.1, 0.2, 0.1}, cell);
  scene.domain.open = {Side::minusY};
  scene.fills.push_back({boxBetween({0, 0.1, 0}, {0.1, 0.165, 0.1}), {0, -1, 0}});
  addProbe(scene, ProbeKind::volume, boxBetween({}, scene.domain.size));
  const double volume = 0.01 * 0.065;
  World world(scene, onCpu);
  EXPECT_NEAR(world.measure().kineticEnergy, 0.5 * 998.207 * volume, 1e-5);
  for (const double time : {0.09, 0.3}) {
    world.advanceTo(time);
    EXPECT_GT(world.measure().drained, 0);
    EXPECT_NEAR(world.measure().drained + probeValue(world), volume, 1e-5 * volume);
  }
  EXPECT_EQ(world.measure().particles, 0u);
}

}  // namespace
}  // namespace meniscus::test
