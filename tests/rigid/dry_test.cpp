// Solids with no liquid: masses, keyframes and collisions.
#include <gtest/gtest.h>

#include "device/cpu/cpu_device.h"
#include "geometry/made_meshes.h"

#include "geometry/shape_sdf.h"
#include "rigid/bodies.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr double gravity = 9.81;

Shape boxAt(Vec3 position, Vec3 size) { return {.position = position, .size = size}; }

struct DryWorld {
  explicit DryWorld(const Scene& scene) : shapes(*device, scene), bodies(scene, shapes) {}

  float distance(vec3 point) const { return nearestShape(shapes.view(), point).distance; }

  void run(double duration) {
    constexpr double step = 0.005;
    for (long left = std::lround(duration / step); left > 0; --left) {
      bodies.advance(time, step, bodies.predict(time, step, step));
      time += step;
    }
  }

  std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  ShapeSet shapes;
  Bodies bodies;
  double time = 0;
};

Scene inRoom(std::vector<Solid> solids, double down = gravity) {
  return {.domain = {{2, 1, 1}, 0.025, {0, -down, 0}}, .solids = std::move(solids)};
}

TEST(Mass, MeshesAgreeWithTheFormulas) {
  const MassProperties box = massPropertiesOf(boxAt({}, {2, 4, 6}), 1, 0.5);
  EXPECT_DOUBLE_EQ(box.inertia[0][0], 24.0 * (16 + 36) / 12);
  for (const Mesh& mesh :
       {block({1, 1, 1}, {3, 5, 7}), together(block({1, 1, 1}, {3, 5, 5}), block({1.01, 1, 3}, {3, 5, 7}))}) {
    const MassProperties meshed = massPropertiesOf(shapeOf(mesh), 1, 0.5);
    EXPECT_NEAR(meshed.mass, 24, 0.1);
    EXPECT_LT(length(meshed.centre - glm::dvec3(2, 3, 4)), 0.01);
    for (int axis = 0; axis < 3; ++axis) EXPECT_LT(length(meshed.inertia[axis] - box.inertia[axis]), 0.5);
  }
  EXPECT_NEAR(massPropertiesOf(cupAt({}, 5, 10, 1), 1, 1).mass, pi * (25 * 10 - 16 * 9), 0.5);
}

TEST(Mass, ACapsuleAgreesWithItsMesh) {
  Mesh mesh = globe(2, 63, 63);
  for (auto& vertex : mesh.vertices) vertex[1] += vertex[1] > 0 ? 1.5f : -1.5f;
  const MassProperties meshed = massPropertiesOf(shapeOf(mesh), 1, 1);
  const MassProperties capsule =
      massPropertiesOf({.kind = ShapeKind::capsule, .radius = 2, .height = 3}, 1, 1);
  EXPECT_NEAR(capsule.mass / meshed.mass, 1, 0.005);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(capsule.inertia[axis][axis] / meshed.inertia[axis][axis], 1, 0.005);
}

TEST(Keyframes, GiveTheirVelocityAndUnwrappedAngles) {
  DryWorld world(
      inRoom({{.shape = sphereAt({}, 0.1),
               .keyframes = {{0, Vec3{0.5, 0.5, 0.5}}, {2, Vec3{1.5, 0.5, 0.5}, Vec3{0, 720, 0}}}}}));
  EXPECT_NEAR(world.distance({20, 20, 20}), -4, 1e-4);
  world.run(1.5);
  EXPECT_NEAR(world.distance({50, 20, 20}), -4, 1e-3);
  EXPECT_NEAR(world.bodies.reading(0).rotation.y, 540, 1e-6);
  const SolidMotion motion = world.bodies.predict(1.5, 0.01, 0.01)[0];
  EXPECT_NEAR(motion.velocity.x, 20, 1e-3);
  EXPECT_NEAR(motion.spin.y, 2 * pi, 1e-3);
  EXPECT_GE(world.bodies.topSpeed(1.5, everywhere(), 0.01), 20 + 8 * pi);
  EXPECT_EQ(world.bodies.topSpeed(2, everywhere(), 0.01), 0);
}

TEST(FreeBodies, FollowThrustTorqueAndOutsideLoads) {
  Solid cube{.shape = boxAt({0.5, 0.5, 0.5}, {0.2, 0.2, 0.2}),
             .density = 500,
             .thrust = {0, 0, 4},
             .torque = {0, 0, 0.02}};
  cube.shape.rotation.y = 90;
  DryWorld world(inRoom({cube}, 0));
  world.bodies.setLoad(0, {0, 1, 0}, {0.02, 0, 0});
  world.run(0.5);
  EXPECT_NEAR(world.bodies.reading(0).velocity.x, 0.5, 1e-4);
  EXPECT_NEAR(world.bodies.reading(0).velocity.y, 0.125, 1e-4);
  EXPECT_NEAR(world.bodies.predict(0.5, 0, 0)[0].spin.x, 0.04 * 0.5 / (4 * 0.04 / 6), 1e-4);
}

TEST(FreeBodies, ReboundByTheirRestitutionAndKeepMomentum) {
  DryWorld world(inRoom(
      {{.shape = sphereAt({0.5, 0.5, 0.5}, 0.1), .density = 500, .velocity = {2, 0, 0}, .restitution = 0.5},
       {.shape = sphereAt({1, 0.5, 0.5}, 0.1), .density = 1000}},
      0));
  world.run(0.3);
  EXPECT_NEAR(world.bodies.reading(0).velocity.x, 0, 0.01);
  EXPECT_NEAR(world.bodies.reading(1).velocity.x, 1, 0.01);
}

TEST(FreeBodies, SlideAsFarAsFrictionAllowsAndAreThenPredictedToRest) {
  DryWorld world(inRoom({{.shape = boxAt({0.3, 0.05, 0.5}, {0.2, 0.1, 0.2}),
                          .density = 700,
                          .velocity = {2, 0, 0},
                          .friction = 0.4}}));
  world.run(1);
  EXPECT_NEAR(world.bodies.reading(0).position.x - 0.3, 4 / (2 * 0.4 * gravity), 0.015);
  EXPECT_NEAR(world.bodies.reading(0).position.y, 0.05, 0.001);
  EXPECT_LT(length(world.bodies.predict(1, 0.005, 0.005)[0].velocity), 0.02 * 0.005 * gravity / 0.025);
}

TEST(FreeBodies, LandInThinCupsWhetherFixedFreeOrCarried) {
  const Shape cup = cupAt({1, 0.1, 0.5}, 0.2, 0.2, 0.005);
  const Solid ball{.shape = sphereAt({1, 0.7, 0.5}, 0.05), .density = 2000};
  const Solid smallCup{.shape = cupAt({1, 0.4, 0.5}, 0.08, 0.1, 0.01), .density = 2000};
  const Solid carried{.shape = cup, .keyframes = {{0.6}, {1.2, Vec3{1, 0.3, 0.5}}}};
  for (const auto& [vessel, dropped, rise] : {std::tuple(Solid{.shape = cup}, ball, 0.0),
                                              {Solid{.shape = cup, .density = 2500}, ball, 0.0},
                                              {carried, ball, 0.2},
                                              {Solid{.shape = cup}, smallCup, 0.0}}) {
    DryWorld world(inRoom({vessel, dropped}));
    world.run(1.5);
    EXPECT_NEAR(world.bodies.reading(1).position.y, 0.055 + rise, 0.004);
    EXPECT_NEAR(world.bodies.reading(1).position.x, 1, 0.15);
    EXPECT_NEAR(world.bodies.reading(1).velocity.y, 0, 0.01);
  }
}

TEST(FreeBodies, LeaveByAnOpenSideAndNoLongerShortenTheStep) {
  Scene scene = inRoom({{.shape = sphereAt({0.5, 0.5, 0.5}, 0.1), .density = 500}});
  scene.domain.open = {Side::minusY};
  DryWorld world(scene);
  world.run(1);
  EXPECT_NEAR(world.bodies.reading(0).velocity.y, -gravity, 1e-3);
  EXPECT_EQ(world.bodies.topSpeed(1, everywhere(), 0.01), 0);
}

}  // namespace
}  // namespace meniscus::test
