// Single rays, by each way of tracing them.
#include <glm/gtc/quaternion.hpp>
#include <random>

#include "geometry/made_meshes.h"
#include "ray_queries.h"
#include "render/accel/accelerator.h"
#include "support/analytic_field.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_RAY_PATH(Rays);

/// A cube of 16 cells. Planes come last among the shapes, and are not traced.
struct Target {
  Target(Device& on, const std::vector<Shape>& shapes)
      : device(on),
        surface(on, {vec3(0), vec3(16)}),
        solids(on, shapes, 1),
        bounded(shapes.size() - std::ranges::count(shapes, ShapeKind::plane, &Shape::kind)),
        accelerator(on, solids, bounded) {}

  void pour(const FieldFunction& liquid) {
    writeField(device, surface, liquid);
    update(true);
  }
  void pourUpTo(float level) {
    pour([level](vec3 point) { return point.y - level; });
  }
  void update(bool hasLiquidChanged) { acceleration = accelerator.update(surface.view(), hasLiquidChanged); }

  std::vector<RayAnswer> trace(const std::vector<RayQuery>& rays, Count count) {
    const Buffer<RayQuery> queries = device.store(rays);
    const Buffer<RayAnswer> answers = device.allocate<RayAnswer>(rays.size());
    Shapes traced = solids.view();
    traced.count = bounded;
    device.run(AnswerRaysArgs{.acceleration = acceleration,
                              .liquid = surface.view(),
                              .solids = traced,
                              .queries = queries,
                              .answers = answers},
               count);
    return device.download(answers);
  }
  RayAnswer trace(const RayQuery& ray) { return trace({ray}, 1)[0]; }

  Device& device;
  SurfaceField surface;
  ShapeSet solids;
  uint bounded;
  Accelerator accelerator;
  Acceleration acceleration{};
};

RayQuery downFrom(vec3 origin, float limit = farAway) { return {origin, {0, -1, 0}, {0, limit}, 0}; }

float choppyWater(vec3 point) {
  const float waves = point.y - 8 - 0.9f * sin(1.3f * point.x) * sin(0.9f * point.z);
  const float bubble = 2.5f - length(point - vec3(8, 4, 6));
  const float drop = length(point - vec3(4, 12, 12)) - 1.2f;
  return min(max(waves, bubble), drop);
}

Shape placed(Shape shape, Vec3 position, Vec3 rotation) {
  shape.position = position;
  shape.rotation = rotation;
  return shape;
}

std::vector<Shape> oneOfEachKind() {
  const Shape ball = shapeOf(globe(2.5f, 12, 12));
  const Shape bowl = shapeOf(globe(3, 12, 6));
  return {placed(ball, {4, 4, 4}, {10, 20, 30}),
          placed({.size = {3, 5, 2}}, {12, 4, 4}, {20, 40, 0}),
          placed({.kind = ShapeKind::sphere, .radius = 2}, {5, 6, 5}, {}),
          placed(bowl, {11, 11, 11}, {70, 0, 20}),
          placed({.kind = ShapeKind::cylinder, .radius = 1.5, .height = 5}, {4, 12, 4}, {0, 0, 50}),
          placed({.kind = ShapeKind::capsule, .radius = 1.5, .height = 4}, {12, 4, 12}, {60, 0, 0}),
          placed(ball, {4, 4, 12}, {0, 90, 0}),
          placed({.kind = ShapeKind::plane}, {8, 8, 8}, {})};
}

/// From inside the cube and around it. Every other one has a short range, and every eighth is along an axis.
std::vector<RayQuery> seededRays(uint count) {
  std::mt19937 random(7);
  const auto upTo = [&](float most) { return std::uniform_real_distribution<float>(0, most)(random); };
  const auto inCube = [&](float side) { return vec3{upTo(side), upTo(side), upTo(side)}; };
  std::vector<RayQuery> rays(count);
  for (uint i = 0; i < count; ++i) {
    const vec3 origin = inCube(24) - 4.0f;
    const vec3 direction =
        i % 8 == 0 ? mat3(i % 16 == 0 ? 1 : -1)[int(i % 3)] : normalize(inCube(16) - origin);
    const vec2 range = i % 2 == 0 ? vec2(0, farAway) : vec2{upTo(4), upTo(16)};
    rays[i] = {origin, direction, range, choppyWater(origin) < 0};
  }
  return rays;
}

bool isSame(const FieldHit& a, const FieldHit& b) {
  return abs(a.distance - b.distance) < 1e-3f && length(a.gradient - b.gradient) < 1e-3f;
}

bool isSame(const ShapeHit& a, const ShapeHit& b) {
  return abs(a.distance - b.distance) < 1e-3f && a.index == b.index && length(a.normal - b.normal) < 1e-3f &&
         length(a.shadingNormal - b.shadingNormal) < 1e-3f;
}

TEST_P(Rays, MeetWhatTheSharedTraversalMeets) {
  Target target(device(), oneOfEachKind());
  target.pour(choppyWater);
  const std::vector<RayQuery> rays = seededRays(20000);
  const std::vector<RayAnswer> answers = target.trace(rays, rays.size());

  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::off);
  Target reference(*cpu, oneOfEachKind());
  reference.pour(choppyWater);
  Shapes solids = reference.solids.view();
  solids.count = reference.bounded;

  std::vector<int> solidHits(solids.count);
  std::array<int, 2> liquidHits{};
  int unlike = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto [origin, direction, range, isFromLiquid] = rays[i];
    const FieldHit liquid =
        intersectField(reference.surface.view(), origin, direction, range, isFromLiquid != 0);
    const ShapeHit solid = intersectShapes(solids, origin, direction, range.y);
    liquidHits.at(isFromLiquid) += liquid.distance < farAway;
    solidHits[solid.index] += solid.distance < farAway;
    unlike += !isSame(answers[i].liquid, liquid) || !isSame(answers[i].solid, solid);
  }
  EXPECT_GT(std::ranges::min(liquidHits), 1000);
  EXPECT_GT(std::ranges::min(solidHits), 100);
  EXPECT_LE(unlike, 2) << "rounding decides only rays that graze a surface or meet an edge";
}

TEST_P(Rays, FindEachOfManySolidsAndTheNearestOfARow) {
  for (const uint count : {1, 4, 5, 16, 17, 300}) {
    std::vector<Shape> boxes;
    std::vector<RayQuery> rays;
    for (uint i = 0; i < count; ++i) {
      const vec3 centre = 2.0f * vec3(cellOfBox(ivec3(20, 1, 20), i * 7 % 400));
      boxes.push_back(placed({.size = {1, 1 + 0.01 * i, 1}}, {centre.x, 0, centre.z}, {}));
      rays.push_back(downFrom(centre + vec3(0.3f, 10, -0.2f)));
      rays.push_back(downFrom(centre + vec3(1, 10, 0)));
    }
    rays.push_back({{-5, 0, 0}, {1, 0, 0}, {0, farAway}, 0});
    Target target(device(), boxes);
    target.pour(choppyWater);
    const std::vector<RayAnswer> answers = target.trace(rays, rays.size());
    for (uint i = 0; i < count; ++i) {
      EXPECT_EQ(answers[2 * i].solid.index, i) << "of " << count;
      EXPECT_NEAR(answers[2 * i].solid.distance, 9.5 - 0.005 * i, 1e-4);
      EXPECT_EQ(answers[2 * i + 1].solid.distance, farAway);
    }
    EXPECT_NEAR(answers.back().solid.distance, 4.5, 1e-4);
  }
}

TEST_P(Rays, FollowAMovedSolid) {
  Target target(device(), {shapeOf(block(vec3(-1, -2, -3), vec3(1, 2, 3))), {.size = {2, 4, 6}}});
  const mat3 onItsSide = glm::mat3_cast(glm::angleAxis(pi / 2, vec3(1, 0, 0)));
  for (const uint solid : {0, 1}) {
    const vec3 above(4 + 8 * solid, 20, 8);
    target.update(false);
    EXPECT_EQ(target.trace(downFrom(above)).solid.distance, farAway);
    target.solids.setPose(solid, above - vec3(0, 15, 1.5f), onItsSide);
    target.update(false);
    const ShapeHit hit = target.trace(downFrom(above)).solid;
    EXPECT_NEAR(hit.distance, 12, 1e-4);
    EXPECT_EQ(hit.index, solid);
    EXPECT_NEAR(hit.normal.y, 1, 1e-5);
  }
}

TEST_P(Rays, FollowWaterThatChangesStaysAndGoes) {
  Target target(device(), {});
  const RayQuery ray = downFrom({5.3f, 20, 7.1f});
  target.update(false);
  EXPECT_EQ(target.trace(ray).liquid.distance, farAway) << "before any is poured";
  for (const float level : {3.3f, 12.0f, 8.1f}) {  // The second lies between two layers of bricks.
    target.pourUpTo(level);
    EXPECT_NEAR(target.trace(ray).liquid.distance, 20 - level, 1e-4);
    target.update(false);
    EXPECT_NEAR(target.trace(ray).liquid.distance, 20 - level, 1e-4) << "unchanged";
  }
  target.pourUpTo(-5);
  const RayAnswer none = target.trace(ray);
  EXPECT_EQ(none.liquid.distance, farAway);
  EXPECT_EQ(none.solid.distance, farAway);
}

TEST_P(Rays, CrossTheSurfaceOneWayOnlyAndKeepToTheirRange) {
  Target target(device(), {{.position = {8, 2, 8}, .size = {4, 4, 4}}});
  target.pourUpTo(6.25f);
  const vec3 above(8, 10, 8);
  EXPECT_EQ(target.trace({above, {0, -1, 0}, {0, farAway}, 1}).liquid.distance, farAway);
  EXPECT_NEAR(target.trace({{8, 5, 8}, {0, 1, 0}, {0, farAway}, 1}).liquid.distance, 1.25, 1e-4);
  EXPECT_NEAR(target.trace(downFrom({8, 6.25f, 8})).liquid.distance, 0, 1e-4) << "from the surface itself";
  EXPECT_EQ(target.trace(downFrom(above, 3.7f)).liquid.distance, farAway);
  EXPECT_EQ(target.trace({above, {0, -1, 0}, {4.3f, farAway}, 0}).liquid.distance, farAway);
  EXPECT_EQ(target.trace(downFrom(above, 6)).solid.distance, farAway) << "the limit is left out";
  EXPECT_EQ(target.trace(downFrom(above, 6.01f)).solid.distance, 6);

  const RayAnswer backward = target.trace(downFrom(above, -1));
  EXPECT_EQ(backward.liquid.distance, farAway);
  EXPECT_EQ(backward.solid.distance, farAway);
}

TEST_P(Rays, GiveASharedFaceToTheFirstSolid) {
  const Shape lower{.position = {8, 2, 8}, .size = {4, 4, 4}};
  const Shape upper{.position = {8, 6, 8}, .size = {4, 4, 4}};
  for (const auto& shapes : {std::vector{lower, upper}, std::vector{upper, lower}}) {
    Target target(device(), shapes);
    target.update(true);
    const ShapeHit hit = target.trace(downFrom({8, 5, 8})).solid;
    EXPECT_EQ(hit.distance, 1);
    EXPECT_EQ(hit.index, 0);
    EXPECT_EQ(hit.normal.y, shapes[0].position.y < 4 ? 1 : -1);
  }
}

TEST_P(Rays, KeepTwoScenesOfOneDeviceApart) {
  Target shallow(device(), {{.position = {8, 1, 8}, .size = {2, 2, 2}}});
  Target deep(device(), {{.kind = ShapeKind::sphere, .position = {8, 4, 8}, .radius = 3}});
  shallow.pourUpTo(3.3f);
  deep.pourUpTo(9.3f);
  for (const auto& [target, level, top] : {std::tuple(&shallow, 3.3, 2), std::tuple(&deep, 9.3, 7)}) {
    const RayAnswer answer = target->trace(downFrom({8, 20, 8}));
    EXPECT_NEAR(answer.liquid.distance, 20 - level, 1e-4);
    EXPECT_NEAR(answer.solid.distance, 20 - top, 1e-4);
  }
}

TEST_P(Rays, StopAtACountOnTheDevice) {
  Target target(device(), {});
  target.pourUpTo(3.3f);
  const Buffer<uint> counter = device().store<uint>({700});
  const std::vector<RayAnswer> answers =
      target.trace(std::vector(3000, downFrom({8, 20, 8})), {counter, 3, 3000});
  EXPECT_NEAR(answers[2099].liquid.distance, 16.7, 1e-4);
  EXPECT_EQ(answers[2100].liquid.distance, 0);
}

// Boxes that are out of date are the one sign that none were built.
TEST(RayPipeline, KeepsItsBoxesWhileTheWaterIsSaidToBeUnchanged) {
  USE_RAY_PIPELINE_OR_SKIP();
  EXPECT_EQ(openDevice({.kind = DeviceKind::vulkan, .rayPipeline = false})->rayHardware(), nullptr);
  const std::unique_ptr<Device> device = openDevice({DeviceKind::vulkan});
  Target target(*device, {});
  target.pourUpTo(3.3f);
  writeField(*device, target.surface, [](vec3 point) { return point.y - 9.3f; });
  target.update(false);
  EXPECT_EQ(target.trace(downFrom({8, 20, 8})).liquid.distance, farAway);
  target.update(true);
  EXPECT_NEAR(target.trace(downFrom({8, 20, 8})).liquid.distance, 10.7, 1e-4);
}

}  // namespace
}  // namespace meniscus::test
