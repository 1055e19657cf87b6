// Probes of walls and of velocity, probes that ride on solids, and series at every step.
#include <gtest/gtest.h>
#include <cmath>
#include <glm/glm.hpp>

#include "core/vectors.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr double weight = 998.207 * 9.81;

TEST(Probes, OfWallsReadTheHydrostaticThrust) {
  Scene scene = tank({0.41, 0.4, 0.27}, 0.02, 0.233);
  for (const Side side : {Side::minusX, Side::plusX, Side::minusY, Side::plusY, Side::plusZ})
    scene.probes.push_back({.name = std::to_string(int(side)), .kind = ProbeKind::wall, .side = side});
  World world(scene, onCpu);
  EXPECT_FALSE(world.measure(WithSurface::no).probes[0].value);
  world.advanceTo(0.1);
  const double perMetre = weight * 0.233 * 0.233 / 2;
  const std::array exact{0.27 * perMetre, 0.27 * perMetre, weight * 0.41 * 0.233 * 0.27, 0.0,
                         0.41 * perMetre};
  for (std::size_t probe = 0; probe < exact.size(); ++probe)
    EXPECT_NEAR(probeValue(world, probe), exact[probe], 0.01 * exact[probe]);
}

TEST(Probes, OfVelocityReadLiquidAndNotAir) {
  Scene scene = tank({0.6, 0.6, 0.3}, 0.02);
  scene.fills.push_back({sphereAt({0.2, 0.4, 0.15}, 0.1), {0.5, 0, -0.2}});
  addProbe(scene, ProbeKind::velocity, {.position = {0.25, 0.35, 0.13}});
  addProbe(scene, ProbeKind::velocity, {.position = {0.5, 0.35, 0.13}});
  World world(scene, onCpu);
  world.advanceTo(0.1);
  const std::vector<ProbeReading> probes = world.measure(WithSurface::no).probes;
  // Velocities are those of the middle of the last step.
  const double fall = 9.81 * 0.1 * (1 - 0.5 / double(world.steps()));
  EXPECT_LT(distance(toVector(probes[0].velocity.value()), glm::dvec3(0.5, -fall, -0.2)), 0.03);
  EXPECT_FALSE(probes[1].velocity || probes[1].value);
}

TEST(Probes, RideOnTheirParentAndReadAtEveryStep) {
  Scene scene = tank({0.4, 0.5, 0.3}, 0.02, 0.4);
  scene.solids.push_back(
      {.name = "rod",
       .shape = {.size = {0.04, 0.04, 0.04}},
       .keyframes = {{0, Vec3{0.2, 0.3, 0.15}}, {2, Vec3{0.2, 0.2, 0.15}, Vec3{0, 0, -90}}}});
  scene.probes.push_back({.name = "tip",
                          .kind = ProbeKind::pressure,
                          .shape = {.position = {0.1, 0, 0}},
                          .parent = "rod",
                          .everyStep = true});
  World world(scene, onCpu);
  world.advanceTo(2);
  const std::vector<ProbeSample> steps = world.measure(WithSurface::no).probes[0].steps;
  ASSERT_EQ(steps.size(), world.steps());
  for (const ProbeSample& step : steps)
    EXPECT_NEAR(step.value.value() / weight,
                0.1 + 0.05 * step.time + 0.1 * std::sin(glm::radians(45 * step.time)), 0.003);
  EXPECT_TRUE(world.measure(WithSurface::no).probes[0].steps.empty());
}

}  // namespace
}  // namespace meniscus::test
