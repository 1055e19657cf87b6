// Merging deep particles, and splitting them again.
#include <gtest/gtest.h>
#include <set>

#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

constexpr double cell = 0.05;
constexpr double wholeVolume = cell * cell * cell / 8;

struct Totals {
  double volume = 0;
  dvec3 moment{0};
  dvec3 momentum{0};
};

Totals totalsOf(const ParticleSnapshot& particles) {
  Totals totals;
  for (std::size_t i = 0; i < particles.ids.size(); ++i) {
    const double share = std::round(particles.volumes[i] / wholeVolume * 160) / 160;
    totals.volume += share;
    for (int axis = 0; axis < 3; ++axis) {
      totals.moment[axis] += share * particles.positions[i][axis];
      totals.momentum[axis] += share * particles.velocities[i][axis];
    }
  }
  return totals;
}

TEST(Adaptive, AStillTankKeepsItsLevelItsPressureAndTheIdsNearItsSurface) {
  for (const DeviceOptions& device : {onCpu, onVulkan}) {
    if (device.kind == DeviceKind::vulkan) SKIP_WITHOUT_VULKAN();
    Scene scene = tank({0.4, 2, 0.35}, cell, 1.6);
    addProbe(scene, ProbeKind::pressure, {.position = {0.2, 0.1, 0.2}});
    World world(scene, device);
    const ParticleSnapshot before = world.particles();
    world.advanceTo(device.kind == DeviceKind::cpu ? 2 : 0.2);
    const ParticleSnapshot after = world.particles();

    // The top twelve layers and the cells at the walls keep eight particles, and the rest have two.
    EXPECT_EQ(after.ids.size(), 8 * 32 * 7 * 8 - 6 * 19 * 5 * 6);
    EXPECT_EQ(totalsOf(after).volume, totalsOf(before).volume);
    const std::set<uint> ids(after.ids.begin(), after.ids.end());
    for (std::size_t i = 0; i < before.ids.size(); ++i)
      ASSERT_TRUE(before.positions[i][1] < 1.0 || ids.contains(before.ids[i]));
    const Measurements now = world.measure();
    EXPECT_LT(now.maxSpeed, 0.01);
    EXPECT_NEAR(now.volume.value(), 0.4 * 1.6 * 0.35, 0.4 * 0.35 * cell / 10) << "a tenth of a cell of level";
    EXPECT_NEAR(now.probes[0].value.value(), 998.207 * 9.81 * 1.5, 50);
  }
}

TEST(Adaptive, MergingAndSplittingKeepVolumeMomentumAndTheCentreOfMass) {
  for (const DeviceOptions& device : {onCpu, onVulkan}) {
    if (device.kind == DeviceKind::vulkan) SKIP_WITHOUT_VULKAN();
    Scene scene = tank({0.6, 2.4, 0.5}, cell, 1.6);
    scene.fills.push_back({sphereAt({0.2, 0.4, 0.3}, 0.2), {1, -2, 0.5}});
    World world(scene, device);
    Solver& solver = stateOf(world).simulation.solver;
    world.advanceTo(1e-3);
    const std::size_t merged = world.particles().ids.size();
    ASSERT_LT(merged, 0.8 * 12 * 32 * 10 * 8);

    // The same step but for resampling, from a state with merged particles that the surface has just come
    // near.
    Record record = saveState(world, Saved::checkpoint);
    std::vector<int> heights = record.get<int>("liquid.tile.corner.y");
    for (int& height : heights) height += height < 8 ? 0 : 8;
    record.put("liquid.tile.corner.y", heights);
    std::array<ParticleSnapshot, 2> results;
    for (const bool resamples : {false, true}) {
      restoreState(world, record);
      solver.beginStep(1e-4f);
      solver.project();
      solver.extrapolate();
      solver.g2p();
      if (resamples) solver.resample(1'000'000);
      solver.sortAndP2g();
      results[resamples ? 1 : 0] = world.particles();
    }
    EXPECT_GT(results[1].ids.size(), merged + 1000);
    EXPECT_EQ(std::set<uint>(results[1].ids.begin(), results[1].ids.end()).size(), results[1].ids.size());
    const Totals expected = totalsOf(results[0]);
    const Totals found = totalsOf(results[1]);
    EXPECT_EQ(found.volume, expected.volume);
    EXPECT_LT(distance(found.momentum, expected.momentum), 1e-6 * length(expected.momentum));
    EXPECT_LT(distance(found.moment, expected.moment), 1e-6 * length(expected.moment));
  }
}

TEST(Adaptive, ACollapsingColumnHasWholeParticlesAtItsSurfaceAndResumesToTheSameBits) {
  Scene scene = tank({8, 2, 0.5}, cell);
  scene.fills.push_back({boxBetween({}, {1.4, 1.6, 0.5})});
  World world(scene, onCpu);
  const std::size_t seeded = world.particles().ids.size();
  world.advanceTo(0.2);
  EXPECT_LT(world.particles().ids.size(), 0.9 * double(seeded));
  World resumed(scene, {DeviceKind::cpu, 2});
  restoreState(resumed, saveState(world, Saved::checkpoint));
  for (World* each : {&world, &resumed}) each->advanceTo(1.1);
  EXPECT_EQ(resumed.stateHash(), world.stateHash());
  const ParticleSnapshot end = world.particles();
  EXPECT_EQ(totalsOf(end).volume, seeded);
  EXPECT_GT(end.ids.size(), 0.9 * double(seeded));
  for (std::size_t i = 0; i < end.ids.size(); ++i) {
    if (end.volumes[i] < 1.5 * wholeVolume) continue;
    const auto [x, y, z] = end.positions[i];
    ASSERT_TRUE(world.sampleSurface(std::array{Vec3{x, y + 2 * cell, z}})[0].isInside)
        << "a merged particle is near the surface";
  }
}

/// A GPU makes room for more pieces than there may be, since some of their particles are drained or lie
/// beside a solid.
TEST(Adaptive, OnAGpuSplitsKeepTheVolumeAndTheIdsApartAndResumeToTheSameBits) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.4, 2, 0.2}, cell, 1.6);
  scene.time.step = 0.01;
  scene.drains = {{.shape = boxBetween({0, 0, 0}, {0.2, 0.1, 0.2}), .start = 0.05}};
  World world(scene, onVulkan);
  const Simulation& simulation = stateOf(world).simulation;
  const std::size_t seeded = world.particles().ids.size();
  world.advanceTo(0.08);
  ASSERT_GT(simulation.solver.resampler().mergedAway(), 500);
  World resumed(scene, onVulkan);
  restoreState(resumed, saveState(world, Saved::checkpoint));
  for (World* each : {&world, &resumed}) each->advanceTo(0.25);
  EXPECT_EQ(resumed.stateHash(), world.stateHash());

  const ParticleSnapshot end = world.particles();
  const auto pieces = std::uint64_t(std::ranges::count_if(end.ids, [&](auto id) { return id >= seeded; }));
  EXPECT_GT(pieces, 100);
  EXPECT_EQ(std::set(end.ids.begin(), end.ids.end()).size(), end.ids.size());
  EXPECT_EQ(totalsOf(end).volume + VolumeLedger::inParticles(simulation.ledger.drained), seeded);
  EXPECT_EQ(totalsOf(end).volume, simulation.solver.wholeParticles());
}

TEST(Adaptive, ParticlesThatCarryDifferentValuesStayApart) {
  World world(tank({0.4, 2, 0.4}, cell, 1.6), onCpu);
  ParticleStore& store = stateOf(world).simulation.solver.particles();
  store.declare({.name = "label", .initial = 0u});
  const std::vector<uint> ids = world.particles().ids;
  std::vector<uint> dyes(ids.size());
  std::ranges::transform(ids, dyes.begin(), [](uint id) { return id % 4; });
  Device& device = *stateOf(world).device;
  const auto dye = [&] { return store.attributes().streams<uint>("label", AttributeTable::Set::current); };
  device.upload(dye(), dyes);
  world.advanceTo(0.1);

  const ParticleSnapshot after = world.particles();
  EXPECT_EQ(after.ids.size(), 8 * 32 * 8 * 8 - 6 * 19 * 6 * 4) << "a cell has two of each";
  std::array<double, 4> volumes{};
  for (std::size_t i = 0; const uint value : device.download(dye(), store.count()))
    volumes.at(value) += after.volumes[i++];
  for (const double volume : volumes) EXPECT_NEAR(volume, 0.4 * 1.6 * 0.4 / 4, 1e-7);
}

TEST(Adaptive, ALargeFillStartsAsTheFirstStepWouldLeaveIt) {
  // Two fills that meet within a layer of cells, a thin plate among them, and a wall that cuts its cells.
  Scene scene = tank({2.8, 3, 2.42}, cell, 2.6);
  scene.fills.push_back({boxBetween({}, {2.8, 0.525, 2.42}), {0.1, 0, 0}});
  scene.solids.push_back({.shape = boxBetween({2.395, 2, 1}, {2.405, 2.4, 1.4})});
  World world(scene, onCpu);
  scene.liquid.adaptive = false;
  const ParticleSnapshot whole = World(scene, onCpu).particles();
  const ParticleSnapshot merged = world.particles();

  EXPECT_LT(merged.ids.size(), 0.7 * double(whole.ids.size()));
  const Totals expected = totalsOf(whole);
  const Totals found = totalsOf(merged);
  EXPECT_NEAR(found.volume, expected.volume, 1e-3);
  EXPECT_LT(distance(found.moment, expected.moment) / expected.volume, 1e-6);
  EXPECT_LT(distance(found.momentum, expected.momentum) / expected.volume, 1e-9);
  const std::set<uint> ids(merged.ids.begin(), merged.ids.end());
  EXPECT_EQ(ids.size(), merged.ids.size());
  for (std::size_t i = 0; i < whole.ids.size(); ++i) {
    const auto [x, y, z] = whole.positions[i];
    const bool isNearPlate = std::abs(x - 2.4) < 0.6 && std::abs(y - 2.2) < 0.6 && std::abs(z - 1.2) < 0.6;
    ASSERT_TRUE((y < 2.0 && !isNearPlate) || ids.contains(whole.ids[i]));
  }

  world.stepToward(1e-3);
  EXPECT_NEAR(double(world.measure(WithSurface::no).particles), double(merged.ids.size()),
              0.05 * double(merged.ids.size()));
}

TEST(Adaptive, CanBeTurnedOff) {
  Scene scene = tank({0.4, 2, 0.4}, cell, 1.6);
  scene.liquid.adaptive = false;
  World world(scene, onCpu);
  world.advanceTo(0.1);
  EXPECT_EQ(world.particles().ids.size(), 8 * 8 * 32 * 8);
}

}  // namespace
}  // namespace meniscus::test
