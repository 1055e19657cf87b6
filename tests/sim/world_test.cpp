// Whole scenes with answers known in advance.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>

#include "geometry/made_meshes.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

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

TEST(CompiledScene, CountsParticlesAndNamesWhatHasNoEffect) {
  Scene scene = damScene(0.04);
  scene.fills.push_back({sphereAt({9, 9, 9}, 1)});
  scene.solids.push_back({.name = "lost", .shape = sphereAt({-9, 0, 0}, 1)});
  const SceneEstimate expected = estimate(scene);
  EXPECT_EQ(expected.particles, 100'000u);
  EXPECT_THAT(expected.cells, testing::ElementsAre(80, 50, 25));
  EXPECT_THAT(expected.warnings,
              testing::ElementsAre(testing::HasSubstr("fill[1]"), testing::HasSubstr("lost")));
}

TEST(CompiledScene, NamesTheSettingThatTakesMostOfTooMuchMemory) {
  const auto blamedIn = [](const Scene& scene) -> std::string {
    rlimit cap{};
    getrlimit(RLIMIT_DATA, &cap);
    const rlimit before = cap;
    cap.rlim_cur = std::uint64_t{4} << 30;
    setrlimit(RLIMIT_DATA, &cap);
    std::string key;
    try {
      estimate(scene);
    } catch (const SceneError& error) {
      key = error.key();
    }
    setrlimit(RLIMIT_DATA, &before);
    return key;
  };
  const Scene small = damScene(0.1);
  EXPECT_EQ(blamedIn(small), "");
  EXPECT_EQ(blamedIn(damScene(0.005)), "domain.cell");
  Scene scene = small;
  scene.render.size = {8192, 8192};
  EXPECT_EQ(blamedIn(scene), "render.size");
  scene = small;
  scene.whitewater = {.enabled = true, .capacity = 100'000'000};
  EXPECT_EQ(blamedIn(scene), "whitewater.capacity");
  scene = small;
  scene.emitters.push_back({.position = {1, 1, 0.5}, .radius = 0.1});
  scene.liquid.maxParticles = 100'000'000;
  EXPECT_EQ(blamedIn(scene), "") << "nothing is reserved for emitters";
}

TEST(Steps, WarnOnceOfASolveThatDoesNotConverge) {
  World world(tank({0.4, 0.4, 0.4}, 0.05, 0.2), onCpu);
  WorldState& state = stateOf(world);
  for (const float residual : {1e-3f, 0.1f, 0.2f})
    state.diagnostics.noteStep(state.simulation, {200, residual}, false);
  EXPECT_THAT(world.warnings(),
              testing::ElementsAre(testing::StartsWith("pressure first failed to converge")));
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
    record.second = maxOrNan(record.second, world.measure(WithSurface::no).bodies[0].force->x);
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
  for (const Transfer transfer : {Transfer::aflip, Transfer::flip}) {
    Scene scene = damScene(0.04);
    scene.liquid.transfer = transfer;
    World world(scene, onCpu);
    const std::string name = transfer == Transfer::aflip ? "Affine FLIP" : "FLIP";
    expectFigure(name + ", volume at the start, m³", *world.measure().volume, 0.8, 0.02 * 0.8);
    double worst = 0;
    for (int frame = 1; frame <= quickOrFull(10, 3600); ++frame) {
      world.advanceTo(frame / quickOrFull(5.0, 60.0));
      const Measurements now = world.measure();
      ASSERT_EQ(stateOf(world).simulation.probes.storedVolume(), 100'000u * unitsPerParticle);
      ASSERT_LE(*now.pressureResidual, 1e-3);
      worst = maxOrNan(worst, std::abs(*now.volume / 0.8 - 1));
    }
    expectFigure(name + ", worst frame's error, %", 100 * worst, 0, 2);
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

/// A column of this side, in metres, collapses; its fill is `shape`.
std::vector<double> frontsOf(double column, Shape shape) {
  Scene scene = tank({4 * column, 1.5 * column, 0.25 * column}, column / 16);
  scene.liquid.viscosity = 0;
  scene.liquid.surfaceTension = 0;
  shape.position = {column / 2, column / 2, column / 8};
  scene.fills.push_back({shape});
  addProbe(scene, ProbeKind::front);
  World world(scene, onCpu);
  std::vector<double> fronts;
  for (int frame = 1; frame <= 10; ++frame) {
    world.advanceTo(0.06 * frame * std::sqrt(column));
    fronts.push_back(probeValue(world) / column);
  }
  return fronts;
}

TEST(Scale, FrontsCoincideWhenTimeIsScaledAndInMillimetres) {
  const std::vector<double> small = frontsOf(0.1, {.size = {0.1, 0.1, 0.1}});
  EXPECT_GT(small.back(), 2.5);
  EXPECT_THAT(frontsOf(10, {.size = {10, 10, 10}}), testing::Pointwise(testing::DoubleNear(0.01), small));

  // Scenes are in metres; it is meshes that come in other units.
  Shape inMillimetres = shapeOf(block(vec3(-50), vec3(50)));
  inMillimetres.scale = 0.001;
  const std::vector<double> fromMillimetres = frontsOf(0.1, inMillimetres);
  EXPECT_THAT(fromMillimetres, testing::Pointwise(testing::DoubleNear(0.001),
                                                  frontsOf(0.1, shapeOf(block(vec3(-0.05f), vec3(0.05f))))));
  EXPECT_THAT(fromMillimetres, testing::Pointwise(testing::DoubleNear(0.01), small));
}

TEST(NewerDriver, StepsAsTheCpuDoes) {
  USE_RAY_PIPELINE_OR_SKIP();
  Scene scene = damScene(0.2);
  scene.solids.push_back({.shape = sphereAt({1.2, 0.5, 0.5}, 0.3), .density = 500});
  const auto energyOn = [&](const DeviceOptions& device) {
    World world(scene, device);
    world.advanceTo(0.2);
    return world.measure(WithSurface::no).kineticEnergy;
  };
  const double expected = energyOn(onCpu);
  EXPECT_NEAR(energyOn(onVulkan), expected, 1e-3 * expected);
}

}  // namespace
}  // namespace meniscus::test
