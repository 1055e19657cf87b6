#include "ask_shapes.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Primitives);

// At two cells to the metre, each is centred on (10, 20, 30).
constexpr double cell = 0.5;
constexpr Vec3 middle{5, 10, 15};
const vec3 centre(10, 20, 30);
const Shape box{.kind = ShapeKind::box, .position = middle, .size = {1, 2, 3}};
const Shape sphere{.kind = ShapeKind::sphere, .position = middle, .radius = 1, .height = 7};
const Shape cylinder{.kind = ShapeKind::cylinder, .position = middle, .radius = 1, .height = 3};
const Shape capsule{.kind = ShapeKind::capsule, .position = middle, .radius = 1, .height = 3};
const Shape plane{.kind = ShapeKind::plane, .position = middle};

Shape turned(Shape shape, Vec3 rotation) {
  shape.rotation = rotation;
  return shape;
}

TEST_P(Primitives, HaveExactDistancesAndNormals) {
  struct Case {
    Shape shape;
    vec3 offset;
    float distance;
    vec3 normal;
  };
  const std::vector<Case> cases{
      {box, {3, 0, 0}, 2, {1, 0, 0}},
      {box, {-4, 6, 1}, 5, {-0.6, 0.8, 0}},
      {box, {2, 4, -5}, 3, vec3(1, 2, -2) / 3.0f},
      {box, {0, 0.5, -2.75}, -0.25, {0, 0, -1}},
      {sphere, {3, 4, 0}, 3, {0.6, 0.8, 0}},
      {sphere, {0, -0.5, 0}, -1.5, {0, -1, 0}},
      {cylinder, {3, 1, 4}, 3, {0.6, 0, 0.8}},
      {cylinder, {0, -7, 5}, 5, {0, -0.8, 0.6}},
      {cylinder, {0, 2.5, 0}, -0.5, {0, 1, 0}},
      {capsule, {0, 7, 3}, 3, {0, 0.8, 0.6}},
      {capsule, {-1, 2, 0}, -1, {-1, 0, 0}},
      {plane, {9, -4, 9}, -4, {0, 1, 0}},
      {turned(plane, {0, 0, 90}), {-2, 5, 5}, 2, {-1, 0, 0}},
      // About X takes Y to Z, and then about Y takes Z to X.
      {turned(plane, {90, 90, 0}), {3, 5, 7}, 3, {1, 0, 0}},
      {turned(plane, {90, 90, 90}), {3, 5, 7}, 5, {0, 1, 0}},
      {turned(capsule, {90, 0, 0}), {0, 0, -6}, 1, {0, 0, -1}},
  };
  for (const Case& known : cases) {
    SCOPED_TRACE(&known - cases.data());
    const ShapeSet set(device(), {&known.shape, 1}, cell);
    const PointAnswer answer = askPoints(device(), set, {centre + known.offset})[0];
    EXPECT_NEAR(answer.nearest.distance, known.distance, 1e-5);
    EXPECT_TRUE(isNear(answer.normal, known.normal));
  }
}

TEST_P(Primitives, HaveAUnitNormalAtTheirCentres) {
  for (const Shape& shape : {box, sphere, cylinder, capsule, plane}) {
    const ShapeSet set(device(), {&shape, 1}, cell);
    EXPECT_NEAR(length(askPoints(device(), set, {centre})[0].normal), 1, 1e-5);
  }
}

TEST_P(Primitives, AreEnteredAndLeftAtKnownDistances) {
  struct Case {
    Shape shape;
    QueryRay ray;
    float distance;
    vec3 normal;
  };
  const std::vector<Case> cases{
      {box, {{-5, 1, 1}, {1, 0, 0}}, 4, {-1, 0, 0}},
      {box, {{0, 0, 0}, {0, 3, 4}}, 10.0f / 3, {0, 1, 0}},
      {box, {{-5, 2.01, 1}, {1, 0, 0}}, farAway},
      {box, {{5, 0, 0}, {1, 0, 0}}, farAway},
      {sphere, {{1.2, 0, -10}, {0, 0, 1}}, 8.4, {0.6, 0, -0.8}},
      {sphere, {{1.2, 0, 0}, {0, 0, 1}}, 1.6, {0.6, 0, 0.8}},
      {sphere, {{1.9, 1.9, -10}, {0, 0, 1}}, farAway},
      {cylinder, {{1, 9, 1}, {0, -1, 0}}, 6, {0, 1, 0}},
      {cylinder, {{1.9, 9, 1.9}, {0, -1, 0}}, farAway},
      {cylinder, {{0, 0, 0}, {4, 3, 0}}, 2.5, {1, 0, 0}},
      {capsule, {{1.2, 9, 0}, {0, -1, 0}}, 4.4, {0.6, 0.8, 0}},
      {capsule, {{1.2, 4, 0}, {0, -1, 0}}, 8.6, {0.6, -0.8, 0}},
      {capsule, {{-6, 2, 0}, {1, 0, 0}}, 4, {-1, 0, 0}},
      {plane, {{0, 3, 0}, {4, -3, 0}}, 5, {0, 1, 0}},
      {plane, {{0, -3, 0}, {4, 3, 0}}, 5, {0, 1, 0}},
      {plane, {{0, -3, 0}, {1, 0, 0}}, farAway},
      {plane, {{0, -3, 0}, {0, -1, 0}}, farAway},
      {plane, {{0, 3, 0}, {0, 1, 0}}, farAway},
  };
  for (const Case& known : cases) {
    SCOPED_TRACE(&known - cases.data());
    const ShapeSet set(device(), {&known.shape, 1}, cell);
    const ShapeHit hit = askRays(device(), set, {{centre + known.ray.origin, known.ray.direction}})[0];
    EXPECT_NEAR(hit.distance, known.distance, 1e-4);
    if (known.distance == farAway) continue;
    EXPECT_TRUE(isNear(hit.normal, known.normal));
    EXPECT_TRUE(isNear(hit.shadingNormal, known.normal));
  }
}

TEST_P(Primitives, AreHitWhereTheirDistanceIsZeroHoweverTurned) {
  for (const Shape& upright : {box, sphere, cylinder, capsule}) {
    const Shape shape = turned(upright, {20, 50, -70});
    const ShapeSet set(device(), {&shape, 1}, cell);
    std::vector<QueryRay> rays;
    for (const vec3 direction : directions(300)) {
      rays.push_back({centre, direction});
      rays.push_back({centre + 20.0f * direction, -direction});
    }
    const std::vector<ShapeHit> hits = askRays(device(), set, rays);
    std::vector<vec3> points(rays.size());
    for (uint i = 0; i < rays.size(); ++i) points[i] = rays[i].origin + hits[i].distance * rays[i].direction;
    const std::vector<PointAnswer> answers = askPoints(device(), set, points);
    for (uint i = 0; i < rays.size(); ++i) {
      ASSERT_NEAR(answers[i].nearest.distance, 0, 1e-4);
      ASSERT_TRUE(isNear(hits[i].normal, answers[i].normal, 1e-3f));
      ASSERT_EQ(squaredDistanceToBounds(growBounds(set.bounds(0), 1e-4f), points[i]), 0);
    }
  }
}

TEST_P(Primitives, GiveTheNearestOfSeveralWithinTheLimit) {
  const std::vector<Shape> shapes{{.kind = ShapeKind::sphere, .position = {9, 1, 0}, .radius = 1},
                                  {.kind = ShapeKind::sphere, .position = {5, 1, 0}, .radius = 1},
                                  {.kind = ShapeKind::plane, .position = {0, -3, 0}}};
  const ShapeSet set(device(), shapes, 1);
  const std::vector<PointAnswer> answers = askPoints(device(), set, {{8, 1, 0}, {5, 1.5, 0}, {0, -1, 0}});
  for (uint i = 0; i < 3; ++i) EXPECT_EQ(answers[i].nearest.index, i);
  EXPECT_EQ(set.bounds(2).low, vec3(-farAway));

  const QueryRay ray{{0, 1, 0}, {1, 0, 0}};
  const ShapeHit hit = askRays(device(), set, {ray}, 4.1f)[0];
  EXPECT_EQ(hit.index, 1u);
  EXPECT_NEAR(hit.distance, 4, 1e-5);
  EXPECT_EQ(askRays(device(), set, {ray}, 3.9f)[0].distance, farAway);
}

TEST_P(Primitives, AnEmptySetIsFarAway) {
  const ShapeSet set(device(), {}, cell);
  EXPECT_EQ(askPoints(device(), set, {centre})[0].nearest.distance, farAway);
  EXPECT_EQ(askRays(device(), set, {{centre, {1, 0, 0}}})[0].distance, farAway);
}

TEST_P(Primitives, FollowTheirPose) {
  ShapeSet set(device(), {&box, 1}, cell);
  set.setPose(0, vec3(1, 1, 1), mat3(vec3(0, 1, 0), vec3(0, 0, 1), vec3(1, 0, 0)));
  EXPECT_TRUE(isNear(set.bounds(0).low, {-2, 0, -1}));
  EXPECT_TRUE(isNear(set.bounds(0).high, {4, 2, 3}));
  EXPECT_NEAR(askRays(device(), set, {{{10, 1, 1}, {-1, 0, 0}}})[0].distance, 6, 1e-5);
}

}  // namespace
}  // namespace meniscus::test
