// Trapped air, liquid that leaves walls, and sealed rooms.
#include <numbers>
#include <numeric>

#include "liquid/trial.h"
#include "meniscus/error.h"
#include "meniscus/scene_file.h"
#include "sim/saved_state.h"
#include "support/extremes.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr double weightOfWater = 998.207 * 9.81;
constexpr double atmosphere = 101'325;

ON_EVERY_DEVICE(Air);

Scene divingBell(double cell) {
  Scene scene = tank({0.3, 0.45, 0.3}, cell, 0.22);
  scene.solids = {{.name = "glass",
                   .shape = {.kind = ShapeKind::cylinder,
                             .position = {0.15, 0.3, 0.15},
                             .rotation = {180, 0, 0},
                             .radius = 0.08,
                             .height = 0.14,
                             .wall = 0.02},
                   .keyframes = {{0}, {1.5, Vec3{0.15, 0.12, 0.15}}}}};
  addProbe(scene, ProbeKind::volume,
           {.kind = ShapeKind::cylinder, .position = {0.15, 0.11, 0.15}, .radius = 0.06, .height = 0.12});
  return scene;
}

TEST(TrappedAir, KeepsWaterOutOfADivingBell) {
  World world(divingBell(quickOrFull(0.02, 0.0125)), onCpu);
  double lift = 0;
  for (int sample = 0; sample < 30; ++sample) {
    world.advanceTo(2 + sample / 30.0);
    lift += bodyOf(world).force.value().y / 30;
  }
  expectBelow("water inside, l", 1000 * probeValue(world), 0.06);
  expectWithin("lift, N", lift, weightOfWater * (std::numbers::pi * 0.08 * 0.08 * 0.14 - 0.02e-3), 0.05);
  EXPECT_TRUE(world.warnings().empty());
}

TEST(TrappedAir, CollapsesIfTurnedOff) {
  Scene scene = divingBell(0.02);
  scene.domain.air = false;
  World world(scene, onCpu);
  world.advanceTo(2);
  EXPECT_GT(probeValue(world), 1e-3);
}

TEST(TrappedAir, IsResumedBitForBit) {
  World unbroken(divingBell(0.025), onCpu);
  World resumed(divingBell(0.025), onCpu);
  unbroken.advanceTo(0.8);
  restoreState(resumed, saveState(unbroken, Saved::checkpoint));
  for (World* world : {&unbroken, &resumed}) world->advanceTo(1);
  EXPECT_EQ(resumed.stateHash(), unbroken.stateHash());
}

/// A shaft 2 m high is closed at its top, and open at its foot to a lake 12 m deep.
TEST(TrappedAir, IsCompressedAdiabaticallyAtDepth) {
  Scene scene = tank({3, 13, 0.5}, 0.25);
  scene.solids = {{.shape = boxBetween({1, 0.5, -1}, {1.75, 3.5, 2})},
                  {.shape = boxBetween({-1, 2.5, -1}, {1.75, 3.5, 2})}};
  scene.fills = {{boxBetween({}, {3, 0.5, 1})},
                 {boxBetween({1, 0, 0}, {3, 12, 1})},
                 {boxBetween({0, 3, 0}, {3, 12, 1})}};
  scene.forces = {{.shape = boxBetween({}, scene.domain.size), .kind = ForceKind::drag, .strength = 20}};
  addProbe(scene, ProbeKind::pressure, {.position = {0.5, 2.2, 0.25}});
  addProbe(scene, ProbeKind::volume, boxBetween({0, 0.5, 0}, {1, 2.5, 0.5}));
  World world(scene, onCpu);
  world.advanceTo(6);
  double rise = 0;
  for (int pass = 0; pass < 20; ++pass)
    rise = 2 - 2 * std::pow(atmosphere / (atmosphere + weightOfWater * (11.5 - rise * 4 / 3)), 1 / 1.4);
  expectWithin("air pressure, kPa", probeValue(world, 0) / 1000, weightOfWater * (11.5 - rise * 4 / 3) / 1000,
               0.02);
  expectWithin("rise of the water, m", probeValue(world, 1) / 0.5, rise, 0.05);
}

/// A layer of water spans the tank, on a cushion of air.
TEST_P(Air, ALayerSwingsOnItsCushion) {
  const double cushion = 0.4;
  const double layer = 0.4;
  Scene scene = tank({0.1, 1, 0.1}, 0.05);
  scene.fills = {{boxBetween({0, cushion, 0}, {0.1, cushion + layer, 0.1})}};
  const double frequency = std::sqrt(1.4 * atmosphere / (998.207 * layer * cushion));
  scene.time.step = std::numbers::pi / frequency / 40;
  Trial trial(device(), scene);
  trial.step(40);
  // Half a period takes it twice as far as where it would rest. The implicit step takes 6 % from that.
  expectWithin("drop, m", cushion + layer / 2 - trial.centre().y, 2 * 9.81 / (frequency * frequency), 0.1);
}

TEST(TrappedAir, ABubbleRisesAndKeepsItsVolume) {
  Scene scene = tank({0.4, 0.9, 0.4}, 0.02);
  const Shape bubble = boxBetween({0.14, 0.06, 0.14}, {0.26, 0.18, 0.26});
  scene.fills = {{boxBetween({}, {0.4, 0.06, 0.4})}, {boxBetween({0, 0.18, 0}, {0.4, 0.8, 0.4})},
                 {boxBetween({}, {0.14, 0.8, 0.4})}, {boxBetween({0.26, 0, 0}, {0.4, 0.8, 0.4})},
                 {boxBetween({}, {0.4, 0.8, 0.14})}, {boxBetween({0, 0, 0.26}, {0.4, 0.8, 0.4})}};
  addProbe(scene, ProbeKind::volume, boxBetween({}, {0.4, 0.7, 0.4}));
  addProbe(scene, ProbeKind::volume, bubble);
  World world(scene, onCpu);
  world.advanceTo(0.5);
  const double volume = std::pow(0.12, 3);
  expectWithin("air under water after 0.5 s, l", 1000 * (0.4 * 0.7 * 0.4 - probeValue(world, 0)),
               1000 * volume * std::pow(atmosphere / (atmosphere + 0.4 * weightOfWater), 1 / 1.4), 0.15);
  EXPECT_GT(probeValue(world, 1), 0.95 * volume);
}

TEST(TrappedAir, ASiphonRunsFull) {
  const double width = quickOrFull(0.02, 0.04);
  Scene scene = tank({0.8, 0.5, width}, 0.01);
  for (const auto& [low, high] : {std::pair<Vec3, Vec3>{{0.38, 0, -1}, {0.42, 0.4, 1}},
                                  {{0.32, 0.04, -1}, {0.34, 0.46, 1}},
                                  {{0.46, 0.04, -1}, {0.48, 0.46, 1}},
                                  {{0.32, 0.44, -1}, {0.48, 0.46, 1}}})
    scene.solids.push_back({.shape = boxBetween(low, high)});
  scene.fills = {{boxBetween({}, {0.38, 0.3, 1})},
                 {boxBetween({0.42, 0, 0}, {0.8, 0.1, 1})},
                 {boxBetween({0.33, 0, 0}, {0.47, 0.45, 1})}};
  addProbe(scene, ProbeKind::volume, boxBetween({0.34, 0.3, 0}, {0.46, 0.44, 1}));
  addProbe(scene, ProbeKind::volume, boxBetween({}, {0.32, 0.5, 1}));
  World world(scene, onCpu);
  double least = 1;
  std::vector<double> levels;
  for (int frame = 1; frame <= quickOrFull(25, 120); ++frame) {
    world.advanceTo(0.1 * frame);
    least = std::min(least, probeValue(world, 0) / (0.0128 * width));
    levels.push_back(probeValue(world, 1) / (0.32 * width));
  }
  expectWithin("least share of the arch that is full", least, 1, 0.05);
  EXPECT_LT(std::ranges::min(levels), 0.195);
  if (isFullSize())
    expectWithin("mean level in the last 4 s, m", std::accumulate(levels.end() - 40, levels.end(), 0.0) / 40,
                 0.2, 0.05);
}

TEST(TrappedAir, WaterHangsInAnUpturnedGlass) {
  Scene scene = tank({0.3, 0.4, 0.3}, 0.02, 0.1);
  scene.solids = {
      {.name = "glass",
       .shape = {
           .position = {0.15, 0.15, 0.15}, .rotation = {180, 0, 0}, .size = {0.2, 0.2, 0.2}, .wall = 0.002}}};
  scene.fills.push_back({boxBetween({0.051, 0, 0.051}, {0.249, 0.249, 0.249})});
  World world(scene, onCpu);
  world.advanceTo(0.3);
  expectWithin("force, N", bodyOf(world).force.value().y,
               -weightOfWater * (0.196 * 0.196 * 0.148 - (0.04 - 0.196 * 0.196) * 0.05), 0.03);
}

TEST(TrappedAir, ABottleGlugs) {
  World world(loadScene("bottle", {"domain.cell=0.0135"}), onCpu);
  world.advanceTo(0.2);
  const double before = probeValue(world, 0);
  double suction = 0;
  for (int sample = 1; sample <= 50; ++sample) {
    world.advanceTo(0.2 + 0.02 * sample);
    suction -= probeValue(world, 1) / 50;
  }
  // The air holds the water up. An open tank would lose 5 l in that second.
  EXPECT_NEAR(suction, 0.21 * weightOfWater, 0.05 * weightOfWater);
  EXPECT_GT(before - probeValue(world, 0), 0.2e-3);
  EXPECT_LT(before - probeValue(world, 0), 1.5e-3);
}

TEST(Release, ASlabFallsFreelyFromACeiling) {
  for (const double thickness : {0.0, 0.002, 0.1}) {
    Scene scene = tank({0.4, thickness > 0 ? 0.6 : 0.4, 0.4}, 0.02);
    scene.fills = {{boxBetween({0.1, 0.32, 0.1}, {0.3, 0.4, 0.3})}};
    if (thickness > 0)
      scene.solids = {{.shape = boxBetween({0.05, 0.4, 0.05}, {0.35, 0.4 + thickness, 0.35})}};
    World world(scene, onCpu);
    const double before = world.measure(WithSurface::no).potentialEnergy;
    for (int frame = 1; frame <= 10; ++frame) world.advanceTo(frame / 50.0);
    expectWithin(std::string(thickness == 0     ? "from the lid"
                             : thickness < 0.01 ? "from a sheet"
                                                : "from a block") +
                     ", fall in 0.2 s, m",
                 0.36 * (1 - world.measure(WithSurface::no).potentialEnergy / before), 0.5 * 9.81 * 0.04,
                 0.05);
  }
}

TEST(Release, AJetContractsFromASharpEdge) {
  const double width = quickOrFull(0.02, 0.04);
  Scene scene = tank({0.4, 0.72, width}, 0.01);
  scene.domain.open = {Side::minusY};
  scene.solids = {{.shape = boxBetween({-0.1, 0.118, -1}, {0.18, 0.12, 1})},
                  {.shape = boxBetween({0.22, 0.118, -1}, {0.5, 0.12, 1})}};
  scene.fills = {{boxBetween({0, 0.12, 0}, {0.4, 0.62, 1})}};
  addProbe(scene, ProbeKind::volume, boxBetween({0, 0.12, 0}, {0.4, 0.72, 1}));
  World world(scene, onCpu);
  const auto rootOfHeadAt = [&](double time) {
    world.advanceTo(time);
    return std::sqrt(probeValue(world) / (0.4 * width));
  };
  const double first = rootOfHeadAt(0.3);
  const double seconds = quickOrFull(0.5, 1.5);
  // Kirchhoff's π / (π + 2) is 0.611, to which gravity and the tank's own flow add a little.
  expectFigure("discharge coefficient",
               2 * 10 * (first - rootOfHeadAt(0.3 + seconds)) / (seconds * std::sqrt(2 * 9.81)), 0.645,
               0.035);
}

Scene roomWithATap(const Emitter& tap) {
  Scene scene = tank({1, 0.6, 0.4}, 0.05);
  scene.time.duration = 9;
  scene.fills = {{boxBetween({}, {0.3, 0.4, 0.4})}};
  scene.solids = {{.shape = boxBetween({0.5, -1, -1}, {2, 2, 2})}};
  scene.emitters = {tap};
  return scene;
}

TEST(SealedRoom, StopsItsEmitterWhenFull) {
  const Emitter hanging{.position = {0.2, 0.5, 0.2}, .radius = 0.08};
  const Emitter inWall{.position = {0, 0.2, 0.2}, .direction = {1, 0, 0}, .radius = 0.08};
  for (int kind = 0; kind < 4; ++kind) {
    Scene scene = roomWithATap(kind == 1 ? inWall : hanging);
    if (kind == 2) {  // Under a roof, which traps the air.
      scene.domain.size.y = 0.8;
      scene.solids.push_back({.shape = boxBetween({-1, 0.6, -1}, {2, 0.7, 2})});
    } else if (kind == 3) {
      scene.domain.size.x = 0.5;
      scene.solids.clear();
    }
    World world(scene, onCpu);
    world.advanceTo(5);
    EXPECT_NEAR(0.048 + world.measure(WithSurface::no).emitted, 0.12, 0.02 * 0.12) << kind;
    ASSERT_EQ(world.warnings().size(), 1u) << kind << world.warnings().back();
    EXPECT_NE(world.warnings()[0].find("its room is full"), std::string::npos) << world.warnings()[0];
  }
}

TEST(SealedRoom, IsNotFullWhileItHasADrain) {
  Scene scene = roomWithATap({.position = {0.2, 0.5, 0.2}, .radius = 0.08});
  scene.drains = {{boxBetween({0.4, 0.5, 0}, {0.5, 0.6, 0.4})}};
  World world(scene, onCpu);
  world.advanceTo(5);
  EXPECT_NEAR(world.measure(WithSurface::no).emitted, 5 * std::numbers::pi * 0.08 * 0.08, 1e-4);
}

Scene cylinderWithAPiston(double depth) {
  Scene scene = tank({0.4, 0.3, 0.1}, 0.02, depth);
  scene.solids = {{.name = "piston",
                   .shape = boxBetween({-0.3, -1, -1}, {0.1, 1, 1}),
                   .keyframes = {{0}, {1, Vec3{-0.04, 0, 0}}}},
                  {.shape = boxBetween({-1, 0.2, -1}, {1, 0.4, 1})}};
  return scene;
}

TEST(SealedRoom, APistonThatSqueezesLiquidStopsTheRun) {
  World world(cylinderWithAPiston(0.2), onCpu);
  const std::uint64_t particles = world.measure(WithSurface::no).particles;
  try {
    world.advanceTo(1);
    ADD_FAILURE() << "it went on";
  } catch (const SimulationError& error) {
    EXPECT_NE(std::string(error.what()).find("squeezes sealed liquid"), std::string::npos) << error.what();
  }
  EXPECT_LT(world.time(), 0.25);
  EXPECT_EQ(world.measure(WithSurface::no).particles, particles);
}

TEST(SealedRoom, APistonCompressesTheAirAboveLiquid) {
  Scene scene = cylinderWithAPiston(0.1);
  addProbe(scene, ProbeKind::pressure, {.position = {0.3, 0.19, 0.05}});
  World world(scene, onCpu);
  world.advanceTo(1.5);
  expectWithin("air pressure, kPa", probeValue(world) / 1000,
               atmosphere * (std::pow(0.03 / 0.018, 1.4) - 1) / 1000, 0.05);
  EXPECT_TRUE(world.warnings().empty()) << world.warnings()[0];
}

}  // namespace
}  // namespace meniscus::test
