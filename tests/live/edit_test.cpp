// Things that come, go and change in a running world.
#include "live/pools.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// A fall of half a cell gives 0.6 m/s.
constexpr double noSplash = 0.15;
const Shape block = boxBetween({0.12, 0, 0.12}, {0.36, 0.16, 0.36});
constexpr double blockVolume = 0.24 * 0.16 * 0.24;

TEST(LiveSolid, ComesJumpsAndGoesWithNoSplashAndMovesTheLevelByItsVolume) {
  for (const Solid& solid : {Solid{.shape = block}, Solid{.shape = block, .keyframes = {{}}},
                             Solid{.shape = block, .density = 3000}}) {
    World world(pool(), onCpu);
    const double stored = world.counters().stored;
    const Id<Solid> id = world.add(solid);
    EXPECT_LT(play(world, 0.7), noSplash);
    EXPECT_NEAR(meanLevel(world), 0.24 + blockVolume / poolArea, 0.004);

    world.teleport(id, {0.58, 0.08, 0.24}, {0, 0.2, 0, 1});
    EXPECT_LT(play(world, 0.7), noSplash);
    EXPECT_NEAR(world.bodyState(id).position.x, 0.58, 0.002);
    EXPECT_NEAR(world.bodyState(id).rotation.y / world.bodyState(id).rotation.w, 0.2, 0.01);
    EXPECT_TRUE(world.sampleSurface(std::array{block.position})[0].isInside);

    world.remove(id);
    EXPECT_LT(play(world, 0.7), noSplash);
    EXPECT_NEAR(meanLevel(world), 0.24, 0.004);
    EXPECT_EQ(world.counters().stored, stored);
  }
}

TEST(LiveSolid, AParkedOneJumpsTenMetresInNoStepAtAll) {
  Scene scene = pool();
  scene.solids = {{.shape = sphereAt({10.4, 0.1, 0.24}, 0.09), .keyframes = {{}}}};
  World world(scene, onCpu);
  const std::uint32_t usual = world.tick(frame).steps;
  world.teleport(world.ids<Solid>()[0], {0.4, 0.1, 0.24}, {});
  EXPECT_EQ(world.tick(frame).steps, usual);
  EXPECT_LT(play(world, 0.3), noSplash);
  EXPECT_FALSE(world.sampleSurface(std::array{Vec3{0.4, 0.1, 0.24}})[0].isInside);
}

TEST(LiveSolid, AFixedOneCanBeDrivenAndKeepsItsPoseWhenFixedAgain) {
  World world(pool(), onCpu);
  const Solid post{.shape = boxBetween({0.1, 0, 0.2}, {0.2, 0.4, 0.3})};
  const Id<Solid> id = world.add(post);
  world.moveSolid(id, 0.25, {0.25, 0.2, 0.25}, {0, 1, 0, 1});
  world.advanceTo(0.125);
  EXPECT_NEAR(world.bodyState(id).velocity.x, 0.4, 1e-9);
  EXPECT_NEAR(world.bodyState(id).spin.y, 2 * std::numbers::pi, 1e-9);
  world.setVelocity(id, {0.8, 0, 0}, {});
  world.advanceTo(0.25);
  world.set(id, post);
  world.advanceTo(0.3);
  EXPECT_NEAR(world.bodyState(id).position.x, 0.3, 1e-9);
  EXPECT_NEAR(world.get(id).shape.rotation.y, 45, 1e-6);
}

TEST(LiveSolid, ABodyThatIsMadeLighterRisesToItsNewDraught) {
  World world(calmPool(), onCpu);
  const Id<Solid> id = world.add(Solid{.shape = raftAt(heightAfloat(700)), .density = 700});
  play(world, 0.2);
  Solid lighter = world.get(id);
  lighter.density = 250;
  world.set(id, lighter);
  play(world, 1.5);
  EXPECT_NEAR(world.bodyState(id).position.y, heightAfloat(250), 0.004);
}

TEST(LiveSolid, PlanesStayLastAndJointsGoWithTheirSolids) {
  Scene scene = pool();
  scene.solids = {{.name = "bed", .shape = {.kind = ShapeKind::plane, .position = {0, 0.04, 0}}},
                  {.name = "first", .shape = sphereAt({0.2, 0.5, 0.24}, 0.05), .density = 2000},
                  {.name = "second", .shape = sphereAt({0.6, 0.5, 0.24}, 0.05), .density = 2000}};
  scene.joints = {{.kind = JointKind::rope, .solid = "first", .anchor = Vec3{0.2, 0.6, 0.24}},
                  {.kind = JointKind::rope, .solid = "second", .anchor = Vec3{0.6, 0.6, 0.24}}};
  World world(scene, onCpu);
  const std::vector<Id<Solid>> ids = world.ids<Solid>();
  const Id<Solid> rider =
      world.add(Solid{.shape = sphereAt({0, 0, 0.1}, 0.02), .decor = true, .parent = "second"});
  EXPECT_THROW(world.remove(ids[1]), SceneError);
  world.remove(ids[0]);
  EXPECT_EQ(world.ids<Solid>(), (std::vector{ids[1], rider, ids[2]}));
  play(world, 0.3);
  EXPECT_NEAR(world.bodyState(ids[1]).position.y, 0.5, 0.003);
  EXPECT_NEAR(world.bodyState(rider).position.z, 0.34, 0.003);
}

TEST(LiveWorld, AWrongEditOrAStaleIdChangesNothing) {
  World world(pool(), onCpu);
  World twin(pool(), onCpu);
  const Id<Drain> gone = world.add(Drain{block});
  world.remove(gone);
  const Id<Drain> next = world.add(Drain{block, 50});
  EXPECT_EQ(next.index, gone.index);
  EXPECT_THROW(world.remove(gone), StaleIdError);
  EXPECT_THROW(twin.remove(next), StaleIdError);
  EXPECT_THROW(world.add(Solid{.shape = sphereAt({}, -1)}), SceneError);
  const auto flat = std::make_shared<Mesh>(Mesh{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}});
  EXPECT_THROW(world.add(Solid{.shape = {.kind = ShapeKind::mesh, .mesh = flat}}), InputError);
  EXPECT_THROW(world.setGravity({0, NAN, 0}), SceneError);
  EXPECT_THROW(world.add(Solid{.shape = {.kind = ShapeKind::sphere, .radius = 0.1, .height = NAN}}),
               SceneError);
  EXPECT_THROW(world.restore(twin.save()), InputError);
  for (World* each : {&world, &twin}) play(*each, 0.1);
  EXPECT_EQ(world.stateHash(), twin.stateHash());
}

TEST(LiveSources, AnEmitterGivesItsRateAsItIsRetunedAndADrainTakesItAway) {
  World world(tank({0.8, 0.64, 0.48}, 0.04), onCpu);
  Emitter tap{.position = {0.2, 0.4, 0.24}, .radius = 0.08, .speed = 1};
  const Id<Emitter> id = world.add(tap);
  play(world, 0.25);
  tap.speed = 2;
  tap.position.x = 0.6;
  world.set(id, tap);
  play(world, 0.25);
  world.remove(id);
  play(world, 0.25);
  EXPECT_NEAR(world.counters().stored / (std::numbers::pi * 0.08 * 0.08 * 0.75), 1, 0.002);
  world.add(Drain{boxBetween({}, {0.8, 0.64, 0.48})});
  world.tick(frame);
  EXPECT_EQ(world.counters().particles, 0);
  expectBalance(world);
}

TEST(LiveSources, GravityAndForcesAccelerateADropAsTheyAreSet) {
  World world(tank({2, 2, 2}, 0.05), onCpu);
  world.setGravity({3, 0, 0});
  world.addLiquid({sphereAt({0.5, 1, 1}, 0.2)});
  const Id<Force> lift = world.add(Force{.shape = boxBetween({}, {2, 2, 2}), .strength = 2});
  world.advanceTo(0.3);
  world.remove(lift);
  world.setGravity({});
  world.advanceTo(0.5);
  const Vec3 velocity = world.sampleSurface(std::array{Vec3{0.815, 1.21, 1}})[0].velocity;
  EXPECT_NEAR(velocity.x, 0.9, 0.06);  // Forces act around a step's start, so half a step is owed.
  EXPECT_NEAR(velocity.y, 0.6, 0.04);
}

TEST(LiveLiquid, FillsOnlyWhatIsEmptyAndIsRemovedByShape) {
  World world(pool(), onCpu);
  world.add(Solid{.shape = boxBetween({0, 0.28, 0}, {0.2, 0.64, 0.48})});
  EXPECT_NEAR(world.addLiquid({boxBetween({}, {0.8, 0.33, 0.48})}), 0.09 * poolArea - 0.05 * 0.2 * 0.48,
              3e-4);
  EXPECT_LT(play(world, 0.3), noSplash);
  EXPECT_NEAR(world.removeLiquid(boxBetween({0, 0.2, 0}, {0.8, 0.6, 0.48})),
              0.13 * poolArea - 0.05 * 0.2 * 0.48, 1e-3);
  play(world, 0.3);
  EXPECT_NEAR(meanLevel(world), 0.2, 0.004);
  expectBalance(world);
  world.setLiquid({.maxParticles = 10});
  const Fill drop{sphereAt({0.5, 0.45, 0.24}, 0.2)};
  EXPECT_THAT([&] { world.addLiquid(drop); }, ThrowsMessage<InputError>(HasSubstr("max_particles")));
}

TEST(LiveLiquid, MadeThickItFlowsAsIfItHadAlwaysBeen) {
  Scene scene = tank({0.4, 0.3, 0.1}, 0.02);
  scene.fills = {{boxBetween({}, {0.12, 0.2, 0.1})}};
  addProbe(scene, ProbeKind::front);
  World changed(scene, onCpu);
  scene.liquid.viscosity = 0.05;
  changed.setLiquid(scene.liquid);
  World thick(scene, onCpu);
  for (World* world : {&changed, &thick}) world->advanceTo(0.3);
  EXPECT_LT(probeValue(thick), 0.25);
  EXPECT_NEAR(probeValue(changed), probeValue(thick), 0.002);
}

class Snapshots : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Snapshots, testing::Values("cpu", "vulkan"),
                         [](const auto& kind) { return kind.param; });

TEST_P(Snapshots, AWorldGoesBackPastAnyEditsAndOnToTheSameBits) {
  if (GetParam() == "vulkan") {
    SKIP_WITHOUT_VULKAN();
  }
  Scene scene = tank({0.8, 0.64, 0.48}, 0.08, 0.24);
  scene.whitewater.enabled = true;
  World world(scene, GetParam() == "cpu" ? onCpu : onVulkan);
  const Id<Solid> ball = world.add(Solid{.shape = sphereAt({0.3, 0.3, 0.24}, 0.12), .density = 400});
  const Id<Solid> paddle = world.add(Solid{.shape = boxBetween({0.6, 0, 0.1}, {0.7, 0.4, 0.3})});
  const Id<Emitter> tap = world.add(Emitter{.position = {0.5, 0.5, 0.3}, .radius = 0.08});
  world.setVelocity(paddle, {-0.3, 0, 0}, {0, 1, 0});
  play(world, 0.1);
  const Snapshot saved = world.save();
  play(world, 0.1);
  const std::string hash = world.stateHash();
  const double height = world.bodyState(ball).position.y;

  world.remove(ball);
  world.remove(tap);
  world.setGravity({1, -5, 0});
  world.addLiquid({.shape = sphereAt({0.2, 0.5, 0.2}, 0.1), .color = Color{1, 0, 0}});
  const Id<Solid> later = world.add(Solid{.shape = block});
  world.tick(frame);
  for (int again = 0; again < 2; ++again) {
    world.restore(saved);
    play(world, 0.1);
    EXPECT_EQ(world.stateHash(), hash);
    EXPECT_EQ(world.bodyState(ball).position.y, height);
  }
  EXPECT_THROW(world.bodyState(later), StaleIdError);
  expectBalance(world);
}

TEST(StoredDistanceField, GivesTheSameBitsAndIsRefusedForAnotherScale) {
  Solid rock{.shape = {.kind = ShapeKind::mesh,
                       .position = {0.4, 0.2, 0.24},
                       .rotation = {10, 20, 30},
                       .mesh = cubeMesh(),
                       .scale = 0.2}};
  World baked(pool(), onCpu);
  baked.add(rock);
  rock.shape.distanceField = std::make_shared<std::vector<std::byte>>(bakeDistanceField(rock, 0.04, 1));
  World stored(pool(), onCpu);
  stored.add(rock);
  for (World* world : {&baked, &stored}) play(*world, 0.1);
  EXPECT_EQ(stored.stateHash(), baked.stateHash());
  rock.shape.scale = 0.21;
  EXPECT_THROW(stored.add(rock), InputError);
}

}  // namespace
}  // namespace meniscus::test
