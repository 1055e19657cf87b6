// Single rays at boundaries.
#include "boundary_queries.h"
#include "kept_devices.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_KEPT_DEVICES(Boundaries);

/// From one cell before `point`, going up or down at `degrees` from the vertical.
FresnelSplit forkNear(Device& device, Tank& tank, vec3 point, float rise, float degrees) {
  const vec3 direction(sin(glm::radians(degrees)), rise * cos(glm::radians(degrees)), 0);
  const Buffer<FresnelSplit> fork = device.allocate<FresnelSplit>(1);
  device.run(MeetBoundaryArgs{.sceneView = tank.integrator().sceneView(),
                              .forks = fork,
                              .origin = point - direction,
                              .direction = direction},
             1);
  return device.download(fork)[0];
}

TEST_P(Boundaries, OfWaterFollowFresnelAndSnell) {
  Tank tank(device(), waterUpTo(8));
  tank.scene.liquid.index = 1.3334;
  const auto fromAir = [&](float degrees) { return forkNear(device(), tank, vec3(8), -1, degrees); };
  const auto fromWater = [&](float degrees) { return forkNear(device(), tank, vec3(8), 1, degrees); };
  EXPECT_NEAR(fromAir(0).reflectance, 0.02042, 1e-5);
  // At Brewster's angle only one polarisation is reflected: half of ((n² - 1) / (n² + 1))².
  EXPECT_NEAR(fromAir(53.131f).reflectance, 0.03921, 2e-5);
  EXPECT_NEAR(fromAir(80).reflectance, 0.348, 1e-3);

  const FresnelSplit at30 = fromAir(30);
  EXPECT_EQ(at30.refracted.medium, waterMedium);
  EXPECT_NEAR(at30.refracted.direction.x, 0.5 / 1.3334, 1e-5);
  EXPECT_NEAR(length(at30.refracted.direction), 1, 1e-4);
  EXPECT_EQ(at30.reflected.medium, airMedium);
  EXPECT_NEAR(at30.reflected.direction.y, std::sqrt(0.75), 1e-4);

  // The critical angle is 48.59°.
  EXPECT_NEAR(fromWater(0).reflectance, 0.02042, 1e-5);
  EXPECT_LT(fromWater(48.5f).reflectance, 0.8);
  EXPECT_EQ(fromWater(48.5f).refracted.medium, airMedium);
  EXPECT_EQ(fromWater(48.7f).reflectance, 1);
}

TEST_P(Boundaries, LeaveNoAirBetweenGlassAndWater) {
  const Shape block{.position = {8, 4, 8}, .size = {8, 4, 8}};
  const Shape plane{.kind = ShapeKind::plane, .position = {0, 6, 0}};
  for (const Shape& solid : {block, plane}) {
    Tank tank(device(), waterUpTo(12), {clear(solid, {.index = 1.5})});
    const auto fromGlass = [&](float degrees) { return forkNear(device(), tank, {8, 6, 8}, 1, degrees); };
    // With air between them it would be 4 %, and total from 41.8° instead of 62.7°.
    EXPECT_NEAR(fromGlass(0).reflectance, 0.003475, 1e-5);
    EXPECT_EQ(fromGlass(0).refracted.medium, waterMedium);
    EXPECT_LT(fromGlass(62.5f).reflectance, 0.8);
    EXPECT_EQ(fromGlass(62.9f).reflectance, 1);

    const FresnelSplit fromWater = forkNear(device(), tank, {8, 6, 8}, -1, 30);
    EXPECT_EQ(fromWater.refracted.medium, firstSolidMedium);
    EXPECT_NEAR(fromWater.refracted.direction.x, 0.5 * waterIndex / 1.5, 1e-5);
  }
}

TEST_P(Boundaries, WithinOverlappingGlassBendNothing) {
  const Shape lower{.position = {8, 4, 8}, .size = {8, 4, 8}};
  const Shape upper{.position = {8, 6, 8}, .size = {6, 6, 6}};
  Tank tank(device(), waterUpTo(12), {clear(lower), clear(upper)});
  for (const float buriedFace : {3, 6}) {
    const FresnelSplit fork = forkNear(device(), tank, {8, buriedFace, 8}, 1, 30);
    EXPECT_NEAR(fork.reflectance, 0, 1e-6);
    EXPECT_EQ(fork.refracted.medium, firstSolidMedium + 1);
    EXPECT_NEAR(fork.refracted.direction.x, 0.5, 1e-5);
  }
}

TEST_P(Boundaries, ThatTwoSolidsShareAreLeftByBoth) {
  const Shape lower{.position = {8, 4, 8}, .size = {8, 4, 8}};
  const Shape upper{.position = {8, 8, 8}, .size = {8, 4, 8}};
  const Shape flushWithUpper{.position = {8, 6, 8}, .size = {10, 8, 10}};
  Tank stacked(device(), waterUpTo(12), {clear(lower), clear(upper)});
  EXPECT_EQ(forkNear(device(), stacked, {8, 6, 8}, 1, 0).refracted.medium, firstSolidMedium + 1);
  EXPECT_EQ(forkNear(device(), stacked, {8, 6, 8}, -1, 0).refracted.medium, firstSolidMedium);
  Tank inlaid(device(), waterUpTo(12), {clear(flushWithUpper), clear(upper)});
  EXPECT_EQ(forkNear(device(), inlaid, {8, 10, 8}, 1, 0).refracted.medium, waterMedium);
}

TEST_P(Boundaries, OfAThinPaneAreItsTrueOnes) {
  const Shape block{.position = {8, 4, 8}, .size = {8, 4, 8}};
  const Shape pane{.position = {8, 6.4, 8}, .size = {8, 0.2, 8}};
  Tank tank(device(), waterUpTo(12), {clear(block), clear(pane)});
  EXPECT_EQ(forkNear(device(), tank, {8, 6, 8}, 1, 0).refracted.medium, waterMedium);
}

TEST_P(Boundaries, OfACupAndATankLeaveNoAirBeforeTheirWater) {
  const Shape cup{.kind = ShapeKind::cylinder, .position = {8, 6, 8}, .radius = 6, .height = 10, .wall = 2};
  const Shape aquarium{.position = {8, 6, 8}, .size = {12, 10, 12}, .wall = 2};
  for (const Shape& vessel : {cup, aquarium}) {
    // As after reconstruction, the liquid reaches into the wall.
    Tank tank(device(),
              [](vec3 point) { return max(point.y - 9, length(vec2(point.x, point.z) - 8.0f) - 5); },
              {clear(vessel, {.index = 1.5})});
    const FresnelSplit inward = forkNear(device(), tank, {4, 6, 8}, 1, 90);
    EXPECT_EQ(inward.refracted.medium, waterMedium);
    EXPECT_NEAR(inward.reflectance, 0.003475, 1e-5);
    EXPECT_EQ(forkNear(device(), tank, {4, 10, 8}, 1, 90).refracted.medium, airMedium) << "above the water";
  }
}

TEST_P(Boundaries, OfALaterSolidHoldWithinAnEarlierOne) {
  const Shape block{.position = {8, 6, 8}, .size = {8, 8, 8}};
  const Shape bubble{.kind = ShapeKind::sphere, .position = {8, 6, 8}, .radius = 2};
  Tank tank(device(), waterUpTo(12), {clear(block, {.index = 1.5}), clear(bubble, {GlassKind::air})});
  EXPECT_NEAR(forkNear(device(), tank, {8, 4, 8}, 1, 0).reflectance, 0.04, 1e-5);
  EXPECT_EQ(forkNear(device(), tank, {8, 8, 8}, 1, 0).refracted.medium, firstSolidMedium);
}

TEST_P(Boundaries, WithRipplesHaveTheSlopeAskedFor) {
  Tank tank(device(), waterUpTo(8));
  tank.scene.surface = {.ripples = 0.05, .rippleLength = 1};
  const SceneView sceneView = tank.integrator().sceneView();
  const Buffer<FresnelSplit> fork = device().allocate<FresnelSplit>(1);
  double squares = 0;
  for (uint i = 0; i < 400; ++i) {
    const vec2 place = 1.0f + 14.0f * evenPoint({i, 0}, 0);
    device().run(
        MeetBoundaryArgs{
            .sceneView = sceneView, .forks = fork, .origin = {place.x, 9, place.y}, .direction = {0, -1, 0}},
        1);
    const vec3 mirrored = device().download(fork)[0].reflected.direction;
    squares += std::pow(std::tan(std::acos(mirrored.y) / 2), 2) / 400;
  }
  EXPECT_NEAR(std::sqrt(squares), 0.05, 0.004);
}

}  // namespace
}  // namespace meniscus::test
