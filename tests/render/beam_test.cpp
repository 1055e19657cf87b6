// Lasers: where they go, and how bright they look.
#include <numbers>

#include "kept_devices.h"
#include "render/lights/lasers.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_KEPT_DEVICES(LaserBeams);

Light laser(Vec3 from, Vec3 direction, std::optional<double> wavelength) {
  return {.kind = LightKind::laser,
          .direction = direction,
          .position = from,
          .radius = 0.2,
          .wavelength = wavelength};
}

/// Of the scene's first light, brightest first.
std::vector<Leg> legsIn(Device& device, Tank& tank) {
  const Wavelengths wavelengths(device, tank.scene);
  const Lights lights(device, tank.scene, wavelengths, boundsOf(tank.scene.domain));
  Lasers lasers(device, lights.sources());
  const Buffer<LedgerPage> ledger = device.allocate<LedgerPage>(ledgerPages);
  const Beams beams = lasers.trace(tank.integrator().sceneView(), ledger);
  return device.download(beams.legs, device.download(beams.legCounts, 1)[0]);
}

/// The deviation of a 60° prism.
double snellsDeviation(double incidence, double index) {
  const double inside = std::numbers::pi / 3 - std::asin(std::sin(incidence) / index);
  return incidence + std::asin(index * std::sin(inside)) - std::numbers::pi / 3;
}

const Shape prism{.kind = ShapeKind::prism, .position = {8, 8, 8}, .radius = 3, .height = 16};

/// Into the middle of the prism's face toward -x, at 60°.
Light intoPrism(std::optional<double> wavelength) {
  return laser({6.5 - 4 * 0.5, 8, 8 - 4 * std::sqrt(0.75)}, {0.5, 0, std::sqrt(0.75)}, wavelength);
}

TEST_P(LaserBeams, BendInAPrismBySnellsAngles) {
  struct Case {
    GlassKind glass;
    double wavelength;
    double index;
  };
  for (const Case& known : {Case{GlassKind::flint, 450, 1.819164}, Case{GlassKind::flint, 650, 1.776633},
                            Case{GlassKind::crown, 450, 1.525320}, Case{GlassKind::crown, 650, 1.514520}}) {
    Tank tank(device(), waterUpTo(-5), {clear(prism, {known.glass})});
    tank.scene.lights = {intoPrism(known.wavelength)};
    const std::vector<Leg> legs = legsIn(device(), tank);
    ASSERT_GT(legs.size(), 3);
    EXPECT_NEAR(std::acos(dot(legs[0].direction, legs[2].direction)),
                snellsDeviation(std::numbers::pi / 3, known.index), 1e-4)
        << known.wavelength;
  }
}

TEST_P(LaserBeams, SplitAtWaterByFresnelsShares) {
  Tank tank(device(), waterUpTo(8));
  tank.scene.lights = {laser({2, 14, 8}, {0.8, -0.6, 0}, 532)};
  const std::vector<Leg> legs = legsIn(device(), tank);
  const auto rising = std::ranges::find_if(legs, [](const Leg& leg) { return leg.direction.y > 0; });
  ASSERT_NE(rising, legs.end());
  EXPECT_NEAR(legs[0].span, 10, 1e-3);
  EXPECT_NEAR(legs[1].direction.x, 0.8 / waterIndex, 1e-4);
  // This is Brewster's angle.
  EXPECT_NEAR(rising->glow.y / legs[0].glow.y, 0.0392, 2e-4);
  EXPECT_NEAR(legs[1].glow.y / legs[0].glow.y * waterIndex * waterIndex, 0.9608, 2e-4);
}

TEST_P(LaserBeams, ShowTheLightThatTheyScatterFromAnyAngle) {
  Tank tank(device(), waterUpTo(-5));
  tank.scene.lights = {laser({-500, 8, 8}, {1, 0, 0}, std::nullopt)};
  for (const double sine : {1.0, 0.6}) {
    // The picture spans 2 m across the beam, and a unit of beam sends haze / 4π of its power each way.
    const auto picture = tank.look({8 + 100 * std::sqrt(1 - sine * sine), 8, 8 + 100 * sine}, {8, 8, 8},
                                   glm::degrees(2 * std::atan(0.01)), 32);
    const vec3 seen = meanColor(picture) * float(2 * sine * 4 * pi / 0.05);
    EXPECT_LT(length(seen - 1.0f), 0.01) << seen.x << " at a sine of " << sine;
  }
}

TEST_P(LaserBeams, LeaveASpotWithAllTheirPower) {
  Tank tank(device(), waterUpTo(-5));
  tank.scene.floor.color = grey(0.5);
  tank.scene.lights = {laser({2, 8, 8}, {0.6, -0.8, 0}, std::nullopt)};
  tank.scene.lights[0].haze = 0;
  const auto picture = tank.look({8, 10, 8}, {8, 0, 8}, glm::degrees(2 * std::atan(0.1)), 32);
  EXPECT_NEAR(summarise(picture, pi / 0.5 * 2 * 2).mean, 1, 0.02);
}

TEST_P(LaserBeams, OfWhiteLightPaintARainbowBehindAPrism) {
  // The wall faces the green ray, which leaves the prism about 66° from where it came in.
  const double heading = std::numbers::pi / 3 - snellsDeviation(std::numbers::pi / 3, 1.792);
  const Vec3 ahead{8 + 30 * std::cos(heading), 8, 9.3 + 30 * std::sin(heading)};
  const Shape wall{.position = ahead, .rotation = {0, -glm::degrees(heading), 0}, .size = {0.1, 16, 30}};
  Tank tank(device(), waterUpTo(-5), {clear(prism, {GlassKind::flint}), matte(wall, 0.5)});
  tank.scene.lights = {intoPrism(std::nullopt)};
  tank.scene.lights[0].haze = 0;
  const auto picture =
      tank.look({ahead.x - 12 * std::cos(heading), 8, ahead.z - 12 * std::sin(heading)}, ahead, 50, 48);
  const auto columnOf = [&](int channel) {
    return (std::ranges::max_element(picture, {}, [&](vec3 color) { return color[channel]; }) -
            picture.begin()) %
           48;
  };
  EXPECT_GT(columnOf(0), columnOf(1) + 1) << "red bends least";
  EXPECT_GT(columnOf(1), columnOf(2) + 1);
  const vec3 total = meanColor(picture);
  EXPECT_LT(length(total / brightness(total) - 1.0f), 0.15) << "the colours add up to white again";
}

TEST_P(LaserBeams, LeaveAWholeSpotInRealTime) {
  Tank tank(device(), waterUpTo(-5));
  tank.scene.floor.color = grey(0.5);
  tank.scene.lights = {laser({8, 8, 8}, {0, -1, 0}, std::nullopt)};
  tank.integrator().accumulateCaustics(65536);
  const auto middle =
      tank.render({.lens = Tank::lensAt({8, 10, 8}, {8, 0, 8}, 0.3, 8), .showsCausticsAlone = true}, 1);
  // A parabolic beam is twice as bright on its axis as on average.
  EXPECT_NEAR(summarise(middle, pi / 0.5 * pi * 0.2 * 0.2).least, 2, 0.15);
}

TEST_P(LaserBeams, ReversedAreCameraRaysThatSeeAWhiteSlitAsASpectrum) {
  // From where the laser would stand, toward a slit where its green would land.
  const double heading = std::numbers::pi / 3 - snellsDeviation(std::numbers::pi / 3, 1.792);
  const Shape slit{.position = {8 + 60 * std::cos(heading), 8, 9.3 + 60 * std::sin(heading)},
                   .size = {0.1, 60, 1}};
  Tank tank(
      device(), waterUpTo(-5),
      {clear(prism, {GlassKind::flint}), {.shape = slit, .material = Material::emissive, .color = grey(1)}});
  tank.samples = 64;
  const auto picture = tank.look(intoPrism(std::nullopt).position, {6.5, 8, 8}, 14, 32);
  const auto meanColumn = [&](int channel) {
    vec2 sums(0);
    for (std::size_t pixel = 0; pixel < picture.size(); ++pixel)
      sums += max(picture[pixel][channel], 0.0f) * vec2(pixel % 32, 1);
    return sums.x / sums.y;
  };
  EXPECT_GT(abs(meanColumn(0) - meanColumn(2)), 4) << "pixels between red and blue";
  EXPECT_GT((meanColumn(0) - meanColumn(1)) * (meanColumn(1) - meanColumn(2)), 0)
      << "green lies between them";
}

}  // namespace
}  // namespace meniscus::test
