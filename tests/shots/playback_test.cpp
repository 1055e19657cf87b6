// A cache that is retimed, or finished with what its bake did not have.
#include <gmock/gmock.h>

#include "core/vectors.h"
#include "geometry/bounds.h"
#include "meniscus/cache.h"
#include "meniscus/error.h"
#include "meniscus/view.h"
#include "support/figures.h"
#include "support/images.h"
#include "support/pictures.h"
#include "support/scratch_folder.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

class Replayed : public testing::Test {
 protected:
  static void bake(const std::string& text) {
    SceneRecipe recipe{.name = "scene", .text = text};
    const Scene scene = sceneOf(recipe);
    World world(scene, onCpu);
    CacheWriter writer("cache", recipe, world);
    for (const double time : pictureTimes(scene)) {
      world.advanceTo(time);
      writer.add(world.measure());
    }
    writer.checkpoint();
  }

  static Scene changed(const std::vector<std::string>& overrides) {
    const Cache cache("cache");
    SceneRecipe recipe = cache.recipe();
    recipe.overrides = overrides;
    return cache.sceneWithLooks(recipe);
  }

  ScratchFolder scratch;
};

constexpr const char* thrownDrop = R"(
  domain = { size = [0.6, 1, 0.2], cell = 0.0125 }
  time = { duration = 0.3, fps = 30 }
  fill = [{ shape = "sphere", radius = 0.04, position = [0.1, 0.8, 0.1], velocity = [1, 0.5, 0] }]
)";

constexpr const char* dam = R"(
  domain = { size = [1.2, 0.8, 0.4], cell = 0.04 }
  time = { duration = 0.7, fps = 30 }
  fill = [{ size = [0.4, 0.5, 0.4], position = [0.2, 0.25, 0.2] }]
  render.size = [96, 54]
)";

TEST_F(Replayed, ADropStaysOnItsParabolaAtEightTimesTheRate) {
  bake(thrownDrop);
  const Scene scene = changed({"time.fps=240"});
  const std::vector<double> times = pictureTimes(scene);
  ASSERT_EQ(times.size(), 73);
  EXPECT_EQ(playbackRate(scene), 30);
  World world(scene, onCpu);
  Playback playback(Cache("cache"), world);
  std::vector<glm::dvec3> centres;
  for (const double time : times) {
    playback.seek(time);
    const ParticleSnapshot particles = world.particles();
    glm::dvec3 centre(0);
    for (const auto& [x, y, z] : particles.positions)
      centre += glm::dvec3(x, y, z) / double(particles.positions.size());
    centres.push_back(centre - time * glm::dvec3(1, 0.5 - 9.81 * time / 2, 0));
  }
  double error = 0;
  for (const glm::dvec3& centre : centres) error = std::max(error, distance(centre, centres[0]));
  // Straight lines between the frames would be 1.4 mm off.
  expectFigure("furthest from the parabola, mm", 1000 * error, 0, 0.3);
}

TEST_F(Replayed, NeitherVolumeNorPictureJumpsAtTheBakedFrames) {
  bake(dam);
  const Scene scene = changed({"time.fps=240", "render.mode='draft'"});
  World world(scene, onCpu);
  View view(world);
  Playback playback(Cache("cache"), world);
  std::array<double, 8> changes{};
  std::array<double, 8> volumes{};
  Image before;
  for (int picture = 95; picture < 160; ++picture) {
    playback.seek(picture / 240.0);
    const Image image = rendered(view);
    if (picture > 95) {
      changes.at(picture % 8) += meanDifference(image, before);
      volumes.at(picture % 8) += world.measure().volume.value();
    }
    before = image;
  }
  expectFigure("a picture's change from the last, by its place between frames: most over least",
               std::ranges::max(changes) / std::ranges::min(changes), 1, 0.2);
  expectFigure("the volume, likewise", std::ranges::max(volumes) / std::ranges::min(volumes), 1, 0.005);
}

TEST_F(Replayed, ARampPassesThroughItsKeys) {
  bake(thrownDrop);
  const std::vector<double> times =
      pictureTimes(changed({"render.retime=[{frame=0,time=0.1},{frame=10,time=0.2},{frame=50,time=0.25}]"}));
  ASSERT_EQ(times.size(), 51);
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_DOUBLE_EQ(times[10], 0.2);
  EXPECT_DOUBLE_EQ(times[50], 0.25);
  EXPECT_THAT([] { changed({"render.retime=[{frame=0,time=0},{frame=10,time=2}]"}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("render.retime[1].time")));
}

TEST_F(Replayed, TakesPropsAndWhitewaterButNoNewObstacle) {
  bake(dam);
  const auto at = [](const std::vector<std::string>& overrides) {
    World world(changed(overrides), onCpu);
    Playback(Cache("cache"), world).seek(0.7);
    return world;
  };
  World plain = at({});
  const Image bare = plain.render();
  const std::string prop = "solid=[{size=[0.3,0.3,0.3],position=[0.6,0.6,0.2],decor=true}]";
  World withProp = at({prop});
  EXPECT_EQ(withProp.particles().positions, plain.particles().positions);
  EXPECT_GT(meanDifference(withProp.render(), bare), 5);
  EXPECT_LT(meanDifference(at({prop, "solid[0].visible=false"}).render(), bare), 0.5);
  EXPECT_THROW(changed({prop, "solid[0].decor=false"}), InputError);

  const auto count = [](World world) {
    const WhitewaterCounts counts = world.measure(WithSurface::no).whitewater.value();
    return double(counts.foam + counts.spray + counts.bubbles);
  };
  const std::vector<std::string> foamy{"whitewater.enabled=true", "whitewater.amount=20"};
  World direct(sceneFromText(dam, foamy), onCpu);
  direct.advanceTo(0.7);
  const double expected = count(std::move(direct));
  ASSERT_GT(expected, 200);
  EXPECT_NEAR(count(at(foamy)) / expected, 1, 0.3);
}

}  // namespace
}  // namespace meniscus::test
