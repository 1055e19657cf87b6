#include "liquid/trial.h"
#include "support/extremes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

ON_EVERY_DEVICE(Viscous);

/// One Taylor-Green vortex fills a closed box, whose free-slip walls it fits exactly.
void expectAnalyticDecay(Device& device, Transfer transfer) {
  const double side = 0.16;
  const double cell = side / quickOrFull(32, 64);
  const double wavenumber = pi / side;
  Scene scene = weightless({side, side, 2 * cell}, cell);
  scene.domain.slip = 1;
  scene.fills.push_back({boxBetween({}, scene.domain.size)});
  scene.liquid = {.viscosity = 0.01, .surfaceTension = 0, .transfer = transfer, .flipRatio = 1};
  const double rate = 2 * scene.liquid.viscosity * wavenumber * wavenumber;
  scene.time.step = quickOrFull(0.01, 0.005) / rate;

  Trial trial(device, scene);
  trial.changeParticles([&](Particle& particle) {
    const dvec3 phase = wavenumber * particle.position;
    particle.velocity = 0.01 * dvec3(sin(phase.x) * cos(phase.y), -cos(phase.x) * sin(phase.y), 0);
  });
  const auto energy = [&] {
    return trial.mean([](const Particle& particle) { return dot(particle.velocity, particle.velocity); });
  };
  trial.step(2);
  const double start = trial.time();
  const double first = energy();
  double last = first;
  for (int step = 0; step < quickOrFull(5, 400); ++step) {
    trial.step();
    const double before = std::exchange(last, energy());
    EXPECT_LT(last, before) << step;
  }
  expectWithin("decay rate, 1/s", std::log(first / last) / 2 / (trial.time() - start), rate, 0.03);
}

TEST_P(Viscous, AFourierModeDecaysAtTheAnalyticRate) { expectAnalyticDecay(device(), Transfer::aflip); }

TEST_P(Viscous, PureFlipReceivesTheChange) { expectAnalyticDecay(device(), Transfer::flip); }

TEST(Viscosity, LeavesRigidRotationAlone) {
  Scene scene = weightless({0.2, 0.2, 0.2}, 0.01);
  scene.fills.push_back({sphereAt({0.1, 0.1, 0.1}, 0.05)});
  scene.liquid = {.viscosity = 0.1, .surfaceTension = 0};
  scene.time.step = 0.01;
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  Trial trial(*device, scene);
  const dvec3 axis = normalize(dvec3(1, 2, 3));
  trial.changeParticles(
      [&](Particle& particle) { particle.velocity = cross(axis, particle.position - 0.1); });
  const auto momentum = [&] {
    return trial.mean([&](const Particle& particle) {
      return dot(axis, cross(particle.position - 0.1, particle.velocity));
    });
  };
  trial.step(5);  // APIC first moves a part of the momentum into the particles' own spin.
  const double before = momentum();
  trial.step(100);  // 40 times as long as viscosity takes to cross the ball.
  expectWithin("angular momentum kept", momentum() / before, 1, 0.01);
}

double spinOnTurntable(std::optional<double> slip) {
  Scene scene = weightless({0.16, 0.1, 0.16}, 0.01);
  scene.liquid = {.viscosity = 0.1, .surfaceTension = 0};
  scene.time.step = 0.01;
  scene.fills.push_back({sphereAt({0.08, 0.023, 0.08}, 0.05)});
  scene.solids.push_back(
      {.shape = {.kind = ShapeKind::cylinder, .position = {0.08, 0, 0.08}, .radius = 0.075, .height = 0.046},
       .keyframes = {{0}, {1, std::nullopt, Vec3{0, glm::degrees(1.0), 0}}},
       .slip = slip});
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  Trial trial(*device, scene);
  trial.step(20);
  const auto armOf = [](const Particle& particle) { return (particle.position - 0.08) * dvec3(1, 0, 1); };
  return trial.mean([&](const Particle& particle) { return cross(armOf(particle), particle.velocity).y; }) /
         trial.mean([&](const Particle& particle) { return dot(armOf(particle), armOf(particle)); });
}

TEST(Viscosity, ATurntableSpinsADropUpUnlessItSlips) {
  expectWithin("spin, rad/s", spinOnTurntable(std::nullopt), 1, 0.02);
  expectBelow("spin with slip, rad/s", std::abs(spinOnTurntable(1)), 0.02);
}

TEST(Viscosity, HoldsBackAThreadThatHangsFromAnEmitter) {
  for (const double radius : {0.0006, 0.003}) {  // The first is too thin to have a surface on the grid.
    Scene scene = tank({0.016, 0.04, 0.016}, 0.00125);
    scene.liquid = {.viscosity = 1, .surfaceTension = 0};
    scene.emitters.push_back({.position = {0.008, 0.035, 0.008}, .radius = radius, .speed = 0.2});
    World world(scene, onCpu);
    world.advanceTo(0.1);
    // Gravity adds g L² / 6 ν, or 0.3 %. Free fall would add 1 m/s.
    expectWithin("top speed, m/s", world.measure(WithSurface::no).maxSpeed, 0.2, 0.1);
  }
}

TEST(Viscosity, ConvergesAlongALongRod) {
  // Without multigrid an iteration would carry momentum one cell, and this rod is 2,500 long.
  Scene scene = weightless({25, 0.02, 0.02}, 0.01);
  scene.liquid = {.viscosity = 1e6, .surfaceTension = 0};
  scene.time.step = 0.001;
  scene.domain.open = {Side::minusY, Side::plusY};
  scene.fills.push_back({boxBetween({}, scene.domain.size)});
  scene.fills.push_back({boxBetween({}, {1, 0.02, 0.02}), {0, 0.1, 0}});
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  Trial trial(*device, scene);
  trial.step();
  EXPECT_LE(trial.solver().projection().viscousResult().relativeResidual, Viscosity::tolerance);
  EXPECT_LT(trial.solver().projection().viscousResult().iterations, 50);
}

constexpr double filmDepth = 0.005;
constexpr double filmLength = 0.08;
const dvec3 downhill(std::sqrt(0.75), -0.5, 0);
const dvec3 offSlope(0.5, std::sqrt(0.75), 0);
const dvec3 slopeTop(0, 0.0452, 0);

Vec3 onSlope(double along, double height, double z) {
  const dvec3 point = slopeTop + along * downhill + height * offSlope;
  return {point.x, point.y, z};
}

/// Of the film's outermost tenth, in its middle stretch.
double surfaceSpeed(World& world) {
  const ParticleSnapshot particles = world.particles();
  double sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < particles.ids.size(); ++i) {
    const dvec3 place = dvec3(particles.positions[i][0], particles.positions[i][1], 0) - slopeTop;
    if (std::abs(dot(place, downhill) / filmLength - 0.5) > 0.15 || dot(place, offSlope) < 0.9 * filmDepth)
      continue;
    sum += dot(dvec3(particles.velocities[i][0], particles.velocities[i][1], 0), downhill);
    ++count;
  }
  return sum / count;
}

TEST(Viscosity, AFilmRunsDownASlopeAtNusseltsSpeedAndThenDrains) {
  const double cell = filmDepth / quickOrFull(4, 6);
  const double width = 3 * cell;
  const double speed = 9.81 * 0.5 * filmDepth * filmDepth / (2 * 0.01);
  const double fedUntil = quickOrFull(0.3, 20.0);
  Scene scene = tank({0.07, 0.06, width}, cell);
  scene.domain.open = {Side::plusX};
  scene.liquid.viscosity = 0.01;
  scene.solids.push_back({.shape = {ShapeKind::plane, onSlope(0, 0, 0), {0, 0, -30}}});
  scene.fills.push_back(
      {{ShapeKind::box, onSlope(filmLength / 2, 0, 0), {0, 0, -30}, {2 * filmLength, 2 * filmDepth, 1}}});
  const double radius = width / 2;
  scene.emitters.push_back({.position = onSlope(0.002, filmDepth / 2, radius),
                            .direction = {downhill.x, downhill.y, 0},
                            .radius = radius,
                            .speed = 2.0 / 3 * speed * filmDepth * width / (pi * radius * radius),
                            .stop = fedUntil});
  World world(scene, onCpu);
  world.advanceTo(fedUntil);
  expectWithin("surface speed, m/s", surfaceSpeed(world), speed, 0.05);

  // The thinning spreads from the top at twice the surface's speed, and leaves Jeffreys's parabola.
  const Measurements fed = world.measure(WithSurface::no);
  const double drainTime = quickOrFull(1.0, 30.0);
  Measurements last = fed;
  for (int look = 1; look <= 5; ++look) {
    world.advanceTo(fedUntil + drainTime * look / 5);
    const Measurements now = world.measure(WithSurface::no);
    EXPECT_LT(now.particles, last.particles);
    EXPECT_LT(now.potentialEnergy, last.potentialEnergy);
    last = now;
  }
  const double crossings = 2 * speed * drainTime / filmLength;
  const double lost = crossings < 1 ? crossings / 3 : 1 - 2 / (3 * std::sqrt(crossings));
  expectWithin("share that ran off", 1 - double(last.particles) / fed.particles, lost, 0.1);
}

/// The limit is the pressure tolerance times the speed of a fall through the depth.
void expectStill(Scene scene) {
  scene.liquid.viscosity = 0.01;
  scene.fills.push_back({boxBetween({0, 0, 0}, {0.6, 0.25, 0.6})});
  addProbe(scene, ProbeKind::pressure, {.position = {0.3, 0.1, 0.3}});
  addProbe(scene, ProbeKind::height, {.position = {0.3, 0.1, 0.3}});
  World world(scene, onCpu);
  double level = probeValue(world, 1);
  double topSpeed = 0;
  double shimmer = 0;
  for (int frame = 1; frame <= quickOrFull(15, 1800); ++frame) {
    world.advanceTo(frame / 30.0);
    topSpeed = maxOrNan(topSpeed, world.measure(WithSurface::no).maxSpeed);
    const double before = std::exchange(level, probeValue(world, 1));
    shimmer = maxOrNan(shimmer, std::abs(level - before));
  }
  expectBelow("top speed, m/s", topSpeed, scene.liquid.pressureTolerance * std::sqrt(2 * 9.81 * 0.2));
  expectBelow("change of level in a frame, m", shimmer, 1e-4);
  expectWithin("pressure 0.15 m down, Pa", probeValue(world), 998.207 * 9.81 * 0.15, 0.01);
}

Scene roomForVessel() { return tank({0.6, 0.35, 0.6}, 0.025); }

TEST(Viscosity, LiquidRestsInATurnedBox) {
  Scene scene = roomForVessel();
  scene.solids.push_back({.shape = {ShapeKind::plane, {0, 0.05, 0}}});
  for (const double degrees : {30, 120, 210, 300}) {
    const double turn = glm::radians(degrees);
    scene.solids.push_back(
        {.shape = {ShapeKind::plane, {0.3 - 0.15 * sin(turn), 0, 0.3 - 0.15 * cos(turn)}, {90, degrees, 0}}});
  }
  expectStill(scene);
}

TEST(Viscosity, LiquidRestsInARoundBowl) {
  // A ball's hollow: its sphere, inside out, within a block.
  Mesh bowl = reversed(globe(0.24f, 16, 16));
  const Mesh outside = block(vec3(-0.4f), vec3(0.4f));
  const uint first = bowl.vertices.size();
  bowl.vertices.insert(bowl.vertices.end(), outside.vertices.begin(), outside.vertices.end());
  for (const auto& [a, b, c] : outside.triangles) bowl.triangles.push_back({first + a, first + b, first + c});
  Scene scene = roomForVessel();
  scene.solids.push_back(
      {.shape = {
           .kind = ShapeKind::mesh, .position = {0.3, 0.29, 0.3}, .mesh = std::make_shared<Mesh>(bowl)}});
  expectStill(scene);
}

}  // namespace
}  // namespace meniscus::test
