// Boxes, plates and hulls: their loads, wherever they lie in the grid, and how they float, sink and roll.
#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "core/vectors.h"
#include "support/extremes.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

constexpr double water = 998.207;
constexpr double gravity = 9.81;

/// A case's own cell, and at full size half of it too.
std::vector<double> cellsFrom(double cell) {
  return quickOrFull<std::vector<double>>({cell}, {cell, cell / 2});
}

std::string at(double cell, const std::string& figure) {
  return fmt::format("at {:g} mm, {}", 1000 * cell, figure);
}

Shape boxAt(Vec3 position, Vec3 size, Vec3 rotation = {}) {
  return {.position = position, .rotation = rotation, .size = size};
}

/// Calms the waves, and does nothing to liquid at rest.
void addDrag(Scene& scene, const Shape& where, double rate) {
  scene.forces.push_back({where, ForceKind::drag, {0, 1, 0}, rate});
}

/// Archimedes' force, and its torque about the box's middle, by the midpoint rule.
std::pair<dvec3, dvec3> buoyancyOf(const Shape& box, double level) {
  constexpr int parts = 60;
  const glm::dquat turn(radians(toVector(box.rotation)));
  const dvec3 part = toVector(box.size) / double(parts);
  const double height = dot(abs(dvec3(0, 1, 0) * turn), part);
  dvec3 force(0);
  dvec3 torque(0);
  for (int i = 0; i < parts * parts * parts; ++i) {
    const dvec3 lever =
        turn * ((dvec3(i % parts, i / parts % parts, i / parts / parts) + 0.5 - parts / 2.0) * part);
    const double wet = std::clamp((level - box.position.y - lever.y) / height + 0.5, 0.0, 1.0);
    const dvec3 lift(0, wet * water * gravity * part.x * part.y * part.z, 0);
    force += lift;
    torque += cross(lever, lift);
  }
  return {force, torque};
}

TEST(Box, OnGridPlanesFeelsItsBuoyancy) {
  for (const double cell : cellsFrom(0.02)) {
    Scene scene = tank({0.4, 0.4, 0.4}, cell, 0.3);
    scene.solids.push_back({"box", boxAt({0.2, 0.15, 0.2}, {0.2, 0.1, 0.2})});
    World world(scene, onCpu);
    world.advanceTo(0.2);
    expectFigure(at(cell, "lift, N"), bodyOf(world).force.value().y, 39.17, 0.39);
  }
}

TEST(Box, FeelsArchimedesForceAndTorqueAtAnyOffsetAndAngle) {
  constexpr double cell = 0.02;
  const Vec3 size{0.16, 0.08, 0.12};
  std::mt19937 random(16);
  // Half of the draws are round, so that faces lie on grid planes and edges on the waterline.
  const auto draw = [&](double range, double round) {
    const double value = range * (double(random() % 2001) / 1000 - 1);
    return random() % 2 == 0 ? value : round * std::round(value / round);
  };
  double worstForce = 0;
  double worstTorque = 0;
  for (int trial = 0; trial < quickOrFull(40, 400); ++trial) {
    const double level = 0.2 + draw(cell, cell / 2);
    const double turning = trial % 3;
    const Shape box = boxAt(
        {0.2 + draw(cell, cell / 2), 0.18 + draw(0.05, cell / 2), 0.2 + draw(cell, cell / 2)}, size,
        {turning > 1 ? draw(180, 45) : 0, turning > 1 ? draw(180, 45) : 0, turning > 0 ? draw(180, 45) : 0});
    Scene scene = tank({0.4, 0.36, 0.4}, cell, level);
    scene.solids.push_back({"box", box});
    World world(scene, onCpu);
    world.advanceTo(0.02);
    const auto [force, torque] = buoyancyOf(box, level);
    worstForce = maxOrNan(worstForce, length(toVector(bodyOf(world).force.value()) - force));
    worstTorque = maxOrNan(worstTorque, length(toVector(bodyOf(world).torque.value()) - torque));
  }
  const double whole = water * gravity * size.x * size.y * size.z;
  expectFigure("worst force, % of its whole buoyancy", 100 * worstForce / whole, 0, 2);
  expectFigure("worst torque, % of that times its half length", 100 * worstTorque / (whole * size.x / 2), 0,
               1);
}

TEST(Barge, SettlesLevelAndRollsWithASteadyPeriod) {
  for (const double cell : cellsFrom(0.025)) {
    for (const double level : {0.3125, 0.3}) {
      Scene scene = tank({2, 0.45, 0.5}, cell, level);
      scene.solids.push_back(
          {.name = "barge", .shape = boxAt({1, level, 0.25}, {0.3, 0.1, 0.3}, {0, 0, 2}), .density = 499.1});
      World world(scene, onCpu);
      const Series roll(world, quickOrFull(2.0, 5.0), 0.05,
                        [](World& now) { return bodyOf(now).rotation.z; });
      expectFigure(at(cell, fmt::format("in {} m of water, mean roll, degrees", level)), roll.meanFrom(0.5),
                   0, 1);
      // Later, waves come back from the tank's ends.
      const std::vector<double> times = roll.crossings();
      double shortest = 1;
      for (int swing = 0; swing < 4; ++swing)
        shortest = minOrNan(shortest, times.at(swing + 1) - times[swing]);
      expectFigureOver("shortest of four half periods, s", shortest, 0.26);
    }
  }
}

/// Three successive periods of a box that floats half deep and is let go heeled or raised. `shift` moves it
/// and the water against the grid.
std::vector<double> periodsOfBox(double cell, double shift, bool rolls) {
  const double level = 0.3 + shift;
  Scene scene = tank({2.4, 0.45, 0.6}, cell, level);
  scene.solids.push_back({.name = "box",
                          .shape = boxAt({1.2 + shift, level + (rolls ? 0 : 0.02), 0.3 + shift},
                                         {0.3, 0.2, 0.2}, {0, 0, rolls ? 8.0 : 0}),
                          .density = water / 2,
                          .locks = {Freedom::rx, Freedom::ry}});
  for (const double end : {0.0, 2.0}) addDrag(scene, boxBetween({end, 0, 0}, {end + 0.4, 1, 0.6}), 4);
  World world(scene, onCpu);
  const Series motion(world, rolls ? 3.8 : 2.4, 0.02, [&](World& now) {
    return rolls ? bodyOf(now).rotation.z : bodyOf(now).position.y - level;
  });
  std::vector<double> periods = motion.periods();
  periods.resize(3);
  return periods;
}

TEST(Box, RollsAndHeavesAlikeAtTwoPlacingsInTheGrid) {
  for (const double cell : cellsFrom(0.025)) {
    for (const bool rolls : {true, false}) {
      const std::vector<double> aligned = periodsOfBox(cell, 0, rolls);
      const std::vector<double> shifted = periodsOfBox(cell, 0.4 * cell, rolls);
      const std::string name = rolls ? "roll" : "heave";
      expectFigure(at(cell, name + " period, s, against that on grid planes"), shifted[0], aligned[0],
                   0.03 * aligned[0]);
      expectFigure("a period later, against the first", shifted[2], shifted[0], 0.05 * shifted[0]);
      expectFigure("the same on grid planes", aligned[2], aligned[0], 0.05 * aligned[0]);
    }
  }
}

TEST(Wood, LiftsOffTheFloor) {
  for (const double cell : cellsFrom(0.02)) {
    Scene scene = tank({0.6, 0.4, 0.3}, cell, 0.3);
    scene.solids = {
        {.name = "flat", .shape = boxAt({0.15, 0.03, 0.15}, {0.12, 0.06, 0.12}), .density = 600},
        {.name = "2 mm up", .shape = boxAt({0.45, 0.032, 0.15}, {0.12, 0.06, 0.12}), .density = 600}};
    World world(scene, onCpu);
    world.advanceTo(3);
    const double level = 0.3 - 2 * 0.12 * 0.06 * 0.12 * (1 - 600 / water) / (0.6 * 0.3);
    for (const BodyReading& block : world.measure(WithSurface::no).bodies)
      expectFigure(at(cell, block.name + ", height, m"), block.position.y, level + 0.03 - 0.06 * 600 / water,
                   0.015);
  }
}

TEST(Wood, LiftsOffAnotherBodyAndRisesAlongAWall) {
  Scene scene = tank({0.5, 0.5, 0.3}, 0.025, 0.4);
  scene.solids = {{.name = "on a slab", .shape = boxAt({0.3, 0.1, 0.15}, {0.1, 0.1, 0.1}), .density = 800},
                  {.name = "at a wall", .shape = boxAt({0.05, 0.1, 0.15}, {0.1, 0.1, 0.1}), .density = 800},
                  {.name = "slab", .shape = boxAt({0.3, 0.025, 0.15}, {0.2, 0.05, 0.2}), .density = 2400}};
  World world(scene, onCpu);
  world.advanceTo(2);
  EXPECT_GT(world.body("on a slab").position.y, 0.33);
  EXPECT_GT(world.body("at a wall").position.y, 0.33);
  EXPECT_NEAR(world.body("slab").position.y, 0.025, 0.001);
  EXPECT_NEAR(world.body("slab").force.value().y, water * gravity * 0.002, 1);
}

TEST(Brick, SlidesDownASunkenSlopeOnlyPastItsAngleOfFriction) {
  const auto travelAt = [](double degrees) {
    const dvec3 normal(std::sin(glm::radians(degrees)), std::cos(glm::radians(degrees)), 0);
    const dvec3 start = dvec3(0.2, 0.25, 0.15) + 0.03 * normal;
    Scene scene = tank({0.7, 0.5, 0.3}, 0.02, 0.44);
    scene.solids = {
        {.name = "brick",
         .shape = boxAt(toPublic(start), {0.12, 0.06, 0.1}, {0, 0, -degrees}),
         .density = 2000,
         .friction = 0.3},
        {.shape = {.kind = ShapeKind::plane, .position = {0.2, 0.25, 0}, .rotation = {0, 0, -degrees}},
         .friction = 0.3}};
    World world(scene, onCpu);
    world.advanceTo(0.4);
    return distance(toVector(bodyOf(world).position), start);
  };
  EXPECT_LT(travelAt(12), 0.002);
  // The liquid that it carries along is less than its own volume.
  const double pull = (2000 - water) * gravity * (0.5 - 0.3 * std::sqrt(0.75));
  const double travel = travelAt(30);
  EXPECT_LT(travel, pull / 2000 * 0.4 * 0.4 / 2);
  EXPECT_GT(travel, pull / (2000 + water) * 0.4 * 0.4 / 2);
}

TEST(Plates, DenserThanWaterSink) {
  for (const double cell : cellsFrom(0.02)) {
    Scene scene = tank({0.9, 0.4, 0.3}, cell, 0.3);
    scene.solids = {
        {.name = "2 mm of steel", .shape = boxAt({0.15, 0.15, 0.15}, {0.15, 0.002, 0.15}), .density = 7850},
        {.name = "6 mm of glass", .shape = boxAt({0.45, 0.15, 0.15}, {0.15, 0.006, 0.15}), .density = 2500},
        {.name = "20 mm of acrylic",
         .shape = boxAt({0.75, 0.15, 0.15}, {0.15, 0.02, 0.15}),
         .density = 1190}};
    World world(scene, onCpu);
    world.advanceTo(3);
    for (const Solid& plate : scene.solids)
      expectFigure(at(cell, plate.name + ", gap to the floor, mm"),
                   1000 * (world.body(plate.name).position.y - plate.shape.size.y / 2), 0, 2);
  }
}

TEST(Balloon, StaysOnStillWater) {
  for (const double cell : cellsFrom(0.05)) {
    Scene scene = tank({1, 0.6, 0.4}, cell, 0.3);
    scene.solids.push_back({.name = "ball", .shape = sphereAt({0.5, 0.4, 0.2}, 0.1), .density = 1});
    World world(scene, onCpu);
    const Series away(world, quickOrFull(6.0, 12.0), 1.0 / 30,
                      [](World& now) { return std::abs(bodyOf(now).position.y - 0.4); });
    expectFigure(at(cell, "furthest from its start, mm"), 1000 * std::ranges::max(away.values), 0, 15);
  }
}

TEST(Box, OfFoamOrOfGoldComesToRestWhereItShould) {
  for (const double density : {2.0, 30.0, 19300.0, 1e6}) {
    Scene scene = tank({0.5, 0.5, 0.4}, 0.025, 0.25);
    scene.solids.push_back({.name = "box",
                            .shape = boxAt({0.25, 0.33, 0.2}, {0.2, 0.05, 0.15}, {5, 20, 10}),
                            .density = density});
    addDrag(scene, boxBetween({}, {0.5, 0.5, 0.4}), 4);
    World world(scene, onCpu);
    const Series squaredRise(world, 3, 0.05, [](World& now) { return std::pow(bodyOf(now).velocity.y, 2); });
    const double draught = 0.05 * density / water;
    // Nothing brakes a body that glides over the surface, so only its rise and fall are tested.
    EXPECT_NEAR(bodyOf(world).position.y, density > water ? 0.025 : 0.275 - 0.85 * draught,
                density < 10 ? 0.0125 : 0.003)
        << density;
    EXPECT_LT(std::sqrt(squaredRise.meanFrom(2.5)), 0.03) << density;
  }
}

TEST(Crates, SinkCalmlyInASwampedHull) {
  Scene scene = tank({0.6, 0.44, 0.4}, 0.02, 0.36);
  scene.time.fps = 20;
  Shape hull = boxAt({0.3, 0.2, 0.2}, {0.4, 0.13, 0.28}, {4.6, 4.5, -22});
  hull.wall = 0.002;
  scene.solids.push_back({.name = "hull", .shape = hull, .density = 7850});
  for (const double x : {0.187, 0.301, 0.409}) {
    for (const double z : {0.143, 0.259})
      scene.solids.push_back({.name = fmt::format("crate at {}, {}", x, z),
                              .shape = boxAt({x, 0.27, z}, {0.1, 0.1, 0.1}),
                              .mass = 2.5});
  }
  World world(scene, onCpu);
  const Series speed(world, 1.2, 0.05, [](World& now) { return now.measure(WithSurface::no).maxSpeed; });
  // A free fall through the tank would reach 2.9 m/s, and the jets that the landing squeezes out are about as
  // fast.
  EXPECT_LT(std::ranges::max(speed.values), 5);
  EXPECT_LT(speed.values.back(), 1);
  EXPECT_NEAR(bodyOf(world).position.y, 0.065, 0.005);
}

TEST(Puddle, WeighsOnAHullHoweverShallow) {
  for (const double floor : {0.1, 0.104, 0.112}) {
    for (const double depth : {0.005, 0.01, 0.03}) {
      Scene scene = tank({0.5, 0.3, 0.5}, 0.02);
      Shape tray = boxAt({0.25, floor + 0.049, 0.25}, {0.402, 0.1, 0.402});
      tray.wall = 0.001;
      scene.solids.push_back({"tray", tray});
      scene.fills.push_back({boxBetween({0.05, floor, 0.05}, {0.45, floor + depth, 0.45})});
      World world(scene, onCpu);
      world.advanceTo(0.01);
      EXPECT_NEAR(-bodyOf(world).force.value().y / (water * gravity * 0.16), depth, 0.003)
          << floor << " m up, " << depth << " m deep";
    }
  }
}

TEST(SteelBox, FloatsAtArchimedesDraughtAndStaysDry) {
  const double steel = 0.3 * 0.1 * 0.2 - 0.296 * 0.098 * 0.196;
  const double draught = steel * 7850 / water / (0.3 * 0.2);
  for (const double cell : cellsFrom(0.02)) {
    for (const double heading : {0, 30}) {
      // It is let go just above the water.
      Scene scene = tank({0.6, 0.4, 0.5}, cell, 0.16);
      Shape hull = boxAt({0.3, 0.212, 0.25}, {0.3, 0.1, 0.2}, {0, heading, 0});
      hull.wall = 0.002;
      scene.solids.push_back({.name = "hull", .shape = hull, .density = 7850});
      scene.probes.push_back({.name = "inside",
                              .kind = ProbeKind::volume,
                              .shape = {.position = {0, 0.001, 0}, .size = {0.296, 0.098, 0.196}},
                              .parent = "hull"});
      addDrag(scene, boxBetween({}, {0.6, 0.4, 0.5}), 6);
      World world(scene, onCpu);
      const Series height(world, quickOrFull(2.5, 6.0), 1.0 / 30,
                          [](World& now) { return bodyOf(now).position.y; });
      // The level rises by what the hull displaces.
      const double measured = (0.16 + 0.05 - height.meanFrom(1.5)) / (1 - 0.3 * 0.2 / (0.6 * 0.5));
      expectFigure(at(cell, fmt::format("turned {}°, draught, mm", heading)), 1000 * measured, 1000 * draught,
                   50 * draught);
      expectFigure("water inside, ml", 1e6 * probeValue(world), 0, 0);
    }
  }
}

TEST(Ballast, ToOneSideHeelsABargeByItsMetacentricHeight) {
  Scene scene = tank({0.8, 0.4, 0.5}, 0.025, 0.2);
  scene.solids.push_back({.name = "barge",
                          .shape = boxAt({0.4, 0.2, 0.25}, {0.3, 0.1, 0.25}),
                          .mass = water * 0.3 * 0.05 * 0.25,
                          .centerOfMass = Vec3{-0.012, -0.03, 0}});
  addDrag(scene, boxBetween({}, {0.8, 0.4, 0.5}), 6);
  World world(scene, onCpu);
  const Series heel(world, 3, 0.05, [](World& now) { return bodyOf(now).rotation.z; });
  const double metacentricHeight = 0.025 + 0.3 * 0.3 / (12 * 0.05) - 0.02;
  const double exact = glm::degrees(std::atan(0.012 / metacentricHeight));
  expectFigure("heel, degrees", heel.meanFrom(2), exact, 0.05 * exact);
}

TEST(Mooring, HoldsASunkenBuoyWhereItsSpringBalancesItsLift) {
  Scene scene = tank({0.4, 0.6, 0.4}, 0.025, 0.5);
  scene.solids.push_back({.name = "buoy", .shape = boxAt({0.2, 0.2, 0.2}, {0.1, 0.1, 0.1}), .density = 200});
  scene.joints.push_back({.solid = "buoy",
                          .point = {0, -0.05, 0},
                          .anchor = Vec3{0.2, 0, 0.2},
                          .stiffness = 100,
                          .damping = 15});
  World world(scene, onCpu);
  world.advanceTo(2);
  const double stretch = (water - 200) * 0.001 * gravity / 100;
  expectFigure("stretch, mm", 1000 * (bodyOf(world).position.y - 0.2), 1000 * stretch, 20 * stretch);
}

}  // namespace
}  // namespace meniscus::test
