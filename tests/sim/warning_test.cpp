#include <gmock/gmock.h>

#include "meniscus/error.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Scene room() { return tank({1, 1, 1}, 0.05); }

/// A tetrahedron this long in its own units.
Shape meshOfLength(float length, double scale = 1) {
  const Mesh mesh{{{0, 0, 0}, {length, 0, 0}, {0, length, 0}, {0, 0, length}},
                  {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  return {.kind = ShapeKind::mesh,
          .position = {0.2, 0.2, 0.2},
          .mesh = std::make_shared<Mesh>(mesh),
          .scale = scale};
}

TEST(Warnings, AMeshInTheWrongUnitGetsTheScaleToUse) {
  const auto warningsOf = [](const Shape& mesh) {
    Scene scene = room();
    scene.solids = {{.shape = {.kind = ShapeKind::plane}}, {.shape = mesh}};
    return estimate(scene).warnings;
  };
  EXPECT_THAT(warningsOf(meshOfLength(300, 0.001)), IsEmpty());
  EXPECT_THAT(warningsOf(meshOfLength(300)), ElementsAre("solid[1] is 300 m long, and the domain only 1 m; "
                                                         "if its file is in millimetres, set scale = 0.001"));
  EXPECT_THAT(warningsOf(meshOfLength(30)), ElementsAre(HasSubstr("centimetres, set scale = 0.01")));
  EXPECT_THAT(warningsOf(meshOfLength(0.3f, 0.001)),
              ElementsAre(HasSubstr("less than a cell; if its file is in metres, set scale = 1")));
  EXPECT_THAT(warningsOf(meshOfLength(0.002f)), ElementsAre(HasSubstr("scale = 2.5e+02 would")));

  Scene scene = room();
  scene.fills = {{meshOfLength(300)}};
  EXPECT_THAT(estimate(scene).warnings,
              ElementsAre(AllOf(StartsWith("fill[0] "), HasSubstr("scale = 0.001"))));
}

TEST(Warnings, AnEmitterWithNoEffectIsNamedWithTheCause) {
  const auto warningsOf = [](const Emitter& emitter) {
    Scene scene = room();
    scene.time.duration = 0.1;
    scene.solids = {{.shape = boxBetween({0, 0, 0}, {0.5, 0.5, 1})}};
    scene.emitters = {emitter};
    World world(scene, onCpu);
    world.advanceTo(scene.time.duration);
    EXPECT_EQ(world.measure(WithSurface::no).particles == 0, !world.warnings().empty());
    return world.warnings();
  };
  EXPECT_THAT(warningsOf({.position = {0.7, 1, 0.5}, .radius = 0.1}), IsEmpty());
  EXPECT_THAT(warningsOf({.position = {0.5, 0.25, 0.5}, .direction = {1, 0, 0}, .radius = 0.1}), IsEmpty());
  EXPECT_THAT(warningsOf({.position = {0.7, 1.01, 0.5}, .radius = 0.1}),
              ElementsAre(StartsWith("emitter[0] is outside")));
  EXPECT_THAT(warningsOf({.position = {0.4, 0.25, 0.5}, .direction = {1, 0, 0}, .radius = 0.2}),
              ElementsAre(HasSubstr("inside a solid")));
  EXPECT_THAT(warningsOf({.position = {0.7, 0.7, 0.5}, .radius = 0.1, .start = 3}),
              ElementsAre(HasSubstr("starts at 3 s")));
  EXPECT_THAT(warningsOf({.position = {0.7, 0.7, 0.5}, .radius = 0.001}),
              ElementsAre(HasSubstr("less than one particle")));
  const auto flyingDownTo = [](double height) {
    return Emitter{
        .position = {0.7, 2, 0.5}, .radius = 0.1, .keyframes = {{0}, {0.02, Vec3{0.7, height, 0.5}}}};
  };
  EXPECT_THAT(warningsOf(flyingDownTo(0.8)), IsEmpty());
  EXPECT_THAT(warningsOf(flyingDownTo(1.2)), ElementsAre(StartsWith("emitter[0] is outside")));
}

void expectWarningsOfWhatStaysOutside(const DeviceOptions& device) {
  const Shape ballAtCorner = sphereAt({1.4, 1.4, 1.4}, 0.5);
  const Shape slopeBelow{.kind = ShapeKind::plane, .position = {0, -0.8, 0}, .rotation = {0, 0, 30}};
  const Shape tankAround{.position = {0.5, 0.5, 0.5}, .size = {1.6, 1.6, 1.6}, .wall = 0.1};
  const Shape sliver{.position = {0.5, 0.51, 0.5}, .rotation = {10, 20, 30}, .size = {0.3, 0.001, 0.3}};
  const auto lowered = [](double height) { return std::vector<Keyframe>{{0}, {1, Vec3{0.5, height, 0.5}}}; };
  Scene scene = room();
  scene.solids = {{.shape = slopeBelow},
                  {.shape = ballAtCorner},
                  {.shape = tankAround},
                  {.shape = sphereAt({0.5, 3, 0.5}, 0.2), .keyframes = lowered(1.5)},
                  {.shape = sphereAt({0.5, 3, 0.5}, 0.2), .keyframes = lowered(1.1)},
                  {.shape = {.kind = ShapeKind::plane, .rotation = {0, 0, 5}}},
                  {.shape = sliver},
                  {.shape = tankAround, .decor = true}};
  scene.drains = {{sliver}, {ballAtCorner}};
  scene.forces = {{slopeBelow}, {sphereAt({0.5, 0.5, 0.5}, 9)}};
  EXPECT_THAT(World(scene, device).warnings(),
              ElementsAre(StartsWith("solid[0] is outside"), StartsWith("solid[1] is outside"),
                          StartsWith("solid[2] is outside"), StartsWith("solid[3] is outside"),
                          StartsWith("drain[1] is outside"), StartsWith("force[0] is outside")));
}

TEST(Warnings, NameWhatStaysOutsideTheDomainThoughItsBoundsMayNot) {
  expectWarningsOfWhatStaysOutside(onCpu);
  SKIP_WITHOUT_VULKAN();
  expectWarningsOfWhatStaysOutside(onVulkan);
}

TEST(Warnings, AFreeBodyOutsideIsNamedUnlessItMayFlyIn) {
  const auto warningsOf = [](Vec3 position, Vec3 velocity) {
    Scene scene = room();
    scene.domain.open = {Side::plusX, Side::plusY};
    scene.solids = {{.shape = sphereAt(position, 0.1), .density = 500, .velocity = velocity}};
    return estimate(scene).warnings;
  };
  EXPECT_THAT(warningsOf({0.5, 2, 0.5}, {}), IsEmpty());
  EXPECT_THAT(warningsOf({2, 2, 0.5}, {-3, 0, 0}), IsEmpty());
  EXPECT_THAT(warningsOf({2, 2, 0.5}, {}), ElementsAre(StartsWith("solid[0] is outside")));
  EXPECT_THAT(warningsOf({0.5, 0.5, 2}, {}), ElementsAre(HasSubstr("beyond a wall")));
}

TEST(Refusals, FarTooManyParticlesAreRefusedFromASampleOfThem) {
  Scene scene = tank({39, 39, 39}, 0.1);
  scene.fills = {{sphereAt({19.5, 19.5, 19.5}, 19.5)}};
  // The ball would hold 248 million.
  EXPECT_THAT([&] { estimate(scene); },
              testing::ThrowsMessage<SceneError>(testing::ContainsRegex("at least 24[0-9]{7} particles")));
}

}  // namespace
}  // namespace meniscus::test
