// The forces between liquid and bodies.
#include <fstream>
#include <numbers>
#include <sstream>

#include "device/vulkan/vulkan_device.h"
#include "meniscus/scene_file.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "support/shared_files.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr double water = 998.207;
constexpr double gravity = 9.81;
constexpr double radius = 0.1;
constexpr double ballVolume = 4 * std::numbers::pi / 3 * radius * radius * radius;

double volumeOfCap(double depth) {
  const double height = std::clamp(depth, 0.0, 2 * radius);
  return std::numbers::pi * height * height * (radius - height / 3);
}

TEST(Explosion, ABallInsideTheFirstFillFeelsOnlyItsBuoyancy) {
  for (const double ceiling : {0.5, 0.6}) {
    Scene scene = tank({0.5, ceiling, 0.5}, quickOrFull(0.025, 0.0125), 0.5);
    scene.solids.push_back({"ball", sphereAt({0.25, 0.25, 0.25}, radius)});
    World world(scene, onCpu);
    expectFigure(ceiling > 0.5 ? "open tank, volume, l" : "sealed tank, volume, l",
                 1000 * world.measure().volume.value(), 120.8, 2.4);
    world.advanceTo(quickOrFull(0.2, 2.0));
    expectFigure("top speed, m/s", world.measure(WithSurface::no).maxSpeed, 0, 0.002);
    expectFigure("lift, N", bodyOf(world).force.value().y, 41.0, 2.05);
  }
}

TEST(Buoyancy, BallsFloatAsDeepAsTheirDensity) {
  const double side = quickOrFull(0.35, 1.0);
  const double depth = 0.25;
  for (const double density : {200, 500, 900, 1100}) {
    Scene scene = tank({side, 0.45, side}, 0.025, depth);
    scene.solids.push_back(
        {.name = "ball", .shape = sphereAt({side / 2, depth, side / 2}, radius), .density = density});
    // Drag calms the waves, and does nothing to liquid at rest.
    scene.forces.push_back({boxBetween({}, {side, 1, side}), ForceKind::drag, {0, 1, 0}, 8});
    World world(scene, onCpu);
    const double liquid = world.measure(WithSurface::no).particles * std::pow(scene.domain.cell / 2, 3);
    world.advanceTo(quickOrFull(3.0, 6.0));

    const double bottom = bodyOf(world).position.y - radius;
    double submerged = 0;
    for (int i = 0; i < 20; ++i) submerged = volumeOfCap((liquid + submerged) / (side * side) - bottom);
    const double share = 100 * std::min(density / water, 1.0);
    expectFigure("submerged at " + std::to_string(int(density)) + " kg/m³, %", 100 * submerged / ballVolume,
                 share, 0.05 * share);
    if (density > water) expectFigure("height above the floor, mm", 1000 * bottom, 0, 1);
  }
}

TEST(Buoyancy, ASubmergedBallCarriesHalfItsVolumeOfLiquid) {
  for (const double density : {50, 8000}) {
    Scene scene = tank({0.8, 0.9, 0.8}, 0.025, 0.8);
    scene.solids.push_back({.name = "ball", .shape = sphereAt({0.4, 0.4, 0.4}, radius), .density = density});
    World world(scene, onCpu);
    world.advanceTo(0.02);
    const double exact = gravity * (water - density) / (density + water / 2);
    expectFigure("acceleration, m/s²", (bodyOf(world).position.y - 0.4) / (0.02 * 0.02 / 2), exact,
                 0.1 * std::abs(exact));
  }
}

Scene tumblingBox(double density) {
  Scene scene = tank({0.4, 0.5, 0.3}, 0.025, 0.2);
  scene.solids.push_back(
      {.name = "box",
       .shape = {.position = {0.2, 0.33, 0.15}, .rotation = {20, 10, 30}, .size = {0.16, 0.08, 0.12}},
       .density = density});
  return scene;
}

TEST(Stability, ADroppedBoxOfAnyDensityAddsNoEnergyAndSettles) {
  for (const double density : {50, 400, 8000}) {
    const double mass = density * 0.16 * 0.08 * 0.12;
    World world(tumblingBox(density), onCpu);
    const auto energy = [&] {
      const Measurements now = world.measure(WithSurface::no);
      const BodyReading& box = now.bodies[0];
      const double speed = std::hypot(box.velocity.x, box.velocity.y, box.velocity.z);
      return now.kineticEnergy + now.potentialEnergy + mass * (gravity * box.position.y + speed * speed / 2);
    };
    const double atFirst = energy();
    double most = 0;
    for (int look = 1; look <= quickOrFull(25, 100); ++look) {
      world.advanceTo(0.1 * look);
      most = maxOrNan(most, energy());
    }
    std::cout << "  " << density << " kg/m³, " << double(world.pressureIterations()) / world.steps()
              << " iterations a step\n";
    EXPECT_LT(most, 1.01 * atFirst);
    expectFigure("volume, l", 1000 * world.measure().volume.value(), 24, 0.48);
    const double draught = 0.08 * density / water;
    const double floating = 0.2 + draught * 0.16 - draught + 0.04;
    expectFigure("height, m", bodyOf(world).position.y, density > water ? 0.04 : floating, 0.01);
  }
}

TEST(Thrust, GivesABoatAndItsWakeTheirMomentum) {
  Scene scene = tank({1.2, 0.25, 0.3}, 0.025, 0.15);
  scene.solids.push_back({.name = "boat",
                          .shape = boxBetween({0.5, 0.1, 0.1}, {0.7, 0.2, 0.2}),
                          .density = water / 2,
                          .thrust = {2, 0, 0}});
  World world(scene, onCpu);
  world.advanceTo(0.01);
  const BodyReading boat = bodyOf(world);
  EXPECT_LT(boat.force.value().x, -0.1);
  expectFigure("thrust less the liquid's force, N",
               water * 0.001 * (boat.position.x - 0.6) / (0.01 * 0.01 / 2), 2 + boat.force->x, 0.02);
  world.advanceTo(0.5);
  EXPECT_GT(bodyOf(world).position.x, 0.7);
  EXPECT_LT(bodyOf(world).position.x, 0.6 + 0.25);  // As far as it would go in air.
}

TEST(Determinism, BodiesGiveTheSameBitsOnAnyNumberOfThreads) {
  const auto hashOn = [](int threads) {
    World world(tumblingBox(400), {DeviceKind::cpu, threads});
    world.advanceTo(0.3);
    return world.stateHash();
  };
  EXPECT_EQ(hashOn(1), hashOn(3));
}

TEST(Vulkan, MovesBodiesAsTheCpuDoes) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.3, 0.2, 0.15}, 0.025, 0.1);
  scene.solids.push_back({.name = "ball", .shape = sphereAt({0.2, 0.125, 0.075}, 0.05), .density = 700});
  scene.solids.push_back({.shape = boxBetween({0.045, 0, 0}, {0.05, 0.2, 0.15}),
                          .keyframes = {{0}, {0.2, Vec3{0.08, 0.1, 0.075}}}});
  World onHost(scene, onCpu);
  World onDevice(scene, onVulkan);
  onHost.advanceTo(0.1);
  onDevice.advanceTo(0.1);
  EXPECT_LT(bodyOf(onHost).position.y, 0.12);
  EXPECT_NEAR(bodyOf(onDevice).position.x, bodyOf(onHost).position.x, 1e-4);
  EXPECT_NEAR(bodyOf(onDevice).position.y, bodyOf(onHost).position.y, 1e-4);
  EXPECT_NEAR(onDevice.measure().kineticEnergy / onHost.measure().kineticEnergy, 1, 0.01);
}

/// Heights at 50 Hz, as a share of the first.
struct Heave {
  /// The time and height of the first extreme from sample `from` on, by a parabola through three samples.
  std::pair<double, double> turningPoint(std::size_t from) const {
    std::size_t i = from;
    while ((heights.at(i + 1) - heights[i]) * (heights[i] - heights[i - 1]) > 0) ++i;
    const double slope = (heights[i + 1] - heights[i - 1]) / 2;
    const double offset = -slope / (heights[i + 1] - 2 * heights[i] + heights[i - 1]);
    return {(i + offset) / 50, heights[i] + slope * offset / 2};
  }
  double firstTrough() const { return turningPoint(5).second; }
  double firstPeriod() const { return turningPoint(std::size_t(50 * turningPoint(5).first) + 5).first; }

  std::vector<double> heights;
};

Heave measuredHeave(int column) {
  std::ifstream file(sharedFile("data/experiments/kramer_2021_sphere_heave.csv"));
  Heave heave;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream row(line);
    std::string value;
    for (int i = 0; i <= column; ++i) std::getline(row, value, ',');
    heave.heights.push_back(std::stod(value));
  }
  return heave;
}

TEST(Kramer, ASphereHeavesAsMeasured) {
  SKIP_WITHOUT_SHARED_FILES();
  using Drops = std::vector<std::pair<double, int>>;  // Metres, and the column of the measurement.
  for (const auto& [drop, column] : quickOrFull(Drops{{0.15, 8}}, Drops{{0.03, 2}, {0.09, 5}, {0.15, 8}})) {
    Scene scene = loadScene(MENISCUS_SOURCE_DIR "/validation/kramer.toml");
    scene.domain.cell = quickOrFull(0.05, scene.domain.cell);
    scene.solids.at(0).shape.position.y = 0.9 + drop;
    World world(scene, onCpu);
    Heave heave;
    for (int sample = 0; sample <= 46; ++sample) {
      world.advanceTo(sample / 50.0);
      heave.heights.push_back((bodyOf(world).position.y - 0.9) / drop);
    }
    const Heave measured = measuredHeave(column);
    expectFigure("first period, s", heave.firstPeriod(), measured.firstPeriod(),
                 0.05 * measured.firstPeriod());
    expectFigure("first trough", heave.firstTrough(), measured.firstTrough(), -0.15 * measured.firstTrough());
  }
}

}  // namespace
}  // namespace meniscus::test
