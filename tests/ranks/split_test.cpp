// A split world must have the bits of one that is alone. bench/many_ranks.py does the same under MPI, at
// length.
#include <gmock/gmock.h>

#include "io/cache/cache_files.h"
#include "io/cache/state_file.h"
#include "io/chunks/parts.h"
#include "io/report/report_file.h"
#include "meniscus/cache.h"
#include "ranks/threads.h"
#include "support/random_scenes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

DeviceOptions asRank(Communicator* ranks, DeviceOptions options = onCpu) {
  options.ranks = ranks;
  return options;
}

struct Outcome {
  std::string report;  ///< With the hash, and the measurements of each frame.
  std::uint64_t iterations = 0;
  Measurements last;
};

Outcome outcomeOf(const Scene& scene, double seconds, const DeviceOptions& options) {
  World world(scene, options);
  Report report;
  for (int frame = 0; frame <= 3; ++frame) {
    world.advanceTo(seconds * frame / 3);
    report.frames.push_back(world.measure());
  }
  report.stateHash = world.stateHash();
  return {textOf(report), world.pressureIterations(), report.frames.back()};
}

/// Returns the last measurements.
Measurements expectSameOnRanks(const Scene& scene, double seconds,
                               std::initializer_list<int> sizes = {2, 5}) {
  const Outcome alone = outcomeOf(scene, seconds, onCpu);
  for (const int size : sizes) {
    for (const Outcome& split :
         onRanks(size, [&](Communicator* ranks) { return outcomeOf(scene, seconds, asRank(ranks)); })) {
      EXPECT_EQ(split.iterations, alone.iterations) << size << " ranks";
      EXPECT_EQ(split.report, alone.report) << size << " ranks";
      if (testing::Test::HasFailure()) break;
    }
  }
  return alone.last;
}

TEST(Split, ADamBreakWithEveryProbe) {
  Scene scene = damScene(0.05);
  for (const ProbeKind kind : {ProbeKind::height, ProbeKind::pressure, ProbeKind::velocity, ProbeKind::front})
    addProbe(scene, kind, {.position = {1.0, 0.1, 0.6}});
  addProbe(scene, ProbeKind::volume, sphereAt({1, 0.2, 0.5}, 0.4));
  scene.probes.push_back({.name = "wall", .kind = ProbeKind::wall, .side = Side::minusX});
  EXPECT_GT(expectSameOnRanks(scene, 0.9, {2, 3, 8}).probes[3].value, 3);
}

TEST(Split, BodiesThatFloatRestAndAreDriven) {
  Scene scene = tank({2, 1, 1.4}, 0.05, 0.45);
  scene.solids = {{.name = "ball", .shape = sphereAt({0.6, 0.5, 0.6}, 0.2), .density = 400},
                  {.name = "slab", .shape = boxBetween({0.9, 0, 0.1}, {1.9, 0.15, 1.3}), .density = 2500},
                  {.name = "paddle",
                   .shape = boxBetween({0.1, 0.2, 0.9}, {0.3, 0.7, 1.3}),
                   .keyframes = {{0}, {0.5, Vec3{0.7, 0.45, 1.1}, Vec3{0, 40, 10}}}},
                  {.name = "post", .shape = boxBetween({0.2, 0, 0.1}, {0.4, 0.8, 0.3})}};
  expectSameOnRanks(scene, 0.4);
}

TEST(Split, AThinPlateInWind) {
  Scene scene = tank({1.6, 0.8, 1.2}, 0.05);
  scene.fills = {{.shape = boxBetween({}, {0.7, 0.5, 0.6})},
                 {.shape = boxBetween({0, 0, 0.6}, {0.7, 0.4, 1.2})}};
  scene.solids = {
      {.name = "plate",
       .shape = {.position = {0.9, 0.2, 0.6}, .rotation = {0, 25, 10}, .size = {0.01, 0.5, 0.9}}}};
  scene.forces = {{.shape = boxBetween({}, {2, 1, 2}), .kind = ForceKind::wind, .strength = 20}};
  expectSameOnRanks(scene, 0.5);
}

TEST(Split, AirUnderALidThatSpansRanks) {
  Scene scene = tank({1.5, 1, 1.2}, 0.05);
  // Liquid from wall to wall, over air.
  scene.fills = {{boxBetween({0, 0.3, 0}, {1.5, 0.6, 1.2})}, {sphereAt({0.4, 0.3, 0.5}, 0.15)}};
  expectSameOnRanks(scene, 0.6);
}

TEST(Split, AnEmitterFillsASealedTank) {
  Scene scene = tank({1, 0.3, 0.9}, 0.05, 0.25);
  scene.emitters = {{.position = {0.8, 0.15, 0.7}, .direction = {-1, 0, -1}, .radius = 0.1, .speed = 4}};
  EXPECT_LT(expectSameOnRanks(scene, 0.8).emitted, 0.06);
}

TEST(Split, AJetWithWhitewaterADrainAndAFullPool) {
  Scene scene = tank({1.5, 1, 1.2}, 0.05, 0.2);
  scene.domain.open = {Side::plusX};
  scene.emitters = {{.position = {0.4, 0.8, 0.5}, .direction = {0.3, -1, 0}, .radius = 0.1, .speed = 6}};
  scene.drains = {{sphereAt({0.3, 0, 0.9}, 0.2)}};
  scene.whitewater.enabled = true;
  scene.whitewater.capacity = 2000;
  EXPECT_GT(expectSameOnRanks(scene, 0.5).whitewater.value().overflow, 0);
}

TEST(Split, HoneyWithTensionAroundAFreeBall) {
  Scene scene = tank({0.06, 0.03, 0.05}, 0.002);
  scene.liquid = presetLiquid(LiquidPreset::honey);
  scene.fills = {{boxBetween({0.005, 0, 0}, {0.045, 0.012, 0.04}), {0.05, 0, 0}}};
  scene.solids = {{.name = "ball", .shape = sphereAt({0.024, 0.014, 0.023}, 0.006), .density = 3000}};
  expectSameOnRanks(scene, 0.03);
}

TEST(Split, DeepLiquidThatMergesAndSplits) {
  Scene scene = tank({1.6, 1.2, 0.8}, 0.025);
  scene.fills = {{boxBetween({}, {0.9, 0.8, 0.8})}};
  const Measurements last = expectSameOnRanks(scene, 0.3, {3});
  EXPECT_LT(last.particles, 36 * 32 * 32 * 8);
}

TEST(Split, MoreRanksThanColumnsAndNoLiquidAtFirst) {
  Scene scene = tank({0.2, 0.5, 0.2}, 0.05);
  scene.emitters = {{.position = {0.1, 0.4, 0.1}, .direction = {0, -1, 0}, .radius = 0.05, .speed = 1}};
  EXPECT_GT(expectSameOnRanks(scene, 0.3, {4}).particles, 0);
}

TEST(Split, RandomScenesAlsoFromACheckpointOfOtherRanks) {
  for (unsigned seed = 0; seed < quickOrFull(4u, 200u); ++seed) {
    SCOPED_TRACE(seed);
    const ScratchFolder scratch;
    const Scene scene = SceneMaker(seed).makeRicher();
    const auto firstHalf = [&](World& world) {
      world.advanceTo(scene.time.duration / 2);
      return world.measure();
    };
    const auto secondHalf = [&](World& world) {
      world.advanceTo(scene.time.duration);
      return textOf({.stateHash = world.stateHash(), .frames = {world.measure()}});
    };
    World alone(scene, onCpu);
    const std::string halfway = textOf({.frames = {firstHalf(alone)}});
    const std::string atEnd = secondHalf(alone);

    EXPECT_EQ(onRanks(2 + int(seed % 3),
                      [&](Communicator* ranks) {
                        World world(scene, asRank(ranks));
                        CacheWriter cache("cache", {}, world);
                        const Measurements frame = firstHalf(world);
                        cache.add(frame);
                        cache.checkpoint();
                        return textOf({.frames = {frame}});
                      })[0],
              halfway);
    EXPECT_EQ(onRanks(1 + int((seed + 2) % 5),
                      [&](Communicator* ranks) {
                        World world(scene, asRank(ranks));
                        StateFile(checkpointFile("cache", 0), world).restore(world);
                        return secondHalf(world);
                      })[0],
              atEnd);
  }
}

TEST(Split, RanksOnAGpuAgreeWithEachOtherAndWithThePressureOfAPool) {
  if (listDevices().size() < 2) GTEST_SKIP() << "there is no Vulkan device";
  Scene scene = tank({1.6, 0.8, 0.8}, 0.05, 0.4);
  addProbe(scene, ProbeKind::pressure, {.position = {0.8, 0.1, 0.4}});
  const auto on = [&](int size, int cpus) {
    return onRanks(size, [&](Communicator* ranks) {
      World world(scene, asRank(ranks, ranks->rank() < cpus ? onCpu : onVulkan));
      world.advanceTo(0.04);
      EXPECT_NEAR(probeValue(world), scene.liquid.density * 9.81 * 0.3, 30);
      return world.stateHash();
    })[0];
  };
  EXPECT_EQ(on(2, 0), on(3, 0));
  on(2, 1);
}

TEST(Split, RefusesWhatNeedsTheWhole) {
  onRanks(2, [](Communicator* ranks) {
    World world(damScene(0.2), asRank(ranks));
    EXPECT_THROW(world.add(Drain{sphereAt({}, 0.1)}), InputError);
    EXPECT_THROW(world.save(), InputError);
    EXPECT_THROW(world.geometry(), InputError);
    return 0;
  });
}

class SplitCache : public testing::Test {
 protected:
  /// Returns the hash.
  static std::string bake(const std::string& folder, int size, double duration, int keptFrames = 0) {
    return onRanks(size, [&](Communicator* ranks) {
      SceneRecipe recipe =
          readRecipe("splash", {"domain.cell=0.05", fmt::format("time.duration={}", duration),
                                "whitewater.enabled=true", "whitewater.amount=5"});
      const Scene scene = sceneOf(recipe);
      World world(scene, asRank(ranks));
      CacheWriter cache(folder, recipe, world, {.resume = true, .checkpointEvery = 4});
      EXPECT_EQ(cache.resumedFrames().size(), keptFrames) << testing::PrintToString(cache.warnings());
      for (int frame = int(cache.resumedFrames().size()); frame < frameCount(scene.time); ++frame) {
        world.advanceTo(frame / scene.time.fps);
        cache.add(world.measure());
      }
      cache.checkpoint();
      return world.stateHash();
    })[0];
  }

  ScratchFolder scratch_;
};

TEST_F(SplitCache, GoesOnWithAnyNumberOfRanksToTheFramesOfOne) {
  const std::string unbroken = bake("one", 1, 0.8);
  bake("many", 1, 0.2);
  bake("many", 3, 0.4, 7);
  bake("many", 5, 0.6, 13);
  bake("many", 1, 0.7, 19);
  EXPECT_EQ(bake("many", 2, 0.8, 22), unbroken);
  ASSERT_EQ(framesIn("many"), framesIn("one"));
  for (const int frame : framesIn("one")) {
    const Record split = readWhole(frameFile("many", frame));
    const Record alone = readWhole(frameFile("one", frame));
    EXPECT_EQ(split.columns().size(), alone.columns().size());
    for (const auto& [name, column] : alone.columns())
      EXPECT_TRUE(split.columns().at(name) == column) << name << " of frame " << frame;
  }
  EXPECT_GT(readWhole(frameFile("many", 24)).get<uint>("whitewater.id").size(), 100);
}

TEST_F(SplitCache, GoesBackToBeforeAMissingPart) {
  const std::string unbroken = bake("cache", 3, 0.3);
  std::filesystem::remove(*std::filesystem::directory_iterator(partsFolder(checkpointFile("cache", 9))));
  EXPECT_THROW(readWhole(checkpointFile("cache", 9)), DamagedFile);
  EXPECT_EQ(bake("cache", 2, 0.3, 9), unbroken);
  EXPECT_EQ(namesIn(partsFolder(checkpointFile("cache", 9))).size(), 2);
}

}  // namespace
}  // namespace meniscus::test
