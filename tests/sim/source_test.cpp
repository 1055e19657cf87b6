// Emitters, drains, open sides and forces.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <set>

#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using std::numbers::pi;

class Sources : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "vulkan") {
      SKIP_WITHOUT_VULKAN();
    }
  }
  static World make(const Scene& scene) { return World(scene, GetParam() == "vulkan" ? onVulkan : onCpu); }
};
INSTANTIATE_TEST_SUITE_P(, Sources, testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

double particleVolume(const Scene& scene) { return std::pow(scene.domain.cell, 3) / 8; }
double stored(const Scene& scene, const Measurements& now) {
  return double(now.particles) * particleVolume(scene);
}

Scene weightless(Vec3 size, double cell) {
  Scene scene = tank(size, cell);
  scene.domain.gravity = {};
  scene.liquid.surfaceTension = 0;
  return scene;
}

TEST_P(Sources, AJetHasItsExactFlowAndNoBands) {
  Scene scene = weightless({1, 0.4, 0.4}, 0.04);
  scene.emitters.push_back(
      {.position = {0, 0.2, 0.2}, .direction = {3, 0, 0}, .radius = 0.1, .speed = 2, .start = 0.013});
  World world = make(scene);
  for (const double time : {0.05, 0.061, 0.2, 0.4}) world.advanceTo(time);
  EXPECT_NEAR(world.measure(WithSurface::no).emitted, pi * 0.01 * 2 * 0.387, particleVolume(scene));

  // Slices of half a cell, where the steps were up to a cell and a half long.
  const ParticleSnapshot particles = world.particles();
  std::vector<int> slices(50);
  for (const auto& position : particles.positions) ++slices[int(position[0] / 0.02f)];
  const double perSlice = pi * 0.01 * 0.02 / particleVolume(scene);
  for (int slice = 2; slice < 34; ++slice) EXPECT_NEAR(slices[slice], perSlice, 0.08 * perSlice) << slice;
  EXPECT_EQ(std::set(particles.ids.begin(), particles.ids.end()).size(), particles.ids.size());
}

TEST_P(Sources, InMinusOutEqualsStored) {
  Scene scene = tank({0.6, 0.4, 0.4}, 0.04, 0.08);
  scene.domain.open = {Side::plusX};
  scene.drains.push_back({boxBetween({0, 0, 0}, {0.1, 0.1, 0.1})});
  // A solid covers half of the emitter.
  scene.emitters.push_back({.position = {0.3, 0.3, 0.2}, .radius = 0.08});
  scene.solids.push_back({.shape = boxBetween({0.3, 0.24, 0}, {0.5, 0.4, 0.4})});
  World world = make(scene);
  world.advanceTo(0.3);
  const Measurements now = world.measure(WithSurface::no);
  EXPECT_NEAR(now.emitted, 0.5 * pi * 0.08 * 0.08 * 0.3, 0.02 * now.emitted);
  EXPECT_GT(now.drained, 0.1 * 0.1 * 0.08);
  EXPECT_NEAR(0.6 * 0.08 * 0.4 + now.emitted - now.drained, stored(scene, now), 1e-12);
}

TEST_P(Sources, EachKindOfForceGivesItsAcceleration) {
  // One particle, half a metre along x from the forces' middle, moving along z at first.
  const auto velocityAfter = [](ForceKind kind, double regionRadius) {
    Scene scene = weightless({2, 1, 1}, 0.1);
    scene.time.step = 0.01;
    scene.fills.push_back({sphereAt({1.525, 0.525, 0.525}, 0.01), {0, 0, 0.01}});
    scene.forces.push_back({sphereAt({1.025, 0.525, 0.525}, regionRadius), kind, {0, 5, 0}, 2});
    World world = make(scene);
    world.advanceTo(0.03);
    return world.particles().velocities.at(0);
  };
  const auto is = [](float x, float y, float z) {
    return testing::Pointwise(testing::FloatNear(2e-4), std::array{x, y, z});
  };
  const float pushed = 2 * 0.025;  // Velocities are those of the last step's middle.
  EXPECT_THAT(velocityAfter(ForceKind::uniform, 1), is(0, pushed, 0.01));
  EXPECT_THAT(velocityAfter(ForceKind::radial, 1), is(pushed, 0, 0.01));
  EXPECT_THAT(velocityAfter(ForceKind::vortex, 1), is(0, 0, 0.01 - pushed));
  EXPECT_THAT(velocityAfter(ForceKind::drag, 1), is(0, 0, 0.01 * std::exp(-pushed)));
  EXPECT_THAT(velocityAfter(ForceKind::uniform, 0.4), is(0, 0, 0.01));
}

TEST(Forces, PressureBalancesAUniformForce) {
  Scene scene = tank({0.3, 0.4, 0.3}, 0.025, 0.2);
  scene.forces.push_back({.shape = sphereAt({}, 9), .direction = {0, -1, 0}, .strength = 9.81});
  addProbe(scene, ProbeKind::pressure, {.position = {0.15, 0.1, 0.15}});
  World world(scene, onCpu);
  world.advanceTo(0.2);
  EXPECT_NEAR(probeValue(world), 1958.5, 5);
  EXPECT_LT(world.measure(WithSurface::no).maxSpeed, 1e-3);
}

TEST(Emitters, FollowTheirKeyframesAndTheirSwitch) {
  Scene scene = weightless({1, 1, 0.4}, 0.04);
  scene.emitters.push_back(
      {.radius = 0.06, .keyframes = {{0, Vec3{0.2, 0.9, 0.2}, {}, 0}, {0.5, Vec3{0.8, 0.9, 0.2}, {}, 1}}});
  World world(scene, onCpu);
  for (int frame = 1; frame <= 10; ++frame) world.advanceTo(0.05 * frame);
  const double emitted = world.measure(WithSurface::no).emitted;
  EXPECT_NEAR(emitted, pi * 0.06 * 0.06 * 0.5 * 0.5, particleVolume(scene));
  // The flow rises in proportion to the way gone, so its middle lies two thirds along.
  double middle = 0;
  for (const auto& position : world.particles().positions)
    middle += position[0] * particleVolume(scene) / emitted;
  EXPECT_NEAR(middle, 0.6, 0.01);

  world.setEmitterOn(0, false);
  world.advanceTo(0.6);
  EXPECT_EQ(world.measure(WithSurface::no).emitted, emitted);
  EXPECT_THROW(world.setEmitterOn(1, true), InputError);
}

TEST(Emitters, CloseAtCapacityAndSaySo) {
  Scene scene = tank({0.4, 0.4, 0.4}, 0.04);
  scene.liquid.maxParticles = 300;
  scene.emitters.push_back({.position = {0.2, 0.35, 0.2}, .radius = 0.06});
  World world(scene, onCpu);
  world.advanceTo(0.1);
  EXPECT_THAT(world.warnings(), testing::IsEmpty());
  world.advanceTo(0.6);
  EXPECT_EQ(world.measure(WithSurface::no).particles, 300u);
  EXPECT_THAT(world.warnings(), testing::ElementsAre(testing::HasSubstr("liquid.max_particles")));
}

TEST(Emitters, ActOnlyInsideTheDomainAndSoDoDrains) {
  Scene scene = weightless({0.4, 0.4, 0.4}, 0.04);
  scene.emitters.push_back({.position = {0, 0.35, 0.2}, .radius = 0.08, .stop = 0.2});
  scene.emitters.push_back({.position = {-5, 9, 0.2}, .radius = 0.08});
  scene.drains.push_back({sphereAt({3, 0, 0}, 1)});
  World world(scene, onCpu);
  world.advanceTo(0.3);
  const Measurements now = world.measure(WithSurface::no);
  EXPECT_NEAR(now.emitted, 0.5 * pi * 0.08 * 0.08 * 0.2, 0.03 * now.emitted);
  EXPECT_EQ(now.drained, 0);
}

TEST_P(Sources, NothingPassesADrainOfAnyThinness) {
  Mesh sheet{.vertices = {{-1, 0, -1}, {-1, 0, 2}, {2, 0, -1}}, .triangles = {{0, 1, 2}}};
  Shape meshed = shapeOf(sheet);
  meshed.position.y = 0.2;
  const Shape slanted{.position = {0.1, 0.2, 0.1}, .rotation = {10, 0, 25}, .size = {1, 1e-4, 1}};
  // The last is crossed in the step in which a particle is born.
  for (const Shape& drain : {boxBetween({0, 0.2, 0}, {0.2, 0.205, 0.2}), slanted, meshed,
                             boxBetween({0, 0.549, 0}, {0.2, 0.5491, 0.2})}) {
    Scene scene = tank({0.2, 0.6, 0.2}, 0.025);
    scene.emitters.push_back({.position = {0.1, 0.55, 0.1}, .radius = 0.03, .speed = 4, .stop = 0.05});
    scene.drains.push_back({drain});
    World world = make(scene);
    world.advanceTo(0.15);
    const Measurements now = world.measure(WithSurface::no);
    EXPECT_NEAR(now.drained, pi * 0.03 * 0.03 * 4 * 0.05, particleVolume(scene));
    EXPECT_EQ(now.particles, 0);
  }
}

TEST(OpenSides, LetAPourRunOff) {
  const double duration = quickOrFull(12.0, 30.0);
  for (const double cell : {quickOrFull(0.04, 0.02), quickOrFull(0.025, 0.01)}) {
    Scene scene = tank({1, 0.24, 1}, cell);
    scene.domain.open = {Side::minusX, Side::plusX, Side::minusZ, Side::plusZ};
    scene.emitters.push_back(
        {.position = {0.5, 0.2, 0.5}, .radius = 0.03, .speed = 1e-3 / (pi * 0.03 * 0.03)});
    World world(scene, onCpu);
    world.advanceTo(duration - 4);
    const Measurements before = world.measure(WithSurface::no);
    world.advanceTo(duration);
    const Measurements after = world.measure(WithSurface::no);
    const double outflow = (after.drained - before.drained) / 4;
    expectFigure(fmt::format("Outflow at {:g} mm cells, l/s", 1000 * cell), 1000 * outflow, 1, 0.05);
    EXPECT_NEAR(after.emitted - after.drained, stored(scene, after), 1e-12);
  }
}

}  // namespace
}  // namespace meniscus::test
