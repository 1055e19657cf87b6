// Single rays at boundaries.
#include "boundary_queries.h"
#include "support/every_device.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Boundaries);

/// From one cell before `point`, going up or down at `degrees` from the vertical.
Fork forkNear(Device& device, const Tank& tank, vec3 point, float rise, float degrees) {
  const vec3 direction(sin(glm::radians(degrees)), rise * cos(glm::radians(degrees)), 0);
  const Buffer<Fork> fork = device.allocate<Fork>(1);
  device.run(MeetBoundaryArgs{tank.tracer.scenery_, fork, point - direction, direction}, 1);
  return device.download(fork)[0];
}

TEST_P(Boundaries, OfWaterFollowFresnelAndSnell) {
  const Tank tank(device(), waterUpTo(8));
  const auto fromAir = [&](float degrees) { return forkNear(device(), tank, vec3(8), -1, degrees); };
  const auto fromWater = [&](float degrees) { return forkNear(device(), tank, vec3(8), 1, degrees); };
  EXPECT_NEAR(fromAir(0).reflectance, 0.02042, 1e-5);
  // At Brewster's angle only one polarisation is reflected: half of ((n² - 1) / (n² + 1))².
  EXPECT_NEAR(fromAir(53.131f).reflectance, 0.03921, 2e-5);
  EXPECT_NEAR(fromAir(80).reflectance, 0.348, 1e-3);

  const Fork at30 = fromAir(30);
  EXPECT_EQ(at30.refracted.medium, waterMedium);
  EXPECT_NEAR(at30.refracted.direction.x, 0.5 / waterIndex, 1e-5);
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
    const Tank tank(device(), waterUpTo(12), {solid}, {glass});
    const auto fromGlass = [&](float degrees) { return forkNear(device(), tank, {8, 6, 8}, 1, degrees); };
    // With air between them it would be 4.2 %, and total from 41.2° instead of 61.53°.
    EXPECT_NEAR(fromGlass(0).reflectance, 0.00414, 1e-5);
    EXPECT_EQ(fromGlass(0).refracted.medium, waterMedium);
    EXPECT_LT(fromGlass(61.4f).reflectance, 0.8);
    EXPECT_EQ(fromGlass(61.7f).reflectance, 1);

    const Fork fromWater = forkNear(device(), tank, {8, 6, 8}, -1, 30);
    EXPECT_EQ(fromWater.refracted.medium, glassMedium);
    EXPECT_NEAR(fromWater.refracted.direction.x, 0.5 * waterIndex / glassIndex, 1e-5);
  }
}

TEST_P(Boundaries, WithinOverlappingGlassBendNothing) {
  const Shape lower{.position = {8, 4, 8}, .size = {8, 4, 8}};
  const Shape upper{.position = {8, 6, 8}, .size = {6, 6, 6}};
  const Tank tank(device(), waterUpTo(12), {lower, upper}, {glass, glass});
  for (const float buriedFace : {3, 6}) {
    const Fork fork = forkNear(device(), tank, {8, buriedFace, 8}, 1, 30);
    EXPECT_NEAR(fork.reflectance, 0, 1e-6);
    EXPECT_EQ(fork.refracted.medium, glassMedium);
    EXPECT_NEAR(fork.refracted.direction.x, 0.5, 1e-5);
  }
}

}  // namespace
}  // namespace meniscus::test
