// Whole scenes with answers known in advance.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/every_device.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using std::numbers::pi;

TEST(Measurements, AreRightForWaterAtRest) {
  Scene scene = tank({0.5, 0.4, 0.3}, 0.02, 0.21);
  addProbe(scene, ProbeKind::height, {.position = {0.13, 0, 0}});
  addProbe(scene, ProbeKind::pressure, {.position = {0.5, 0.033, 0.1}});
  addProbe(scene, ProbeKind::pressure, {.position = {0.2, 0.3, 0.1}});
  addProbe(scene, ProbeKind::volume, boxBetween({0.1, -1, 0}, {0.3, 1, 0.2}));
  addProbe(scene, ProbeKind::front);
  World world(scene, onCpu);
  EXPECT_FALSE(world.measure().probes[1].value) << "there is no pressure before a step";
  EXPECT_FALSE(world.measure(WithSurface::no).volume);
  world.advanceTo(0.5);

  const Measurements now = world.measure();
  const double volume = 0.5 * 0.21 * 0.3;
  EXPECT_NEAR(*now.volume, volume, 1e-3 * volume);
  EXPECT_NEAR(now.potentialEnergy, 998.207 * volume * 9.81 * 0.105, 0.01);
  EXPECT_LT(now.maxSpeed, 1e-3);
  EXPECT_NEAR(*now.probes[0].value, 0.21, 2e-4);
  EXPECT_NEAR(*now.probes[1].value, 998.207 * 9.81 * 0.177, 3);
  EXPECT_EQ(*now.probes[2].value, 0);
  EXPECT_NEAR(*now.probes[3].value, 0.2 * 0.21 * 0.2, 1e-9);
  EXPECT_NEAR(*now.probes[4].value, 0.5, 1e-6);
}

TEST(Measurements, TheFrontIgnoresAPuddleAhead) {
  Scene scene = damScene(0.04);
  scene.fills.push_back({boxBetween({2, 0, 0}, {2.2, 0.2, 1}), {3, 0, 4}});
  addProbe(scene, ProbeKind::front);
  World world(scene, onCpu);
  EXPECT_NEAR(probeValue(world), 1, 1e-3);
  EXPECT_NEAR(world.measure().kineticEnergy, 0.5 * 998.207 * 0.04 * 25, 0.01);
  EXPECT_NEAR(world.measure().maxSpeed, 5, 1e-5);
}

TEST(Setup, CountsParticlesAndNamesWhatHasNoEffect) {
  Scene scene = damScene(0.04);
  scene.fills.push_back({sphereAt({9, 9, 9}, 1)});
  scene.solids.push_back({.name = "lost", .shape = sphereAt({-9, 0, 0}, 1)});
  const SceneEstimate expected = estimate(scene);
  EXPECT_EQ(expected.particles, 100'000u);
  EXPECT_THAT(expected.cells, testing::ElementsAre(80, 50, 25));
  EXPECT_THAT(expected.warnings,
              testing::ElementsAre(testing::HasSubstr("fill[1]"), testing::HasSubstr("lost")));
}

TEST(Steps, AFixedStepIsKeptUnlessItWouldBeUnstable) {
  Scene scene = damScene(0.1);
  scene.time.step = 0.008333;
  World careful(scene, onCpu);
  for (int frame = 1; frame <= 30; ++frame) careful.advanceTo(frame / 60.0);
  EXPECT_EQ(careful.steps(), 60u);

  scene.time.step = 1;
  World hasty(scene, onCpu);
  const double energy = hasty.measure().potentialEnergy;
  hasty.advanceTo(3);
  EXPECT_LT(hasty.measure().kineticEnergy + hasty.measure().potentialEnergy, energy);
}

/// The hash of each frame, and the peak force on a pillar.
std::pair<std::vector<std::string>, double> breakDamOnPillar(const DeviceOptions& device, double cell,
                                                             int frames) {
  Scene scene = damScene(cell);
  scene.solids.push_back(
      {.name = "pillar",
       .shape = {.kind = ShapeKind::cylinder, .position = {1.5, 1, 0.45}, .radius = 0.15, .height = 2}});
  World world(scene, device);
  std::pair<std::vector<std::string>, double> record;
  for (int frame = 1; frame <= frames; ++frame) {
    world.advanceTo(frame / 30.0);
    record.first.push_back(world.stateHash());
    record.second = std::max(record.second, world.measure(WithSurface::no).bodies[0].force->x);
  }
  return record;
}

TEST(Determinism, TheBitsAreTheSameAtAnyThreadCount) {
  const int frames = quickOrFull(9, 150);
  const auto first = breakDamOnPillar(onCpu, 0.04, frames);
  EXPECT_NE(first.first.front(), first.first.back());
  for (int run = 0; run < quickOrFull(1, 5); ++run) {
    for (const int threads : quickOrFull<std::vector<int>>({2, 4}, {1, 2, 4, 16}))
      EXPECT_EQ(breakDamOnPillar({DeviceKind::cpu, threads}, 0.04, frames), first) << threads;
  }
}

TEST(Determinism, VulkanRepeatsAndIsCloseToTheCpu) {
  SKIP_WITHOUT_VULKAN();
  const int frames = quickOrFull(15, 150);
  const auto first = breakDamOnPillar(onVulkan, 0.1, frames);
  for (int run = 1; run < quickOrFull(2, 5); ++run) EXPECT_EQ(breakDamOnPillar(onVulkan, 0.1, frames), first);
  const double onCpuPeak = breakDamOnPillar(onCpu, 0.1, frames).second;
  expectFigure("Peak force on a pillar, Vulkan over CPU", first.second / onCpuPeak, 1, 0.05);
}

TEST(Devices, AgreeOnTheDamsKineticEnergy) {
  SKIP_WITHOUT_VULKAN();
  const auto energyOn = [](const DeviceOptions& device) {
    World world(damScene(0.04), device);
    world.advanceTo(0.3);
    return world.measure(WithSurface::no).kineticEnergy;
  };
  const double ratio = energyOn(onVulkan) / energyOn(onCpu);
  expectFigure("The dam's kinetic energy at 0.3 s, Vulkan against CPU, % apart", 100 * std::abs(ratio - 1), 0,
               1);
}

TEST(Volume, TheDamKeepsIt) {
  for (const Transfer transfer : {Transfer::apic, Transfer::flip}) {
    Scene scene = damScene(0.04);
    scene.liquid.transfer = transfer;
    World world(scene, onCpu);
    const std::string name = transfer == Transfer::apic ? "APIC" : "FLIP";
    expectFigure(name + ", volume at the start, m³", *world.measure().volume, 0.8, 0.02 * 0.8);
    double worst = 0;
    for (int frame = 1; frame <= quickOrFull(10, 1200); ++frame) {
      world.advanceTo(frame / quickOrFull(5.0, 60.0));
      const Measurements now = world.measure();
      ASSERT_EQ(now.particles, 100'000u);
      ASSERT_LE(*now.pressureResidual, 1e-3);
      worst = std::max(worst, std::abs(*now.volume / 0.8 - 1));
    }
    expectFigure(name + ", worst frame's error, %", 100 * worst, 0, 5);
    expectFigure(name + ", volume at the end, m³", *world.measure().volume, 0.8, 0.02 * 0.8);
  }
}

TEST(Volume, ARockedTankReturnsToItsLevelAndPeriod) {
  const double rocking = quickOrFull(4.0, 60.0);
  const double width = quickOrFull(0.05, 0.2);
  for (const double cell : quickOrFull<std::vector<double>>({0.025}, {0.025, 0.0125})) {
    for (const double step : {0.2 * cell, 0.4 * cell}) {
      // The tank's ends are two slabs, shaken along x near its first resonance.
      Scene scene = tank({0.7, 0.4, width}, cell);
      scene.liquid.surfaceTension = 0;
      scene.time.step = step;
      scene.fills.push_back({boxBetween({0.1, 0, 0}, {0.6, 0.2, width})});
      for (const double middle : {0.0, 0.7}) {
        Solid& wall = scene.solids.emplace_back(
            Solid{.shape = boxBetween({middle - 0.1, -1, -1}, {middle + 0.1, 1, 1})});
        const int swings = int(rocking / 0.45);
        for (int swing = 0; swing <= swings + 1; ++swing) {
          const double offset = swing == 0 || swing >= swings ? 0 : 0.05 * std::pow(-1, swing);
          wall.keyframes.push_back({0.45 * swing, Vec3{middle + offset, 0, 0}});
        }
      }
      addProbe(scene, ProbeKind::volume, boxBetween({0, 0, 0}, {0.35, 1, 1}));
      World world(scene, onCpu);
      world.advanceTo(rocking + quickOrFull(5.0, 10.0));

      // The liquid in one half follows the first mode, and hardly any other.
      std::vector<double> crossings;
      double excess = probeValue(world) - 0.25 * 0.2 * width;
      while (crossings.size() < 4 && world.time() < rocking + 20) {
        world.advanceTo(world.time() + 4 * step);
        const double before = std::exchange(excess, probeValue(world) - 0.25 * 0.2 * width);
        if (before < 0 && excess >= 0)
          crossings.push_back(world.time() - 4 * step * excess / (excess - before));
      }
      ASSERT_EQ(crossings.size(), 4u);
      const double level = *world.measure().volume / (0.5 * width);
      const double period = (crossings.back() - crossings.front()) / 3;
      const std::string name =
          fmt::format("Rocked tank, {:g} mm cells, {:g} ms steps, ", 1000 * cell, 1000 * step);
      expectFigure(name + "level, m", level, 0.2, 0.02 * 0.2);
      expectFigure(name + "period, s", period, 0.868, 0.05 * 0.868);
    }
  }
}

/// The lower half of a ball, as a single sheet.
Shape bowlAround(Vec3 centre, double radius) {
  constexpr std::uint32_t around = 48;
  auto mesh = std::make_shared<Mesh>();
  for (std::uint32_t ring = 0; ring <= around / 4; ++ring) {
    for (std::uint32_t step = 0; step < around; ++step) {
      const float up = 2 * float(pi) * float(ring) / around;
      const float turn = 2 * float(pi) * float(step) / around;
      mesh->vertices.push_back({std::sin(up) * std::cos(turn), -std::cos(up), std::sin(up) * std::sin(turn)});
      const std::uint32_t here = ring * around + step;
      const std::uint32_t next = ring * around + (step + 1) % around;
      if (ring > 0)
        mesh->triangles.insert(mesh->triangles.end(),
                               {{here, next, next - around}, {here, next - around, here - around}});
    }
  }
  return {.kind = ShapeKind::mesh, .position = centre, .mesh = mesh, .scale = radius};
}

TEST(Rest, WaterStaysStillInATurnedBoxAndInABowl) {
  const double cell = quickOrFull(0.04, 0.02);
  Scene turned = tank({0.6, 0.32, 0.6}, cell, 0.2);
  for (const double degrees : {30, 120, 210, 300}) {
    const Vec3 position{0.3 + 0.2 * std::cos(degrees * pi / 180), 0,
                        0.3 - 0.2 * std::sin(degrees * pi / 180)};
    turned.solids.push_back(
        {.shape = {.kind = ShapeKind::plane, .position = position, .rotation = {90, degrees - 90, 0}}});
  }
  // Filled inside and out, so that the bowl is wet to its level.
  Scene bowl = tank({0.6, 0.32, 0.6}, cell, 0.2);
  bowl.solids.push_back({.shape = bowlAround({0.3, 0.26, 0.3}, 0.26)});

  for (Scene scene : {turned, bowl}) {
    addProbe(scene, ProbeKind::pressure, {.position = {0.3, 0.001, 0.3}});
    World world(scene, onCpu);
    const double volume = *world.measure().volume;
    // The level set bends towards a sloping shore, so the bowl stirs at first; docs/validation.md has the
    // figure.
    const bool isBowl = scene.solids.size() == 1;
    const double from = isBowl ? 10 : 0;
    double topSpeed = 0;
    for (int frame = 1; frame <= quickOrFull(20, 240); ++frame) {
      world.advanceTo(from + frame / 4.0);
      topSpeed = std::max(topSpeed, world.measure(WithSurface::no).maxSpeed);
    }
    const std::string name = isBowl ? "In a bowl after 10 s, " : "In a turned box, ";
    expectFigure(name + "top speed, m/s", topSpeed, 0, 1e-3);
    expectFigure(name + "pressure 0.199 m deep, Pa", probeValue(world), 1948.7, 10);
    EXPECT_NEAR(*world.measure().volume, volume, 1e-3 * volume);
  }
}

TEST(Scale, FrontsCoincideWhenTimeIsScaled) {
  const auto frontsOf = [](double column) {
    Scene scene = tank({4 * column, 1.5 * column, 0.25 * column}, column / 16);
    scene.liquid.viscosity = 0;
    scene.liquid.surfaceTension = 0;
    scene.fills.push_back({boxBetween({}, {column, column, column})});
    addProbe(scene, ProbeKind::front);
    World world(scene, onCpu);
    std::vector<double> fronts;
    for (int frame = 1; frame <= 10; ++frame) {
      world.advanceTo(0.06 * frame * std::sqrt(column));
      fronts.push_back(probeValue(world) / column);
    }
    return fronts;
  };
  const std::vector<double> small = frontsOf(0.1);
  EXPECT_GT(small.back(), 2.5);
  EXPECT_THAT(frontsOf(10), testing::Pointwise(testing::DoubleNear(0.01), small));
}

}  // namespace
}  // namespace meniscus::test
