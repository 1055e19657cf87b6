// Photons, where the light that they should leave is known in advance.
#include "kept_devices.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_KEPT_DEVICES(Photons);

/// Dark enough that light which has scattered twice does not count.
const float nearlyBlack = 0.002f;

Tank sunlit(Device& device, const FieldFunction& liquid, Vec3 towardSun = {0, 1, 0},
            const std::vector<Solid>& solids = {}) {
  Tank tank(device, liquid, solids);
  tank.scene.floor.color = grey(nearlyBlack);
  tank.scene.lights = {sunFrom(towardSun)};
  return tank;
}

/// The irradiance of a nearly black surface, from its picture taken under water.
Summary irradianceUnderWater(const std::vector<vec3>& picture) {
  return summarise(picture, pi * waterIndex * waterIndex / nearlyBlack);
}

/// The crests focus at about the depth of the floor.
float ripples(vec3 point) { return point.y - 12 - 0.13f * (cos(pi / 2 * point.x) + cos(pi / 2 * point.z)); }

/// Exactly two waves each way, from under water.
Lens overTwoWaves(int side) {
  return Tank::lensAt({8, 10, 8}, {8, 0, 8}, glm::degrees(2 * std::atan(0.4)), side);
}

std::vector<vec3> causticsAlone(Tank& tank, const Lens& lens) {
  return tank.render({.lens = lens, .showsCausticsAlone = true}, 1);
}

TEST_P(Photons, ThroughFlatWaterBring98PercentOfTheSun) {
  Tank tank = sunlit(device(), waterUpTo(6));
  const Summary fromBelow = irradianceUnderWater(tank.look({8, 4, 8}, {8, 0, 8}, 60, 24));
  EXPECT_NEAR(fromBelow.least, transmission, 0.005);
  EXPECT_NEAR(fromBelow.most, transmission, 0.005);
  // Aslant, to keep the sun's own reflection out of view.
  const Summary fromAbove = irradianceUnderWater(tank.look({4, 16, 8}, {8, 6, 8}, 10, 8));
  EXPECT_NEAR(fromAbove.mean, transmission * transmission, 0.005);
}

TEST_P(Photons, OfALowSunLoseMoreAtTheSurface) {
  // Shallow, so that the light that comes in through the walls stays out of view. At Brewster's angle, whose
  // cosine is 0.6, water passes 96.08 %.
  Tank tank = sunlit(device(), waterUpTo(1.5f), {0.48, 0.6, 0.64});
  const Summary aslant = irradianceUnderWater(tank.look({8, 1.4, 8}, {8, 0, 8}, 90, 32));
  EXPECT_NEAR(aslant.mean, 0.6 * 0.9608, 0.006);
  EXPECT_LT(aslant.most - aslant.least, 0.05 * aslant.mean);
}

TEST_P(Photons, LightASlopeByItsCosineWhetherPlaneOrMesh) {
  const auto sheet =
      std::make_shared<Mesh>(Mesh{{{-5, 0, -5}, {-5, 0, 5}, {5, 0, 5}, {5, 0, -5}}, {{0, 1, 2}, {0, 2, 3}}});
  for (const ShapeKind kind : {ShapeKind::plane, ShapeKind::mesh}) {
    const Shape slope{.kind = kind, .position = {8, 7, 8}, .rotation = {20, 0, 30}, .mesh = sheet};
    Tank tank = sunlit(device(), waterUpTo(14), {0, 1, 0}, {matte(slope, nearlyBlack)});
    const Summary lit = irradianceUnderWater(tank.look({8, 12, 8}, {8, 7, 8}, 40, 32));
    const double expected = transmission * std::cos(glm::radians(20.0)) * std::cos(glm::radians(30.0));
    EXPECT_NEAR(lit.mean / expected, 1, 0.01);
    EXPECT_LT(lit.most - lit.least, 0.05 * lit.mean);
    EXPECT_LT(irradianceUnderWater(tank.look({8, 5, 8}, {8, 7, 8}, 40, 8)).most, 0.01) << "from behind";
  }
}

TEST_P(Photons, OfLampsThroughFlatWaterSpreadAsFromTheLampsImage) {
  // Near its axis, a lamp 20 above water 4 deep is as bright as one 20 + 4 / n away in air.
  const double expected = transmission / std::pow(20 + 4 / waterIndex, 2);
  for (const LightKind kind : {LightKind::point, LightKind::spot, LightKind::area}) {
    Tank tank = sunlit(device(), waterUpTo(4));
    tank.scene.lights = {{.kind = kind, .position = {8, 24, 8}}};
    EXPECT_NEAR(irradianceUnderWater(tank.look({8, 3, 8}, {8, 0, 8}, 30, 8)).mean / expected, 1, 0.01)
        << int(kind);
  }
}

TEST_P(Photons, ThroughRipplesMoveLightAndMakeNone) {
  Tank tank = sunlit(device(), ripples);
  tank.integrator().traceCaustics(overTwoWaves(48), 8);
  const std::vector<vec3> picture = causticsAlone(tank, overTwoWaves(192));
  const Summary lit = irradianceUnderWater(picture);
  EXPECT_NEAR(lit.mean, transmission, 0.01);
  EXPECT_LT(lit.least, 0.5);
  EXPECT_GT(brightness(picture[96 * 192 + 96]), 4 * brightness(meanColor(picture))) << "under a crest";
}

TEST_P(Photons, ShowFromAboveAndBelowForEachLightAtAnyRoughness) {
  for (const Light& light : {sunFrom({0, 1, 0}), Light{.kind = LightKind::point, .position = {8, 60, 8}}}) {
    for (const Lens& lens : {overTwoWaves(24), Tank::lensAt({8, 40, 8.5}, {8, 0, 8}, 12, 24)}) {
      Tank tank = sunlit(device(), ripples);
      tank.scene.lights = {light};
      std::optional<Summary> rougher;
      for (const double roughness : {1.0, 0.5, 0.05, 0.0}) {
        tank.scene.floor.paint.roughness = roughness;
        tank.integrator().traceCaustics(lens, 1);
        const Summary lit = summarise(causticsAlone(tank, lens));
        EXPECT_GT(lit.most, 3 * lit.least);
        EXPECT_NEAR(lit.mean / rougher.value_or(lit).mean, 1, 0.02) << roughness;
        rougher = lit;
      }
    }
  }
}

TEST_P(Photons, AccountForAllTheirPower) {
  Tank tank = stillLife(device(), 0.7);
  tank.scene.liquid.absorption = {0.1, 0.03, 0.01};
  tank.scene.lights = {{.kind = LightKind::spot, .intensity = 5, .position = {8, 40, 8}, .angle = 20}};
  tank.integrator().traceCaustics(overTwoWaves(64), 8);
  const auto [emitted, direct, landed, absorbed, escaped] = tank.lastIntegrator().photonAccounts();
  // The cone fades between its half angles of 8° and 10°, evenly in the cosine.
  EXPECT_NEAR(emitted / (5 * pi * (2 - std::cos(glm::radians(8.0)) - std::cos(glm::radians(10.0)))), 1,
              0.005);
  EXPECT_NEAR((direct + landed + absorbed + escaped) / emitted, 1, 0.002);
  for (const double part : {direct, landed, absorbed, escaped}) EXPECT_GT(part, 0.01 * emitted);
}

TEST_P(Photons, LeaveOnTheFloorWhatTheyBookAsLanded) {
  // A ball gathers light into a spot, and spreads it thinly around.
  const Shape ball{.kind = ShapeKind::sphere, .position = {8, 3, 8}, .radius = 1.5};
  Tank tank = sunlit(device(), waterUpTo(-5), {0, 1, 0}, {clear(ball, {.index = 1.5})});
  const Lens underBall = Tank::lensAt({8, 1, 8}, {8, 0, 8}, glm::degrees(2 * std::atan(8.0)), 160);
  tank.integrator().traceCaustics(Tank::lensAt({8, 10, 8}, {8, 0, 8}, 60, 64), 8);
  const double onFloor = summarise(causticsAlone(tank, underBall), pi / nearlyBlack * 16 * 16).mean;
  const PhotonAccounts accounts = tank.lastIntegrator().photonAccounts();
  EXPECT_NEAR(onFloor / accounts.landed, 1, 0.03);
  EXPECT_NEAR((accounts.emitted - accounts.direct) / (pi * 1.5 * 1.5), 1, 0.01);
}

TEST_P(Photons, OfAColdStartHaveNoColourNoise) {
  Tank tank = sunlit(device(), waterUpTo(6), {0.3, 0.9, 0.3});
  tank.scene.liquid.index.reset();
  tank.integrator().accumulateCaustics(4096);
  for (const vec3 pixel : causticsAlone(tank, Tank::lensAt({8, 4, 8}, {8, 0, 8}, 60, 16)))
    ASSERT_LT(length(pixel / brightness(pixel) - 1.0f), 0.01);
}

TEST_P(Photons, InRealTimeKeepFourFramesOfMovingWaterAndMoreWhenPaused) {
  Tank tank = sunlit(device(), waterUpTo(6));
  Integrator& integrator = tank.integrator();
  const auto lightAfter = [&](int frames, bool isMoving) {
    for (int frame = 0; frame < frames; ++frame) {
      integrator.update({tank.input().liquid, isMoving});
      integrator.accumulateCaustics(1024);
    }
    return irradianceUnderWater(causticsAlone(tank, Tank::lensAt({8, 4, 8}, {8, 0, 8}, 30, 4))).mean /
           transmission;
  };
  // A hole in the water takes away the caustic's light at once, and leaves its history.
  const auto holed = [](vec3 point) { return max(point.y - 6, 5 - length(vec2(point.x, point.z) - 8.0f)); };
  const double inAir = waterIndex * waterIndex;
  EXPECT_NEAR(lightAfter(1, true), 1, 0.01);
  EXPECT_NEAR(lightAfter(8, true), 1, 0.01);
  tank.pour(holed);
  EXPECT_NEAR(lightAfter(2, true) / inAir, 0.75 * 0.75, 0.02);

  tank.pour(waterUpTo(6));
  integrator.forgetCaustics();
  EXPECT_NEAR(lightAfter(1, true), 1, 0.01);
  lightAfter(19, false);
  tank.pour(holed);
  EXPECT_NEAR(lightAfter(1, false) / inAir, 20.0 / 21, 0.02);
}

TEST_P(Photons, ThroughStillGlassKeepALongerHistoryThanThroughWater) {
  const Shape pane{.position = {8, 3, 8}, .size = {8, 1, 8}};
  // A dark ring of liquid around the pane, which then closes over it.
  const auto cover = [](float hole) {
    return [hole](vec3 point) {
      return max(abs(point.y - 6) - 1, hole - length(vec2(point.x, point.z) - 8.0f));
    };
  };
  Tank tank = sunlit(device(), cover(6), {0, 1, 0}, {clear(pane, {.index = 1})});
  tank.scene.liquid = {.absorption = grey(100), .index = 1};
  Integrator& integrator = tank.integrator();
  for (int frame = 0; frame < 20; ++frame) {
    if (frame == 19) tank.pour(cover(-1));
    integrator.update(tank.input());
    integrator.accumulateCaustics(1024);
  }
  const auto picture = causticsAlone(tank, Tank::lensAt({8, 2, 8}, {8, 0, 8}, 30, 4));
  EXPECT_NEAR(summarise(picture, pi / nearlyBlack).mean, 19.0 / 20, 0.02);
}

}  // namespace
}  // namespace meniscus::test
