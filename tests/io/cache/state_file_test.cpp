// Frames and checkpoints, from a world to the disk and back.
#include "io/cache/state_file.h"

#include <gmock/gmock.h>
#include <zstd.h>

#include "io/report/report_file.h"
#include "meniscus/cache.h"
#include "sim/saved_state.h"
#include "support/random_scenes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(RandomScenes, SurviveTheCache) {
  constexpr double frameTime = 0.08;
  for (unsigned seed = 0; seed < quickOrFull(16u, 1000u); ++seed) {
    SCOPED_TRACE(seed);
    const ScratchFolder scratch;
    const Scene scene = SceneMaker(seed).make();
    World baked(scene, onCpu);
    CacheWriter writer("cache", {}, baked, {.checkpointEvery = 2});
    std::vector<Measurements> frames;
    std::vector<std::string> hashes;
    for (int frame = 0; frame < 4; ++frame) {
      baked.advanceTo(frame * frameTime);
      writer.add(frames.emplace_back(baked.measure(frame == 3 ? WithSurface::yes : WithSurface::no)));
      hashes.emplace_back(baked.stateHash());
    }
    writer.checkpoint();

    const Cache cache("cache");
    World loaded(scene, onCpu);
    for (const int frame : {2, 0, 1, 3}) {
      cache.load(frame, loaded);
      EXPECT_EQ(loaded.stateHash(), hashes[frame]);
      EXPECT_EQ(textOf({.frames = {cache.measurements(frame)}}), textOf({.frames = {frames[frame]}}));
    }
    EXPECT_EQ(loaded.measure().volume, frames[3].volume);

    StateFile("cache/0002.checkpoint").restore(loaded);
    loaded.advanceTo(3 * frameTime);
    EXPECT_EQ(loaded.stateHash(), hashes[3]);
  }
}

/// Files whose checksums hold, as another program might write them.
class WrongValues : public testing::Test {
 protected:
  WrongValues() { std::filesystem::copy(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/format1", "cache"); }

  template <class T>
  static void spoil(const std::string& file, const std::string& name, T value) {
    Record record = readChunks(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/format1/" + file);
    std::vector<T> values = record.get<T>(name);
    values.at(0) = value;
    record.put(name, values);
    writeChunks(record, "cache/" + file);
  }

  ScratchFolder scratch;
  SceneRecipe recipe = readRecipe(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/weir.toml");
  World world{sceneOf(recipe), onCpu};
};

TEST_F(WrongValues, InAFrameAreRefusedByName) {
  const std::string before = world.stateHash();
  const auto expectRefused = [&](const char* name, auto value) {
    spoil("0003.frame", name, value);
    EXPECT_THAT([&] { Cache("cache").load(3, world); },
                ThrowsMessage<DamagedFile>(AllOf(HasSubstr("0003.frame is damaged"), HasSubstr(name))));
  };
  expectRefused("liquid.position.x", -1e6f);
  expectRefused("liquid.position.y", NAN);
  expectRefused("liquid.velocity.z", INFINITY);
  expectRefused("whitewater.position.z", 7.f);
  expectRefused("whitewater.kind", 3u);
  expectRefused("solid.position.x", 1e300);
  EXPECT_EQ(world.stateHash(), before);

  Record frameless;
  frameless.putText("report", textOf({}));
  writeChunks(frameless, "cache/0003.frame");
  EXPECT_THROW(Cache("cache").measurements(3), DamagedFile);
}

TEST_F(WrongValues, InACheckpointSendTheBakeBackToBeforeIt) {
  spoil("0003.checkpoint", "liquid.gradient.x.x", NAN);
  const CacheWriter writer("cache", recipe, world, {.resume = true});
  EXPECT_THAT(writer.warnings(), testing::ElementsAre(HasSubstr("liquid.gradient.x.x")));
  EXPECT_THAT(writer.resumedFrames(), testing::IsEmpty());
}

TEST_F(WrongValues, InAFrameHaveItBakedAgain) {
  spoil("0001.frame", "liquid.position.x", -1.0f);
  const CacheWriter writer("cache", recipe, world, {.resume = true});
  EXPECT_THAT(writer.warnings(), testing::ElementsAre(HasSubstr("0001.frame is damaged")));
  EXPECT_THAT(writer.resumedFrames(), testing::IsEmpty());
}

TEST_F(WrongValues, InTheContentsAllocateNothing) {
  for (const std::string count : {"1000000000000000", "-1", "1e300"}) {
    const std::string contents = R"([{"name": "time", "type": "f64", "count": )" + count + "}]";
    std::string block(200, '\0');
    block.resize(ZSTD_compress(block.data(), block.size(), contents.data(), contents.size(), 1));
    scratch.write("vast", (std::string("MENISCUS\1\0\0\0", 12) + char(block.size())).append(3, '\0') + block);
    EXPECT_THROW(readChunks("vast"), DamagedFile) << count;
  }
}

}  // namespace
}  // namespace meniscus::test
