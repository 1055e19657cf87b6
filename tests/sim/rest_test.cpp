// Water that starts at rest must stay so from the first step, whatever its bank and its depth.
#include <fmt/core.h>

#include <numbers>

#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// The pressure tolerance times half the speed of a fall through the depth.
constexpr double stillSpeed = 1e-3;

Scene poolAround(const std::vector<Shape>& solids, double cell, double depth) {
  Scene scene = tank({0.6, 0.32, 0.6}, cell, depth);
  for (const Shape& shape : solids) scene.solids.push_back({.shape = shape});
  return scene;
}

std::vector<Shape> turnedBox() {
  std::vector<Shape> sides;
  for (const double degrees : {30, 120, 210, 300}) {
    const double turn = glm::radians(degrees);
    sides.push_back(
        {ShapeKind::plane, {0.3 + 0.2 * cos(turn), 0, 0.3 - 0.2 * sin(turn)}, {90, degrees - 90, 0}});
  }
  return sides;
}

/// The lower half of a ball, as a single sheet with water inside and out.
std::vector<Shape> bowl() {
  Shape shape = shapeOf(globe(0.26f, 24, 12));
  shape.position = {0.3, 0.26, 0.3};
  return {shape};
}

double topSpeedUntil(World& world, double time) {
  double topSpeed = 0;
  while (world.stepToward(time)) topSpeed = maxOrNan(topSpeed, world.measure(WithSurface::no).maxSpeed);
  return topSpeed;
}

TEST(Rest, WaterStaysStillInTheWedgeUnderABowl) {
  World world(poolAround(bowl(), 0.02, 0.2), onCpu);
  EXPECT_LT(topSpeedUntil(world, 0.1), stillSpeed);
}

TEST(Rest, WaterStaysStillInATurnedBoxAndInABowl) {
  for (const auto& [name, solids] : {std::pair("In a turned box, ", turnedBox()), {"In a bowl, ", bowl()}}) {
    Scene scene = poolAround(solids, quickOrFull(0.04, 0.02), 0.2);
    addProbe(scene, ProbeKind::pressure, {.position = {0.3, 0.001, 0.3}});
    addProbe(scene, ProbeKind::height, {.position = {0.4, 0, 0.35}});
    World world(scene, onCpu);
    const double volume = *world.measure().volume;
    double level = probeValue(world, 1);
    double topSpeed = 0;
    double shimmer = 0;
    for (int frame = 1; frame <= quickOrFull(90, 1800); ++frame) {
      topSpeed = maxOrNan(topSpeed, topSpeedUntil(world, frame / 30.0));
      const double before = std::exchange(level, probeValue(world, 1));
      shimmer = maxOrNan(shimmer, std::abs(level - before));
    }
    expectFigure(name + std::string("top speed, m/s"), topSpeed, 0, stillSpeed);
    expectFigure(name + std::string("change of level in a frame, m"), shimmer, 0, stillSpeed / 30);
    expectFigure(name + std::string("pressure 0.199 m deep, Pa"), probeValue(world), 1948.7, 5);
    EXPECT_NEAR(*world.measure().volume, volume, 1e-3 * volume);
  }
}

TEST(SlopingBanks, StirNoWaterWhereverTheLevelLiesOnTheGrid) {
  const std::vector<Shape> overhang{sphereAt({0.31, 0.29, 0.3}, 0.15)};
  const std::vector<Shape> island{sphereAt({0.31, 0.05, 0.3}, 0.2)};
  for (const std::vector<Shape>& solids : {bowl(), overhang, island}) {
    for (const double depth : {0.207, 0.22, 0.233}) {  // The second is on the cells' centres.
      World world(poolAround(solids, 0.04, depth), onCpu);
      EXPECT_LT(topSpeedUntil(world, 2), stillSpeed) << depth << " m deep";
    }
  }
}

TEST(SlopingBanks, StirNoWaterWhenGravityIsAlongAnotherAxis) {
  Scene scene = tank({0.4, 0.4, 0.4}, 0.04);
  scene.domain.gravity = {0, 0, 9.81};
  scene.fills.push_back({boxBetween({0, 0, 0.19}, {0.4, 0.4, 0.4})});
  scene.solids.push_back({.shape = sphereAt({0.2, 0.21, 0.3}, 0.15)});
  World world(scene, onCpu);
  EXPECT_LT(topSpeedUntil(world, 1), stillSpeed);
}

TEST(SlopingBanks, StirNoWaterOnVulkan) {
  SKIP_WITHOUT_VULKAN();
  World world(poolAround(bowl(), 0.04, 0.207), onVulkan);
  EXPECT_LT(topSpeedUntil(world, 0.1), stillSpeed);
}

}  // namespace
}  // namespace meniscus::test
