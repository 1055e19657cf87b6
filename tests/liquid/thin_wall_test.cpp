// Solids thinner than a cell: what they hold back, hold and displace.
#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "core/vectors.h"
#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

constexpr double water = 998.207;
constexpr double gravity = 9.81;

/// A plate 1 mm thick parts a tank, with water 0.2 m deep on one side and 0.08 m on the other.
Scene partedTank(double x, double heading) {
  Scene scene = tank({0.4, 0.3, 0.2}, 0.02, 0.08);
  const dvec3 across = glm::dquat(radians(dvec3(0, heading, 0))) * dvec3(1, 0, 0);
  scene.fills.push_back({{.position = toPublic(dvec3(x, 0.1, 0.1) - 0.25 * across),
                          .rotation = {0, heading, 0},
                          .size = {0.5, 0.2, 1}}});
  scene.solids.push_back(
      {"plate", {.position = {x, 0.15, 0.1}, .rotation = {0, heading, 0}, .size = {0.001, 0.4, 0.5}}});
  for (const double side : {0.05, 0.35}) addProbe(scene, ProbeKind::height, {.position = {side, 0, 0.1}});
  return scene;
}

TEST(ThinWall, KeepsTwoLevelsApartAndFeelsTheirDifference) {
  for (const auto& [x, heading] : {std::pair(0.2, 0.0), {0.21, 0.0}, {0.1937, 25.0}, {0.2, 45.0}}) {
    World world(partedTank(x, heading), onCpu);
    world.advanceTo(quickOrFull(1.0, 10.0));
    expectFigure(fmt::format("at x = {} m and {}°, high side, mm", x, heading), 1000 * probeValue(world, 0),
                 200, 2);
    expectFigure("low side, mm", 1000 * probeValue(world, 1), 80, 2);
    const double thrust = water * gravity * 0.2 * (0.2 * 0.2 - 0.08 * 0.08) / 2;
    expectFigure("thrust, N", bodyOf(world).force.value().x, thrust, 0.02 * thrust);
    EXPECT_LT(world.measure(WithSurface::no).maxSpeed, 0.02);
  }
}

TEST(ThinWall, HoldsWithFlipViscosityAndTension) {
  for (int kind = 0; kind < 3; ++kind) {
    Scene scene = partedTank(0.1937, 25);
    if (kind == 0) scene.liquid.transfer = Transfer::flip;
    if (kind == 1) scene.liquid.viscosity = 0.01;
    if (kind == 2) scene.liquid.surfaceTension = 2;
    World world(scene, onCpu);
    world.advanceTo(0.7);
    EXPECT_NEAR(probeValue(world, 0), 0.2, 0.003) << kind;
    EXPECT_NEAR(probeValue(world, 1), 0.08, 0.003) << kind;
    // Tension this strong stirs the liquid at 0.06 m/s beside a thick wall too.
    EXPECT_LT(world.measure(WithSurface::no).maxSpeed, kind == 2 ? 0.1 : 0.05) << kind;
  }
}

TEST(ThinWall, LetsNoMotionThrough) {
  Scene scene = partedTank(0.1937, 25);
  scene.fills[1].velocity = {-0.5, 0, 0.3};
  addProbe(scene, ProbeKind::velocity, {.position = {0.21, 0.04, 0.1}});
  World world(scene, onCpu);
  const Series speed(world, 0.6, 0.02, [](World& now) { return probeValue(now, 2); });
  EXPECT_GT(world.measure(WithSurface::no).maxSpeed, 0.1);
  EXPECT_LT(std::ranges::max(speed.values), 0.005);
}

TEST(ThinWall, ActsOnVulkanAsOnTheCpu) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = partedTank(0.1937, 25);
  scene.domain.cell = 0.025;
  scene.fills[1].velocity = {-0.5, 0, 0.3};
  scene.solids.push_back(
      {.name = "tile",
       .shape = {.position = {0.08, 0.1, 0.1}, .rotation = {10, 0, 20}, .size = {0.08, 0.004, 0.08}},
       .density = 2500});
  World onHost(scene, onCpu);
  World onDevice(scene, onVulkan);
  onHost.advanceTo(0.05);
  onDevice.advanceTo(0.05);
  EXPECT_NEAR(bodyOf(onDevice).force.value().x / bodyOf(onHost).force.value().x, 1, 0.005);
  EXPECT_LT(distance(toVector(onDevice.body("tile").position), toVector(onHost.body("tile").position)), 1e-4);
  EXPECT_NEAR(onDevice.measure().kineticEnergy / onHost.measure().kineticEnergy, 1, 0.01);
}

/// A tap fills the vessel to 0.1 m. The level then shows how wide the liquid takes it to be.
void expectTrueCapacity(const std::string& name, Shape vessel, double area, double floor = 0.0231) {
  Scene scene = tank({0.3, 0.24, 0.3}, 0.0125);
  vessel.position = {0.1523, floor - *vessel.wall + 0.09, 0.15};
  scene.solids.push_back({.shape = vessel});
  scene.emitters.push_back({.position = {0.15, 0.13, 0.15},
                            .radius = 0.04,
                            .speed = 0.4,
                            .stop = 0.1 * area / (std::numbers::pi * 0.04 * 0.04 * 0.4)});
  scene.forces.push_back({boxBetween({}, {0.3, floor + 0.105, 0.3}), ForceKind::drag, {0, 1, 0}, 5});
  World world(scene, onCpu);
  world.advanceTo(quickOrFull(3.0, 6.0));
  const Measurements end = world.measure();
  const double depth = 2 * (end.potentialEnergy / (water * gravity * end.emitted) - floor);
  expectFigure(name + ", capacity, l", 1000 * end.emitted * 0.1 / depth, 100 * area, area);
  expectFigure("enclosed by the surface, l", 1000 * end.volume.value(), 1000 * end.emitted, 20 * end.emitted);
}

TEST(Vessel, HoldsItsTrueVolume) {
  expectTrueCapacity("cup", cupAt({}, 0.081, 0.18, 0.001), std::numbers::pi * 0.08 * 0.08);
  expectTrueCapacity("tin with its floor just above cell centres",
                     {.size = {0.171, 0.18, 0.121}, .wall = 0.0005}, 0.17 * 0.12, 0.0192);
  expectTrueCapacity("turned tin", {.rotation = {0, 20, 0}, .size = {0.171, 0.18, 0.121}, .wall = 0.0005},
                     0.17 * 0.12);
}

TEST(Fish, DisplacesOnlyItsTrueVolumeWithFinsThinnerThanACell) {
  Mesh fish = block({-0.1, -0.03, -0.02}, {0.1, 0.03, 0.02});
  fish = together(fish, block({0.09, -0.06, -0.001}, {0.18, 0.06, 0.001}));
  fish = together(fish, block({-0.05, -0.001, -0.09}, {0.03, 0.001, 0.09}));
  const double volume = 0.2 * 0.06 * 0.04 + (0.09 * 0.12 - 0.01 * 0.06) * 0.002 + 0.08 * 0.14 * 0.002;
  for (const Vec3 rotation : {Vec3{}, Vec3{25, 40, 10}}) {
    Scene scene = tank({0.5, 0.4, 0.4}, 0.02, 0.34);
    scene.solids.push_back({"fish", shapeOf(fish)});
    scene.solids[0].shape.position = {0.22, 0.16, 0.2};
    scene.solids[0].shape.rotation = rotation;
    World world(scene, onCpu);
    world.advanceTo(0.2);
    expectFigure(rotation.x == 0 ? "lift, N" : "turned, lift, N", bodyOf(world).force.value().y,
                 water * gravity * volume, 0.02 * water * gravity * volume);
    expectFigure("water that it leaves out, l", 68 - litresIn(world.particles()), 1000 * volume, 50 * volume);
  }
}

TEST(Surface, NeverShowsThroughAThinWall) {
  Scene scene = tank({0.16, 0.16, 0.16}, 0.008);
  scene.solids.push_back({"cup", cupAt({0.0813, 0.08, 0.08}, 0.0505, 0.12, 0.0005)});
  scene.fills.push_back(
      {{.kind = ShapeKind::cylinder, .position = {0.0813, 0.0505, 0.08}, .radius = 0.05, .height = 0.06},
       {0.3, 0, 0.1}});
  World world(scene, onCpu);
  world.advanceTo(0.15);
  const auto wetShareAt = [&](double radius) {
    std::vector<Vec3> points;
    points.reserve(2000);
    for (int i = 0; i < 2000; ++i)
      points.push_back({0.0813 + radius * std::cos(i), 0.022 + 0.03 * i / 2000, 0.08 + radius * std::sin(i)});
    return double(std::ranges::count_if(world.sampleSurface(points), &SurfaceSample::isInside)) / 2000;
  };
  EXPECT_EQ(wetShareAt(0.0495), 1);
  for (const double radius : {0.0507, 0.052, 0.055}) EXPECT_EQ(wetShareAt(radius), 0) << radius;
}

}  // namespace
}  // namespace meniscus::test
