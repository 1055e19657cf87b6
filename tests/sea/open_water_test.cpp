// Simulated seas with known answers. scripts/validate has the long runs.
#include <gmock/gmock.h>

#include "sea/sea_state.h"
#include "sea/seas.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

void expectLedgerCloses(World& world) {
  Simulation& simulation = stateOf(world).simulation;
  EXPECT_EQ(simulation.ledger.stored(), simulation.probes.storedVolume());
}

TEST(Sea, WithNothingInItStaysStillAtAnyLevel) {
  for (const double level : {0.5, 0.51, 0.537}) {
    Scene scene = openSea({0.83, 0.8, 0.57}, 0.05, level);
    addGauge(scene, 0.4, 0.3);
    World world(scene, onCpu);
    world.advanceTo(10);
    EXPECT_NEAR(probeValue(world), level, 0.05 * 0.05);
    EXPECT_LT(world.measure(WithSurface::no).maxSpeed, 2e-3);
  }
}

class SeaOnDevice : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, SeaOnDevice, testing::Values("cpu", "plain", "vulkan"),
                         [](const auto& device) { return device.param; });

TEST_P(SeaOnDevice, AnObliqueWaveOnACurrentIsStokesOverDeepWater) {
  const Wave wave{.height = 0.16, .period = 2, .direction = {-3, 0, 4}};
  Scene scene = openSea({1.6, 0.9, 1.2}, 0.1, 0.6, {wave});
  scene.sea->depth = 50;
  scene.sea->current = {0.5, 0, 0};
  addGauge(scene, 0.8, 0.6);
  std::unique_ptr<Device> device;
  openOrSkip(GetParam(), device);
  if (!device) return;
  WorldState state(std::move(device), scene);
  for (int step = 0; step < 40; ++step) {
    state.step(0.025);
    const double time = state.simulation.time;
    const double expected = 0.6 + elevationOf(wave, 50, -0.6 * (0.8 - 0.5 * time) + 0.8 * 0.6, time);
    ASSERT_NEAR(state.instruments.read().probes[0].value.value(), expected, 0.08 * wave.height) << time;
  }
  EXPECT_EQ(state.simulation.ledger.stored(), state.simulation.probes.storedVolume());
  EXPECT_GT(state.simulation.ledger.emitted, 0.2 * state.simulation.ledger.filled);
}

TEST(Sea, ARaftRidesASwellMuchLongerThanTheDomainOfWhichOnlyALayerIsSimulated) {
  const Wave swell{.height = 1, .period = 6};
  Scene scene = openSea({6, 102, 5}, 0.25, 100, {swell});
  scene.solids.push_back(
      {.name = "raft",
       .shape = {.position = {3, 100 + elevationOf(swell, 100, 3, 0), 2.5}, .size = {1.5, 0.5, 1.5}},
       .density = 499.1,
       .velocity = {0.5, 0.17, 0}});
  EXPECT_GT(estimate(scene).sea.value().lower.y, 93);
  World world(scene, onCpu);
  for (int frame = 1; frame <= 24; ++frame) {
    world.advanceTo(frame / 4.0);
    const Vec3 at = world.body("raft").position;
    ASSERT_NEAR(at.y, 100 + elevationOf(swell, 100, at.x, world.time()), 0.06) << world.time();
  }
  EXPECT_NEAR(world.body("raft").position.x, 3.17, 0.2);  // One orbit, and Stokes' drift.
}

TEST(Sea, ASolitaryWaveKeepsItsHeightAndSpeedAndLeaves) {
  Scene scene = flume(8, 0.7, 0.05, 0.4,
                      {{.kind = WaveKind::solitary, .height = 0.1, .direction = {-1, 0, 0}, .delay = 0.5}});
  addGauge(scene, 3);
  World world(scene, onCpu);
  std::pair crest(0.0, 0.0);
  for (int frame = 1; frame <= 300; ++frame) {
    world.advanceTo(frame / 50.0);
    crest = std::max(crest, {probeValue(world), world.time()});
  }
  EXPECT_NEAR(crest.first, 0.5, 0.005);
  EXPECT_NEAR(crest.second, 0.5 + 5 / std::sqrt(gravity * 0.5), 0.05);
  EXPECT_NEAR(probeValue(world), 0.4, 0.005);
}

TEST(Sea, TakesAwayASplashAndItsVolume) {
  Scene scene = flume(4, 1, 0.05, 0.5);
  scene.fills.push_back({boxBetween({1.8, 0.5, 0}, {2.2, 0.7, 0.1})});
  addGauge(scene, 2);
  World world(scene, onCpu);
  world.advanceTo(0.3);
  const double energy = world.measure(WithSurface::no).kineticEnergy;
  world.advanceTo(16);
  const Measurements end = world.measure(WithSurface::no);
  EXPECT_LT(end.kineticEnergy, 0.05 * energy);
  EXPECT_NEAR(end.drained - end.emitted, 0.4 * 0.2 * 0.1, 0.15 * 0.008);
  expectLedgerCloses(world);
}

TEST(Sea, PassesItsCurrentAtItsLevel) {
  Scene scene = flume(2, 0.6, 0.05, 0.4);
  scene.sea->current = {-1, 0, 0};
  addGauge(scene, 1);
  World world(scene, onCpu);
  world.advanceTo(6);
  EXPECT_NEAR(probeValue(world), 0.4, 0.1 * 0.05);
  EXPECT_NEAR(world.measure(WithSurface::no).emitted, 6 * 0.4 * 0.1, 0.01 * 0.24);
}

TEST(River, HoldsItsHeadOverABroadWeirAtTheCriticalDischarge) {
  Scene scene = flume(2.4, 0.7, 0.025, 0.15);
  scene.sea->levels = {0.45, 0.15};
  scene.fills.push_back({boxBetween({}, {0.8, 0.45, 0.05})});
  scene.solids.push_back({.shape = boxBetween({0.8, -1, -1}, {1.4, 0.3, 1})});
  addGauge(scene, 0.2);
  World world(scene, onCpu);
  world.advanceTo(5);
  const double before = world.measure(WithSurface::no).emitted;
  world.advanceTo(8);
  EXPECT_NEAR(probeValue(world), 0.45, 0.005);
  // A square-edged weir has a discharge coefficient of 0.85 to 0.95 (Bos 1989).
  const double critical = std::sqrt(gravity) * std::pow(2.0 / 3 * 0.15, 1.5);
  EXPECT_NEAR((world.measure(WithSurface::no).emitted - before) / 3 / 0.05 / critical, 0.9, 0.08);
}

/// A post goes slantwise at 5 m/s, clear of the water, and leaves a crate behind.
Scene voyage() {
  Scene scene = openSea({2.4, 1.2, 2.4}, 0.1, 0.6, {{.height = 0.1, .period = 2.2}});
  scene.sea->follow = "post";
  scene.solids = {
      {.name = "post",
       .shape = sphereAt({1.2, 1.0, 1.2}, 0.1),
       .keyframes = {{0}, {100, Vec3{-398.8, 1.0, 301.2}}}},
      {.name = "crate", .shape = {.position = {1.2, 0.6, 1.2}, .size = {0.5, 0.2, 0.5}}, .density = 250}};
  scene.probes = {{.name = "riding", .parent = "post"},
                  {.name = "left", .shape = {.position = {1.2, 0, 1.2}}}};
  return scene;
}

TEST(Following, TheDomainMeetsTheSeaWhereverItGoesAndWhatIsLeftBehindFloats) {
  const Scene scene = voyage();
  // Over 20 m, Stokes' wave runs clear of the linear one. waves_test.cpp checks it.
  const SeaState sea(scene);
  const auto levelAt = [&](double x, double time) {
    return 0.6 + 0.1 * sea.sample(Band::simulated, Band::simulated, {x / 0.1, 0}, time).elevation;
  };
  World world(scene, onCpu);
  for (int frame = 2; frame <= 10; ++frame) {  // From when the crate and its waves are gone.
    world.advanceTo(frame / 2.0);
    EXPECT_NEAR(probeValue(world), levelAt(1.2 - 4 * world.time(), world.time()), 0.01);
  }
  EXPECT_FALSE(world.measure(WithSurface::no).probes[1].value);
  EXPECT_NEAR(*world.measure().volume, 2.4 * 2.4 * 0.6, 0.2);
  const BodyReading crate = world.body("crate");
  EXPECT_NEAR(crate.position.y, 0.05 + levelAt(crate.position.x, 5), 0.02);
  EXPECT_NEAR(crate.position.z, 1.2, 0.3);
  expectLedgerCloses(world);
}

TEST(Following, ResumesToTheSameBitsOnOtherThreads) {
  World world(voyage(), onCpu);
  world.advanceTo(0.6);
  World resumed(voyage(), {DeviceKind::cpu, 3});
  const Record record = saveState(world, Saved::checkpoint);
  checkSavedValues(resumed, record);
  restoreState(resumed, record);
  world.advanceTo(1);
  resumed.advanceTo(1);
  EXPECT_EQ(world.stateHash(), resumed.stateHash());
  EXPECT_EQ(world.measure().emitted, resumed.measure().emitted);
}

TEST(SeaCheck, SaysWhatTheZonesLeaveAndWhenCellsAreTooCoarse) {
  Scene scene =
      flume(20, 1, 0.05, 0.8, {{.height = 0.01, .period = turn / frequencyOfWave(turn / 2, 0.8, gravity)}});
  const SceneEstimate expected = estimate(scene);
  EXPECT_NEAR(expected.sea.value().wavelengths.at(0), 2, 1e-3);
  EXPECT_NEAR(expected.sea.value().lower.x, 3, 0.01);
  EXPECT_NEAR(expected.sea.value().share, 0.7, 1e-3);
  EXPECT_THAT(expected.warnings, testing::IsEmpty());
  scene.sea->waves[0] = {.height = 0.01, .period = 0.7};
  EXPECT_THAT(estimate(scene).warnings, Contains(HasSubstr("which is 15 cells: too coarse")));
  scene.sea->waves[0] = {.height = 0.42, .period = 3};
  EXPECT_THAT(estimate(scene).warnings, Contains(HasSubstr("above the domain's top")));
}

}  // namespace
}  // namespace meniscus::test
