#include <gmock/gmock.h>

#include <numbers>

#include "io/cache/stored_recipe.h"
#include "io/chunks/chunk_file.h"
#include "io/report/report_file.h"
#include "kernel/random.h"
#include "meniscus/cache.h"
#include "sim/snapshot.h"
#include "sim/world_state.h"
#include "support/scenes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

const std::filesystem::path fixture = MENISCUS_SOURCE_DIR "/tests/io/cache/fixture";

/// The world sorts them anew. Offsets in the tiles on the low walls start at 4, so they may round a position.
void expectEveryParticleOf(const Record& stored, World& world) {
  const ParticleSnapshot now =
      takeSnapshot(*stateOf(world).device, stateOf(world).simulation.solver.particles(), 1);
  const std::vector<uint>& ids = stored.get<uint>("liquid.id", now.ids.size());
  const std::vector<vec3> positions = stored.vectors<vec3>("liquid.position", ids.size());
  const std::vector<vec3> velocities = stored.vectors<vec3>("liquid.velocity", ids.size());
  for (std::size_t then = 0; then < ids.size(); ++then) {
    const std::size_t place = std::ranges::find(now.ids, ids[then]) - now.ids.begin();
    for (int axis = 0; axis < 3; ++axis) {
      ASSERT_NEAR(now.positions.at(place)[axis], positions[then][axis],
                  positions[then][axis] < 4 ? 0x1p-22 : 0);
      ASSERT_EQ(now.velocities.at(place)[axis], velocities[then][axis]);
    }
  }
}

// The folder format1 is never baked again: it stands for the caches that people have.
TEST(Fixture, OpensWhole) {
  const Cache cache(fixture / "format1");
  const Report report = readReport(fixture / "report.json");
  SceneRecipe recipe = cache.recipe();
  World world(cache.sceneWithLooks(recipe), onCpu);
  ASSERT_EQ(cache.frames(), 4);
  for (int frame = 0; frame < 4; ++frame) {
    const Measurements& then = report.frames[frame];
    EXPECT_EQ(textOf({.frames = {cache.measurements(frame)}}), textOf({.frames = {then}}));
    cache.load(frame, world);
    const Measurements now = world.measure();
    EXPECT_EQ(now.time, then.time);
    EXPECT_EQ(now.particles, then.particles);
    EXPECT_EQ(now.emitted, then.emitted);
    EXPECT_NEAR(now.drained, then.drained, 1e-8);
    EXPECT_NEAR(now.maxSpeed, then.maxSpeed, 1e-5);
    EXPECT_NEAR(now.volume.value(), then.volume.value(), 0.1 * then.volume.value());
    EXPECT_EQ(now.whitewater.value().foam, then.whitewater.value().foam);
    EXPECT_EQ(now.whitewater.value().bubbles, then.whitewater.value().bubbles);
    EXPECT_DOUBLE_EQ(now.bodies.at(1).position.x, then.bodies.at(1).position.x);
    EXPECT_DOUBLE_EQ(now.bodies.at(1).velocity.x, then.bodies.at(1).velocity.x);
  }
  expectEveryParticleOf(readChunks(fixture / "format1/0003.frame"), world);
  EXPECT_EQ(world.render().width, 33);
}

TEST(Fixture, GoesOnFromItsCheckpoint) {
  const ScratchFolder scratch;
  std::filesystem::copy(fixture / "format1", "cache");
  SceneRecipe recipe = readRecipe(fixture / "weir.toml", {"time.duration=0.4"});
  World world(sceneOf(recipe), onCpu);
  const CacheWriter writer("cache", recipe, world, {.resume = true});
  ASSERT_EQ(writer.resumedFrames().size(), 4);
  world.advanceTo(0.4);
  // The emitter gives pi r² v t.
  EXPECT_NEAR(world.measure().emitted, std::numbers::pi * 0.04 * 0.04 * 2 * 0.4, 2e-5);
}

// Its two-sided box was baked as a shell with liquid inside.
TEST(Fixture, OpensAndGoesOnWhereTheFillsNowGiveOtherParticles) {
  const ScratchFolder scratch;
  std::filesystem::copy(fixture / "format1_hollow", "cache");
  const Cache cache("cache");
  SceneRecipe recipe = cache.recipe();
  const Measurements baked = cache.measurements(1);
  ASSERT_NE(baked.particles, estimate(sceneOf(recipe)).particles);
  World world(cache.sceneWithLooks(recipe), onCpu);
  cache.load(1, world);
  EXPECT_EQ(world.measure().particles, baked.particles);
  EXPECT_NEAR(world.measure().potentialEnergy, baked.potentialEnergy, 1e-5 * baked.potentialEnergy);

  World resumed(sceneOf(recipe), onCpu);
  const CacheWriter writer("cache", recipe, resumed, {.resume = true});
  EXPECT_EQ(resumed.stateHash(), world.stateHash());
  resumed.advanceTo(0.1);
  EXPECT_EQ(resumed.measure().particles, baked.particles);
}

TEST(Chunks, AnyCutOrChangedByteIsNoticedOrHarmless) {
  const ScratchFolder scratch;
  Record record;
  record.putText("text", "water");
  record.put("none", std::vector<float>());
  record.put("numbers", std::vector<double>{1, -2.5, 1e300});
  writeChunks(record, "whole");
  EXPECT_TRUE(readChunks("whole").columns() == record.columns());
  EXPECT_EQ(readChunks("whole", "te").columns().size(), 1);

  const std::string bytes = readFile("whole");
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    EXPECT_THROW(readChunks(scratch.write("cut", bytes.substr(0, place))), DamagedFile) << place;
    std::string changed = bytes;
    changed[place] ^= 0x21;
    try {
      EXPECT_TRUE(readChunks(scratch.write("changed", changed)).columns() == record.columns()) << place;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("changed "));
    }
  }
}

/// At full size, one chunk and its file are both over 4 GiB.
TEST(Chunks, ALargeFrameReadsBackWhole) {
  const ScratchFolder scratch;
  const std::size_t count = quickOrFull<std::size_t>(2'500'000, 1'100'000'000);
  {
    std::vector<uint> noise(count);
    for (std::size_t i = 0; i < count; ++i) noise[i] = scramble(uint(i));
    Record record;
    record.put("noise", std::move(noise));
    record.putText("tail", "end");
    writeChunks(record, "large");
  }
  EXPECT_GE(std::filesystem::file_size("large"), 4 * count);
  EXPECT_EQ(readChunks("large", "tail").text("tail"), "end");
  const Record record = readChunks("large");
  uint place = 0;
  EXPECT_TRUE(std::ranges::all_of(record.get<uint>("noise", count),
                                  [&](uint value) { return value == scramble(place++); }));
}

TEST(StoredRecipe, KeepsItsOwnCopyOfEachFile) {
  const ScratchFolder scratch;
  SceneRecipe recipe = readRecipe("dam", {"camera.fov=50"});
  recipe.files["../sky.hdr"] = scratch.write("pictures/sky.hdr", "light");
  const std::string fingerprint = fingerprintOf(recipe);
  std::filesystem::create_directory("cache");
  storeRecipe(recipe, "cache");
  scratch.write("pictures/sky.hdr", "dark");
  EXPECT_NE(fingerprintOf(recipe), fingerprint);

  std::filesystem::rename("cache", "moved");
  const SceneRecipe stored = storedRecipe("moved");
  EXPECT_EQ(readFile(stored.files.at("../sky.hdr")), "light");
  EXPECT_EQ(stored.files.at("../sky.hdr").extension(), ".hdr");
  EXPECT_EQ(fingerprintOf(stored), fingerprint);
}

}  // namespace
}  // namespace meniscus::test
