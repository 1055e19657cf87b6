#include <fmt/core.h>

#include <numeric>

#include "liquid/trial.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

constexpr double dropRadius = 0.002;
constexpr double waterTension = 0.0728 / 998.207;

/// Off the grid's symmetry, which would hide a drift.
Scene drop(double cellsPerRadius, double radiiPerSide) {
  const double side = radiiPerSide * dropRadius;
  const double cell = dropRadius / cellsPerRadius;
  Scene scene = weightless({side, side, side}, cell);
  scene.fills.push_back(
      {sphereAt({side / 2 + 0.13 * cell, side / 2 + 0.37 * cell, side / 2 - 0.21 * cell}, dropRadius)});
  return scene;
}

/// Pascals, over the liquid's cells.
double meanPressure(Device& device, const Trial& trial, double cell) {
  const uint cells = trial.solver().grid().fieldSize;
  const std::vector<float> pressures = device.download(trial.solver().projection().pressure(), cells);
  const auto liquidCells = std::ranges::count_if(pressures, [](float pressure) { return pressure != 0; });
  return std::accumulate(pressures.begin(), pressures.end(), 0.0) / liquidCells * 998.207 * cell * cell;
}

ON_EVERY_DEVICE(Taut);

TEST_P(Taut, ASpheresCurvatureIsTwoOverItsRadius) {
  for (const double cellsPerRadius : quickOrFull<std::vector<double>>({8}, {8, 16, 32})) {
    const Scene scene = drop(cellsPerRadius, 4);
    Trial trial(device(), scene);
    trial.step();
    expectWithin(fmt::format("curvature at {} cells a radius, 1/m", cellsPerRadius),
                 meanPressure(device(), trial, scene.domain.cell) / 0.0728, 2 / dropRadius, 0.01);
  }
}

TEST_P(Taut, ASheetThinnerThanACellDrawsItsEdgesInAsTaylorAndCulickSay) {
  constexpr double cell = 0.001;
  constexpr double side = 0.04;
  for (const auto& [cells, angle] : {std::pair{20, 0.0}, {28, 0.5}}) {
    // A slab of one cell is rolled out to a square sheet, level or at a slant.
    const double slab = cells * cell;
    const double slant = angle;
    Scene scene = weightless({0.06, 0.04, 0.06}, cell);
    scene.fills.push_back({boxBetween({0.01, 0.02, 0.01}, {0.01 + slab, 0.021, 0.01 + slab})});
    Trial trial(device(), scene);
    trial.changeParticles([&](Particle& particle) {
      const double stagger = particle.position.y > 0.0205 ? cell / 8 : -cell / 8;
      const dvec3 place = side * ((particle.position + stagger - 0.01) / slab - 0.5);
      particle.position = {0.03 + place.x, 0.0203 + place.z * std::sin(slant),
                           0.03 + place.z * std::cos(slant)};
    });
    const double speed = std::sqrt(2 * waterTension / (cell * slab * slab / (side * side)));
    int steps = 0;
    for (; speed * trial.time() < 4 * cell; ++steps) trial.step();
    const double time = trial.time() * (1 - 0.5 / steps);  // Velocities belong to the middle of a step.

    // Across its middle, the halves pull at each other with 2σ for each length that is left.
    const double impulse = 2 * waterTension * (side - speed * time) * time;
    const double inward = trial.mean([](const Particle& particle) {
      return particle.position.x < 0.03 ? particle.velocity.x : -particle.velocity.x;
    });
    expectWithin(fmt::format("momentum of half a sheet from {} cells, over 2σ's impulse", cells),
                 inward * cell * slab * slab / 2 / impulse, 1, 0.1);
    EXPECT_LT(length(trial.mean([](const Particle& particle) { return particle.velocity; })), 0.01 * speed);
  }
}

struct DropSize {
  double cellsPerRadius;
  double radiiPerSide;
};

void expectRayleighOscillation(DropSize size) {
  Scene scene = drop(size.cellsPerRadius, size.radiiPerSide);
  const float elongation = 1.05f;
  Mesh egg = globe(dropRadius, 64, 64);
  for (auto& [x, y, z] : egg.vertices) {
    x /= std::sqrt(elongation);
    y *= elongation;
    z /= std::sqrt(elongation);
  }
  Shape& shape = scene.fills[0].shape;
  shape = {.kind = ShapeKind::mesh, .position = shape.position, .mesh = std::make_shared<Mesh>(egg)};
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  Trial trial(*device, scene);
  const dvec3 start = trial.centre();
  const auto stretch = [&] {
    return trial.mean([centre = trial.centre()](const Particle& particle) {
      const dvec3 arm = particle.position - centre;
      return 3 * arm.y * arm.y - dot(arm, arm);
    });
  };

  const double period = 2 * pi * std::sqrt(std::pow(dropRadius, 3) / (8 * waterTension));
  std::vector<double> turningTimes{0};
  std::vector<double> extremes{stretch()};
  double last = extremes[0];
  double pressure = 0;
  int steps = 0;
  for (; trial.time() < 2.2 * period; ++steps) {
    const double before = trial.time();
    trial.step();
    pressure += meanPressure(*device, trial, scene.domain.cell);
    const double now = stretch();
    const bool isShrinking = extremes.size() % 2 == 1;
    if ((now < last) != isShrinking && before > turningTimes.back() + period / 4) {
      turningTimes.push_back(before);
      extremes.push_back(last);
    }
    last = now;
  }
  ASSERT_EQ(extremes.size(), 5u);
  expectWithin(fmt::format("at {} cells a radius in a box of {} radii, period, s", size.cellsPerRadius,
                           size.radiiPerSide),
               turningTimes[4] / 2, period, 0.05);
  expectWithin("mean pressure, Pa", pressure / steps, 72.8, 0.02);
  expectBelow("drift of the centre, in radii", length(trial.centre() - start) / dropRadius, 0.05);
  const auto swing = [&](std::size_t from) { return std::abs(extremes[from + 1] - extremes[from]); };
  expectBelow("a swing over the one before, at most",
              std::max({swing(1) / swing(0), swing(2) / swing(1), swing(3) / swing(2)}), 1);
}

TEST(Tension, AStretchedDropSwingsAtRayleighsPeriod) {
  for (const DropSize size :
       quickOrFull<std::vector<DropSize>>({{8, 4}}, {{8, 4}, {8, 8}, {16, 4}, {16, 8}, {32, 4}}))
    expectRayleighOscillation(size);
}

/// The angle, in degrees, of the spherical cap with this volume and this height of its centroid.
double angleOfCap(double volume, double centroid) {
  for (int tenths = 50; tenths < 1800; ++tenths) {
    const double degrees = tenths / 10.0;
    const double height = 1 - std::cos(glm::radians(degrees));
    const double radius = std::cbrt(3 * volume / (pi * height * height * (3 - height)));
    if (radius * height * (4 - height) / (4 * (3 - height)) > centroid) return degrees;
  }
  return 180;
}

double settledAngle(double contactAngle, double floorCells) {
  const double cell = dropRadius / quickOrFull(6, 10);
  const double floor = floorCells * cell;
  Scene scene = weightless({0.01, 0.006, 0.01}, cell);
  scene.liquid = {.viscosity = 1e-4, .contactAngle = contactAngle};
  scene.fills.push_back({sphereAt({0.005, floor, 0.005}, dropRadius)});
  if (floor > 0) scene.solids.push_back({.shape = {ShapeKind::plane, {0, floor, 0}}});
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
  Trial trial(*device, scene);
  const double volume = 2 * pi / 3 * std::pow(dropRadius, 3);
  while (trial.time() < quickOrFull(0.06, 0.1)) trial.step();
  return angleOfCap(volume, trial.centre().y - floor);
}

std::vector<double> anglesTried() {
  return quickOrFull<std::vector<double>>({60, 120}, {45, 60, 90, 120, 150});
}

TEST(Tension, ADropOnAWallTakesTheContactAngle) {
  for (const double angle : anglesTried()) expectWithin("degrees", settledAngle(angle, 0), angle, 0.05);
}

TEST(Tension, ADropOnASolidTakesTheContactAngle) {
  for (const double angle : anglesTried()) expectWithin("degrees", settledAngle(angle, 1.5), angle, 0.05);
}

TEST(Tension, ShortensAFixedStepToTheCapillaryLimit) {
  Scene scene = drop(4, 4);
  scene.time.step = 1;
  World world(scene, onCpu);
  world.advanceTo(10 * std::sqrt(std::pow(scene.domain.cell, 3) / (2 * pi * waterTension)));
  EXPECT_EQ(world.steps(), 10u);
}

std::string hashAfterSteps(const Scene& scene, int threads = 1) {
  World world(scene, {DeviceKind::cpu, threads});
  for (int step = 0; step < 3; ++step) world.stepToward(1);
  return world.stateHash();
}

TEST(Cohesion, ActsOnlyWhereTheGridResolvesItAndNeverAtZero) {
  const auto column = [](double cell, Liquid liquid, double gravity = 9.81) {
    Scene scene = tank({8 * cell, 8 * cell, 4 * cell}, cell);
    scene.domain.gravity.y = -gravity;
    scene.domain.slip = 1;
    scene.time.step = 1e-5;
    scene.liquid = liquid;
    scene.fills.push_back({boxBetween({}, {4 * cell, 4 * cell, 4 * cell}), {0.1, 0, 0}});
    return hashAfterSteps(scene);
  };
  const Liquid ideal{.viscosity = 0, .surfaceTension = 0};
  EXPECT_EQ(column(0.02, {}), column(0.02, ideal));
  EXPECT_NE(column(0.02, {}, 0), column(0.02, ideal, 0));
  EXPECT_NE(column(0.02, presetLiquid(LiquidPreset::honey)), column(0.02, ideal));
  EXPECT_NE(column(1e-4, {}), column(1e-4, {.viscosity = 0}));
  EXPECT_NE(column(1e-4, {}), column(1e-4, {.surfaceTension = 0}));
}

TEST(Cohesion, GivesTheSameBitsOnAnyNumberOfThreads) {
  Scene scene = drop(10, 3);
  scene.liquid = {.viscosity = 1e-4, .contactAngle = 50};
  scene.solids.push_back({.shape = sphereAt({0.003, 0, 0.003}, dropRadius)});
  EXPECT_EQ(hashAfterSteps(scene, 1), hashAfterSteps(scene, 4));
}

TEST(Cohesion, VulkanAgreesWithTheCpuBesideASolid) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = drop(4, 3);
  scene.liquid = {.viscosity = 1e-4, .contactAngle = 50};
  scene.solids.push_back({.shape = sphereAt({0.003, 0, 0.003}, dropRadius)});
  const auto energyOn = [&](const DeviceOptions& options) {
    World world(scene, options);
    world.advanceTo(0.002);
    return world.measure(WithSurface::no).kineticEnergy;
  };
  expectWithin("kinetic energy, J", energyOn(onVulkan), energyOn(onCpu), 0.01);
}

}  // namespace
}  // namespace meniscus::test
