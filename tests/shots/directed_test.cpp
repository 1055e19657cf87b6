// Emitters of any shape, forces and drains that change, and what comes before time 0.
#include <gmock/gmock.h>

#include "boxes.h"
#include "meniscus/cache.h"
#include "meniscus/error.h"
#include "support/figures.h"
#include "support/scratch_folder.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr const char* weightless = R"(
  domain = { size = [1, 1, 1], cell = 0.025, gravity = [0, 0, 0] }
  liquid.surface_tension = 0
  time.duration = 1
)";

World weightlessAt(double time, const std::string& keys, const std::vector<std::string>& overrides = {}) {
  World world(sceneFromText(weightless + keys, overrides), onCpu);
  world.advanceTo(time);
  return world;
}

glm::dvec3 meanOf(const std::vector<std::array<float, 3>>& vectors) {
  glm::dvec3 sum(0);
  for (const auto& [x, y, z] : vectors) sum += glm::dvec3(x, y, z);
  return sum / double(vectors.size());
}

double spreadOf(const std::vector<std::array<float, 3>>& vectors) {
  const glm::dvec3 mean = meanOf(vectors);
  double sum = 0;
  for (const auto& [x, y, z] : vectors) sum += std::pow(distance(glm::dvec3(x, y, z), mean), 2);
  return std::sqrt(sum / double(vectors.size()));
}

TEST(ShapedEmitter, GivesItsOutlineTimesItsSpeed) {
  const ScratchFolder scratch;
  scratch.write("pair.obj",
                objOf(joined(boxMesh(vec3(0), vec3(0.1)), boxMesh({0.15, 0, 0}, {0.2, 0.02, 0.07}))));
  const std::vector<std::pair<std::string, double>> outlines{
      {"size = [0.2, 0.1, 0.1]", 0.02},
      {"size = [0.3, 0.05, 0.013]", 0.0039},
      {"size = [0.1, 0.1, 0.1]\ndirection = [1, -1, 0]", 0.01 * M_SQRT2},
      {"shape = 'sphere'\nradius = 0.077", M_PI * 0.077 * 0.077},
      {"shape = 'cylinder'\nradius = 0.03\nheight = 0.25\nrotation = [90, 0, 0]", 0.015},
      {"shape = 'mesh'\nfile = 'pair.obj'", 0.0135}};
  for (const auto& [keys, area] : outlines) {
    World world = weightlessAt(0.3, "[[emitter]]\nposition = [0.4, 0.7, 0.5]\nspeed = 1.3\n" + keys);
    const Measurements now = world.measure(WithSurface::no);
    EXPECT_NEAR(now.emitted / (area * 1.3 * 0.3), 1, 0.01) << keys;
    EXPECT_NEAR(litresIn(world.particles()) / 1000, now.emitted, 1e-6) << keys;
    EXPECT_NEAR(length(meanOf(world.particles().velocities)), 1.3, 0.04) << keys;
  }
}

TEST(ShapedEmitter, RidesOnItsParentAndPassesOnItsVelocity) {
  const std::string keys = R"(
    solid = [{ name = "cart", size = [0.1, 0.1, 0.1], rotation = [0, 0, 90], position = [0.2, 0.2, 0.5], keyframes = [
      { time = 0 }, { time = 1, position = [1.7, 0.2, 0.5] }] }]
    emitter = [{ parent = "cart", position = [0.15, 0, 0], direction = [1, 0, 0], radius = 0.05 }]
  )";
  const ParticleSnapshot thrown = weightlessAt(0.3, keys).particles();
  EXPECT_LT(distance(meanOf(thrown.velocities), glm::dvec3(1.5, 1, 0)), 0.04);
  EXPECT_LT(distance(meanOf(thrown.positions), glm::dvec3(0.65, 0.5, 0.5)), 0.01);
  const ParticleSnapshot left = weightlessAt(0.3, keys, {"emitter[0].inherit_velocity=false"}).particles();
  EXPECT_LT(distance(meanOf(left.velocities), glm::dvec3(0, 1, 0)), 0.04);
}

TEST(Noise, BreaksAStreamByItsSeedAndKeepsItsRate) {
  const std::string keys = "emitter = [{ position = [0.5, 0.9, 0.5], radius = 0.1, speed = 2, noise = 0.2 }]";
  World noisy = weightlessAt(0.2, keys);
  EXPECT_NEAR(noisy.measure(WithSurface::no).emitted / (M_PI * 0.01 * 2 * 0.2), 1, 0.01);
  // Pressure takes out the part that would tear the stream, and the grid smooths the rest.
  EXPECT_THAT(spreadOf(noisy.particles().velocities), testing::AllOf(testing::Gt(0.1), testing::Lt(0.4)));
  EXPECT_LT(spreadOf(weightlessAt(0.2, keys, {"emitter[0].noise=0"}).particles().velocities), 0.03);
  EXPECT_EQ(weightlessAt(0.2, keys).stateHash(), noisy.stateHash());
  EXPECT_NE(weightlessAt(0.2, keys, {"time.seed=1"}).stateHash(), noisy.stateHash());
}

constexpr const char* blob = "fill = [{ size = [0.2, 0.2, 0.2], position = [0.3, 0.5, 0.5] }]\n";

TEST(DirectedForce, ActsBetweenItsTimesAndFollowsItsKeyframes) {
  const std::string force = std::string(blob) + "[[force]]\nsize = [2, 2, 2]\ndirection = [1, 0, 0]\n";
  EXPECT_NEAR(
      meanOf(weightlessAt(0.5, force + "strength = 3\nstart = 0.11\nstop = 0.24").particles().velocities).x,
      0.39, 0.004);
  EXPECT_NEAR(
      meanOf(
          weightlessAt(0.5, force + "keyframes = [{ time = 0, strength = 4 }, { time = 0.3, strength = 0 }]")
              .particles()
              .velocities)
          .x,
      0.6, 0.012);
}

TEST(DirectedForce, TurbulenceStirsAtItsStrength) {
  const std::string keys = R"(
    fill = [{ size = [0.7, 0.7, 0.7], position = [0.5, 0.5, 0.5] }]
    force = [{ kind = "turbulence", strength = 2, eddy_size = 0.25 }]
  )";
  const ParticleSnapshot particles = weightlessAt(0.05, keys, {"time.step=0.005"}).particles();
  EXPECT_NEAR(spreadOf(particles.velocities), 2 * 0.05, 0.02);
}

TEST(DirectedForce, WindPushesABlockByItsDrag) {
  const double acceleration = 0.5 * 1.204 * 20 * 20 / (998.2 * 0.2);
  const glm::dvec3 velocity = meanOf(
      weightlessAt(0.2, std::string(blob) + "force = [{ kind = 'wind', strength = 20 }]", {"time.step=0.005"})
          .particles()
          .velocities);
  // A cube's drag coefficient is 1.05.
  EXPECT_NEAR(velocity.x / (0.2 * acceleration), 1.05, 0.25);
}

TEST(DirectedDrain, OpensAtItsTimeAndFollowsItsKeyframes) {
  const std::string drain = std::string(blob) + "[[drain]]\nsize = [0.2, 1, 1]\n";
  const auto litresAt = [&](double time, const std::string& keys) {
    return litresIn(weightlessAt(time, drain + keys).particles());
  };
  EXPECT_NEAR(litresAt(0.2, "position = [0.2, 0.5, 0.5]\nstart = 0.25"), 8, 0.01);
  EXPECT_NEAR(litresAt(0.3, "position = [0.2, 0.5, 0.5]\nstart = 0.25"), 4, 0.1);
  EXPECT_NEAR(litresAt(0.4,
                       "keyframes = [{ time = 0, position = [0.7, 0.5, 0.5] }, { time = 0.3, position = "
                       "[0.45, 0.5, 0.5] }]"),
              6, 0.1);
}

constexpr const char* falling = R"(
  domain = { size = [0.4, 2, 0.4], cell = 0.025 }
  time.duration = 0.2
  fill = [{ size = [0.1, 0.1, 0.1], position = [0.2, 1.8, 0.2], color = [0.9, 0.2, 0.1] }]
)";

TEST(Preroll, IsSimulatedBeforeTimeZero) {
  World world(sceneFromText(falling,
                            {"time.preroll=0.3", "emitter=[{position=[0.1,0.5,0.1],radius=0.04,start=0.1}]"}),
              onCpu);
  EXPECT_EQ(world.time(), -0.3);
  world.advanceTo(0);
  EXPECT_NEAR(meanOf(world.particles().positions).y, 1.8 - 9.81 * 0.045, 0.005);
  EXPECT_EQ(world.measure(WithSurface::no).emitted, 0);
}

TEST(StartFrom, GoesOnFromAFrameOfAnotherBakeAtAnyCell) {
  const ScratchFolder scratch;
  {
    SceneRecipe recipe{.name = "falling", .text = falling};
    World world(sceneOf(recipe), onCpu);
    CacheWriter writer("cache", recipe, world);
    for (const double time : pictureTimes(sceneOf(recipe))) {
      world.advanceTo(time);
      writer.add(world.measure());
    }
    writer.checkpoint();
  }
  for (const char* cell : {"domain.cell=0.025", "domain.cell=0.0125", "domain.cell=0.04"}) {
    World world(sceneFromText(falling, {"fill=[]", "time.start_from='cache/0006.frame'", cell}), onCpu);
    world.advanceTo(0.2);
    const ParticleSnapshot particles = world.particles();
    EXPECT_NEAR(litresIn(particles), 1, 0.01) << cell;
    EXPECT_NEAR(meanOf(particles.positions).y, 1.8 - 9.81 * 0.08, 0.02) << cell;
  }
  EXPECT_THAT([] { sceneFromText(falling, {"time.start_from='cache/0007.frame'"}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("0007.frame")));
}

}  // namespace
}  // namespace meniscus::test
