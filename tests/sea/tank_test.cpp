// Tanks that move.
#include <gtest/gtest.h>

#include <glm/glm.hpp>

#include "core/vectors.h"
#include "sea/seas.h"

namespace meniscus::test {
namespace {

/// Of the surface between two gauges, once drag has calmed it.
double settledSlope(Scene scene) {
  addGauge(scene, 0.1);
  addGauge(scene, 0.4);
  scene.forces.push_back(
      {.shape = boxBetween({}, scene.domain.size), .kind = ForceKind::drag, .strength = 8});
  World world(scene, onCpu);
  world.advanceTo(3);
  return (probeValue(world, 1) - probeValue(world, 0)) / 0.3;
}

TEST(MovingTank, TheSurfaceLeansByItsAccelerationOrItsTilt) {
  Scene scene = tank({0.5, 0.5, 0.05}, 0.025, 0.25);
  for (int key = 0; key <= 400; ++key)
    scene.domain.keyframes.push_back({key / 100.0, Vec3{1.5 * std::pow(key / 100.0, 2), 0, 0}});
  EXPECT_NEAR(settledSlope(scene), -3 / gravity, 0.01);
  scene.domain.keyframes = {{0}, {.time = 1, .rotation = Vec3{0, 0, -20}}};
  EXPECT_NEAR(settledSlope(scene), std::tan(glm::radians(20.0)), 0.01);
}

TEST(MovingTank, WhatIsLooseInItStaysAtRestInTheWorldWhileItTurnsAndMoves) {
  for (const double fps : {30, 250}) {
    Scene scene = tank({2, 2, 1}, 0.04);
    scene.domain.gravity = {};
    scene.domain.pivot = {1, 1, 0.5};
    scene.domain.keyframes = {{0}, {2, Vec3{0.2, 0, 0}, Vec3{0, 0, 180}}};
    scene.time.step = 0.01;
    scene.fills.push_back({sphereAt({1.6, 1, 0.5}, 0.16)});
    scene.solids.push_back(
        {.name = "box", .shape = {.position = {1, 1.5, 0.5}, .size = {0.3, 0.1, 0.2}}, .density = 700});
    World world(scene, onCpu);
    for (int frame = 1; frame <= fps; ++frame) world.advanceTo(frame / fps);

    // After a quarter turn and 0.1 m along x.
    const ParticleSnapshot particles = world.particles();
    glm::dvec3 sum(0);
    for (const auto& [x, y, z] : particles.positions) sum += glm::dvec3(x, y, z);
    EXPECT_LT(distance(sum / double(particles.positions.size()), glm::dvec3(1, 0.5, 0.5)), 0.015);
    EXPECT_LT(distance(toVector(world.body("box").position), glm::dvec3(1.5, 1.1, 0.5)), 0.015);
    EXPECT_NEAR(world.body("box").rotation.z, -90, 1);
  }
}

}  // namespace
}  // namespace meniscus::test
