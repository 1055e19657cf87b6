// The law of the wall, and the drag of thick liquid.
#include "liquid/trial.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Drag);

double logLawSpeed(double depth, double slope, double roughness) {
  const double frictionVelocity = std::sqrt(9.81 * slope * depth);
  return frictionVelocity / 0.41 * (std::log(depth / (roughness / 30 + 1e-6 / (9 * frictionVelocity))) - 1);
}

/// A long sheet slides down a slope. Its front end stays uniform, since no wave from behind catches up with
/// it.
void expectLogLaw(const std::string& name, double slope, double roughness, double bed, double cell) {
  const double depth = 0.1;
  const double speed = logLawSpeed(depth, slope, roughness);
  const double seconds = quickOrFull(0.4, 1.2) * speed / (9.81 * slope);
  const double length = (1.1 * speed + 2) * seconds + 1;
  Scene scene = tank({length + 2, 0.24, 2 * cell}, cell);
  scene.domain.gravity.x = 9.81 * slope;
  scene.domain.open = {Side::plusX};
  scene.domain.roughnessHeight = roughness;
  if (bed > 0)
    scene.solids = {
        {.shape = {.kind = ShapeKind::plane, .position = {0, bed, 0}}, .roughnessHeight = roughness}};
  scene.fills = {{boxBetween({0, bed, 0}, {length + 2, bed + depth, 1}), {speed, 0, 0}}};
  World world(scene, onCpu);
  world.advanceTo(seconds);

  const ParticleSnapshot particles = world.particles();
  double volume = 0;
  double flow = 0;
  for (std::size_t i = 0; i < particles.positions.size(); ++i) {
    if (std::abs(particles.positions[i][0] - length + 0.5) > 0.5) continue;
    volume += particles.volumes[i] / (2 * cell);
    flow += particles.volumes[i] / (2 * cell) * particles.velocities[i][0];
  }
  double wanted = depth;
  for (int pass = 0; pass < 50; ++pass) wanted = (wanted + flow / logLawSpeed(wanted, slope, roughness)) / 2;
  expectWithin(name + ", depth, mm", 1000 * volume, 1000 * wanted, 0.1);
}

TEST(WallLaw, AChannelFlowsAtTheLogLawsDepth) {
  expectLogLaw("on a floor of 10 mm gravel", 0.04, 0.01, 0, 0.02);
  expectLogLaw("on a solid of 2 mm sand", 0.04, 0.002, 0.053, 0.02);
  if (isFullSize()) expectLogLaw("on the gravel at half the cell", 0.04, 0.01, 0, 0.01);
}

Scene slidingLayer() {
  Scene scene = tank({3, 0.2, 0.08}, 0.04);
  scene.domain.open = {Side::minusX, Side::plusX};
  scene.fills = {{boxBetween({}, {3, 0.12, 0.08}), {2, 0, 0}}};
  return scene;
}

double speedAfterTenSteps(Device& device, const Scene& scene, double& time) {
  Trial trial(device, scene);
  trial.step(10);
  time = trial.time();
  const auto isInMiddle = [](const Particle& particle) {
    return double(std::abs(particle.position.x - 1.9) < 0.2);
  };
  return trial.mean([&](const Particle& particle) { return isInMiddle(particle) * particle.velocity.x; }) /
         trial.mean(isInMiddle);
}

TEST_P(Drag, ARoughFloorBrakesALayerUnlessItSlips) {
  Scene scene = slidingLayer();
  double time = 0;
  scene.domain.roughnessHeight = 0.003;
  const double loss = 2 - speedAfterTenSteps(device(), scene, time);
  const double frictionVelocity = 2 * 0.41 / (std::log(0.12 / 1e-4) - 1);
  expectWithin("loss of speed, m/s", loss, frictionVelocity * frictionVelocity / 0.12 * time, 0.1);
  scene.domain = {.size = scene.domain.size, .cell = 0.04, .open = scene.domain.open, .slip = 1};
  EXPECT_NEAR(speedAfterTenSteps(device(), scene, time), 2, 0.02 * loss);
}

TEST(WallLaw, ABodyGainsTheMomentumThatTheLiquidLoses) {
  Scene scene = tank({4, 0.32, 0.08}, 0.04);
  scene.fills = {{boxBetween({1, 0.1, 0}, {2, 0.26, 1}), {2, 0, 0}}};
  scene.solids = {{.name = "sledge",
                   .shape = boxBetween({0.2, 0.01, -0.1}, {3.6, 0.1, 0.18}),
                   .friction = 0,
                   .mass = 50,
                   .locks = {Freedom::y, Freedom::z, Freedom::rx, Freedom::ry, Freedom::rz},
                   .roughnessHeight = 0.02}};
  World world(scene, onCpu);
  const auto momentum = [&] {
    const ParticleSnapshot particles = world.particles();
    double sum = 0;
    for (std::size_t i = 0; i < particles.volumes.size(); ++i)
      sum += 998.207 * particles.volumes[i] * particles.velocities[i][0];
    return sum;
  };
  const double before = momentum();
  world.advanceTo(0.25);
  EXPECT_GT(before - momentum(), 0.02 * before);
  expectWithin("momentum gained, against that lost, kg·m/s", 50 * bodyOf(world).velocity.x,
               before - momentum(), 0.1);
}

TEST(Stokes, ABallSinksAtItsTerminalSpeed) {
  for (const double viscosity : {0.007, 0.07}) {
    Scene scene = tank({0.1, 0.18, 0.1}, 0.004, 0.16);
    scene.liquid = {.density = 1400, .viscosity = viscosity, .surfaceTension = 0};
    scene.solids = {{.name = "ball", .shape = sphereAt({0.05, 0.115, 0.05}, 0.01), .density = 2500}};
    World world(scene, onCpu);
    const Series heights(world, quickOrFull(0.2, 0.5), 0.1,
                         [](World& now) { return bodyOf(now).position.y; });
    const double speed = (heights.values[1] - heights.values.back()) / (world.time() - 0.1);
    // Stokes' 24.5 mm/s, slowed by the free-slip sides.
    expectWithin(viscosity < 0.01 ? "speed, mm/s" : "at ten times the viscosity", 1000 * speed,
                 17.3 * 0.007 / viscosity, 0.1);
    expectWithin("force, N", bodyOf(world).force.value().y, 2500 * 9.81 * 4 * pi / 3 * 1e-6, 0.02);
  }
}

Scene ballInHoney() {
  Scene scene = weightless({0.12, 0.12, 0.12}, quickOrFull(0.006, 0.004));
  scene.domain.slip = 1;
  scene.time.step = 0.01;
  scene.liquid = {.density = 1000, .viscosity = 0.05, .surfaceTension = 0};
  scene.fills = {{boxBetween({}, scene.domain.size)}};
  scene.solids = {{.name = "ball", .shape = sphereAt({0.061, 0.06, 0.0605}, 0.018)}};
  return scene;
}

const double torqueOfBall = 8 * pi * 50 * std::pow(0.018, 3);

TEST(Stokes, ATurningBallFeelsItsTorque) {
  Scene scene = ballInHoney();
  scene.solids[0].keyframes = {{0}, {1, std::nullopt, Vec3{0, glm::degrees(1.0), 0}}};
  World world(scene, onCpu);
  world.advanceTo(0.1);
  expectWithin("torque at 1 rad/s, N·m", -bodyOf(world).torque.value().y, torqueOfBall, 0.1);
}

TEST_P(Drag, AFreeBallTurnsAsFastAsItsTorqueAllows) {
  Scene scene = ballInHoney();
  scene.solids[0].density = 500;
  scene.solids[0].torque = {0, 0, torqueOfBall};
  Trial trial(device(), scene);
  trial.step(6);
  expectWithin("spin, rad/s", trial.solver().colliders().motions()[0].spin.z, 1, 0.1);
}

/// Two layers flow down a slope, with a floor that holds them. The lower is ten times as thick as the upper.
TEST(Viscosity, IsCarriedByTheParticles) {
  Scene scene = tank({0.3, 0.03, 0.004}, 0.002);
  scene.domain.gravity = {1, -9.81, 0};
  scene.domain.open = {Side::minusX, Side::plusX};
  scene.liquid = {.viscosity = 0.01, .surfaceTension = 0};
  scene.fills = {{.shape = boxBetween({}, {0.3, 0.01, 1}), .viscosity = 0.1},
                 {boxBetween({0, 0.01, 0}, {0.3, 0.02, 1})}};
  for (const double height : {0.007, 0.017})
    addProbe(scene, ProbeKind::velocity, {.position = {0.15, height, 0.002}});
  World world(scene, onCpu);
  world.advanceTo(0.08);
  const auto profile = [](double y) { return y * (0.02 - y / 2); };
  expectWithin("lower layer, mm/s", 1000 * probeValue(world, 0), 1000 * profile(0.007) / 0.1, 0.1);
  expectWithin("upper layer, mm/s", 1000 * probeValue(world, 1),
               1000 * (profile(0.01) / 0.1 + (profile(0.017) - profile(0.01)) / 0.01), 0.1);
}

}  // namespace
}  // namespace meniscus::test
