// Pictures whose radiance is known in advance.
#include <numeric>

#include "base/vectors.h"
#include "support/every_device.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Pictures);

/// The share of light that crosses flat water head-on.
const double transmitted = 0.97958;

/// Dark enough that light which has scattered twice does not count.
const float nearlyBlack = 0.002f;

vec3 meanOf(const std::vector<vec3>& picture) {
  return std::accumulate(picture.begin(), picture.end(), vec3(0)) / float(picture.size());
}

struct Summary {
  float mean;
  float least;
  float most;
};

Summary summarise(const std::vector<vec3>& picture, double scale = 1) {
  const auto [least, most] = std::ranges::minmax(picture, {}, brightness);
  const vec3 values = vec3(brightness(meanOf(picture)), brightness(least), brightness(most)) * float(scale);
  return {values.x, values.y, values.z};
}

void shineSun(Tank& tank, vec3 towardSun) {
  tank.tracer.light.towardSun = towardSun;
  tank.tracer.light.sunIrradiance = vec3(1);
}

/// The irradiance of a nearly black surface, from its picture taken under water.
Summary irradianceUnderWater(const std::vector<vec3>& picture) {
  return summarise(picture, pi * waterIndex * waterIndex / nearlyBlack);
}

/// Waves four cells long each way, and a bubble.
float choppyWater(vec3 point) {
  const float waves = point.y - 8 - 0.4f * sin(pi / 2 * point.x) * sin(pi / 2 * point.z);
  return max(waves, 1.5f - length(point - vec3(8, 4, 6)));
}

Tank stillLife(Device& device, float albedo) {
  const Shape ball{.kind = ShapeKind::sphere, .position = {5, 8, 8}, .radius = 2.5};
  const Shape rod{
      .kind = ShapeKind::cylinder, .position = {6, 6, 9}, .rotation = {20, 0, 30}, .radius = 1, .height = 12};
  const Shape block{.position = {12, 5, 8}, .rotation = {0, 30, 0}, .size = {3, 10, 3}};
  const Shape beach{.kind = ShapeKind::plane, .position = {8, 1, 8}, .rotation = {0, 0, 15}};
  return {device, choppyWater, {ball, rod, block, beach}, {glass, glass, matte(albedo), matte(albedo)}};
}

std::vector<vec3> stillLifeInDaylight(Device& device) {
  Tank tank = stillLife(device, 0.6f);
  tank.tracer.light = daylightOf({});
  tank.tracer.scenery_.setting = settingAround(vec3(16));
  tank.tracer.scenery_.absorption = 0.04 * toVector(Liquid().absorption);
  return tank.look({2, 20, 36}, {8, 5, 8}, 35, 64);
}

TEST_P(Pictures, OfAnEmptyFieldShowTheSkyAndASunlitFloor) {
  Tank tank(device(), waterUpTo(-5));
  tank.paintFloor(0.5f);
  tank.lightEvenly();
  shineSun(tank, {0.8f, 0.6f, 0});
  const std::vector<vec3> picture = tank.look({8, 3, 30}, {8, 3, 0}, 60, 16);
  for (std::size_t pixel = 0; pixel < picture.size(); ++pixel)
    ASSERT_NEAR(brightness(picture[pixel]), pixel < picture.size() / 2 ? 1 : 0.5 * (1 + 0.6 / pi), 1e-4)
        << pixel;
}

TEST_P(Pictures, FadeWithDepthAsBeerAndLambertSay) {
  Tank tank(device(), waterUpTo(12));
  tank.lightEvenly();
  tank.tracer.scenery_.absorption = 0.5 * toVector(Liquid().absorption);
  for (const double metres : {1.0, 5.0}) {
    const vec3 seen = meanOf(tank.look({8, 12 - 2 * metres, 8}, {8, 16, 8}, 1, 4));
    // Pope and Fry's coefficients at 620, 550 and 460 nm.
    EXPECT_NEAR(seen.x, transmitted * std::exp(-0.2755 * metres), 1e-3);
    EXPECT_NEAR(seen.y, transmitted * std::exp(-0.0565 * metres), 1e-3);
    EXPECT_NEAR(seen.z, transmitted * std::exp(-0.00979 * metres), 1e-3);
  }
}

TEST_P(Pictures, InAWhiteFurnaceAreWhiteFromAirWaterAndGlass) {
  Tank tank = stillLife(device(), 1);
  tank.paintFloor(1);
  tank.lightEvenly();
  tank.samples = 16;
  for (const Vec3 from : {Vec3{3, 16, 24}, Vec3{8, 5, 15}, Vec3{5, 9, 8}}) {
    const Summary seen = summarise(tank.look(from, {8, 5, 8}, 55, 32));
    EXPECT_NEAR(seen.mean, 1, 0.01) << "from a height of " << from.y;
    EXPECT_GT(seen.least, 0.85) << "from a height of " << from.y;
    EXPECT_LT(seen.most, 1.15) << "from a height of " << from.y;
  }
}

TEST_P(Pictures, ShowThatFlatWaterPasses98PercentOfTheSun) {
  Tank tank(device(), waterUpTo(6));
  tank.paintFloor(nearlyBlack);
  shineSun(tank, {0, 1, 0});
  const Summary fromBelow = irradianceUnderWater(tank.look({8, 4, 8}, {8, 0, 8}, 60, 24));
  EXPECT_NEAR(fromBelow.least, transmitted, 0.005);
  EXPECT_NEAR(fromBelow.most, transmitted, 0.005);
  // Aslant, to keep the sun's own reflection out of view.
  const Summary fromAbove = irradianceUnderWater(tank.look({4, 16, 8}, {8, 6, 8}, 10, 8));
  EXPECT_NEAR(fromAbove.mean, transmitted * transmitted, 0.005);
}

TEST_P(Pictures, ShowThatALowSunLosesMoreAtTheSurface) {
  // Shallow, so that the light that comes in through the walls stays out of view.
  Tank tank(device(), waterUpTo(1.5f));
  tank.paintFloor(nearlyBlack);
  // At Brewster's angle, whose cosine is 0.6, water passes 96.08 %.
  shineSun(tank, {0.48f, 0.6f, 0.64f});
  const Summary aslant = irradianceUnderWater(tank.look({8, 1.4, 8}, {8, 0, 8}, 90, 32));
  EXPECT_NEAR(aslant.mean, 0.6 * 0.9608, 0.006);
  EXPECT_LT(aslant.most - aslant.least, 0.08 * aslant.mean);
}

TEST_P(Pictures, LightASlopeUnderWaterByItsCosine) {
  const Shape slope{.kind = ShapeKind::plane, .position = {8, 7, 8}, .rotation = {20, 0, 30}};
  Tank tank(device(), waterUpTo(14), {slope}, {matte(nearlyBlack)});
  shineSun(tank, {0, 1, 0});
  const Summary lit = irradianceUnderWater(tank.look({8, 12, 8}, {8, 7, 8}, 50, 32));
  const double expected = transmitted * std::cos(glm::radians(20.0)) * std::cos(glm::radians(30.0));
  EXPECT_NEAR(lit.mean / expected, 1, 0.02);
  EXPECT_LT(lit.most - lit.least, 0.1 * lit.mean);
}

TEST_P(Pictures, ShowCausticsThatMoveLightAndMakeNone) {
  // The crests focus at about the depth of the floor.
  Tank tank(device(), [](vec3 point) {
    return point.y - 12 - 0.13f * (cos(pi / 2 * point.x) + cos(pi / 2 * point.z));
  });
  tank.paintFloor(nearlyBlack);
  shineSun(tank, {0, 1, 0});
  // Exactly two waves each way.
  const std::vector<vec3> picture = tank.look({8, 10, 8}, {8, 0, 8}, glm::degrees(2 * std::atan(0.4)), 48);
  const Summary lit = irradianceUnderWater(picture);
  EXPECT_NEAR(lit.mean, transmitted, 0.01);
  EXPECT_LT(lit.least, 0.5);
  EXPECT_GT(brightness(picture[24 * 48 + 24]), 4 * brightness(meanOf(picture))) << "under a crest";
}

TEST_P(Pictures, HaveTheSkysLightWithoutGrainAndKeepShadowsSharp) {
  Tank tank(device(), waterUpTo(-5));
  tank.paintFloor(0.5f);
  tank.tracer.light = daylightOf({{.kind = LightKind::sky}});
  const Summary open = summarise(tank.look({8, 10, 8}, {8, 0, 8}, 60, 48));
  EXPECT_LT(open.most - open.least, 0.05 * open.mean);
  float skylight = 0;
  for (uint i = 0; i < 10000; ++i) {
    const vec3 direction = cosineDirection({0, 1, 0}, evenPoint({i, 0}, 0));
    skylight += brightness(skyRadiance(tank.tracer.light, direction, false)) / 10000;
  }
  EXPECT_NEAR(open.mean / (0.5 * skylight), 1, 0.01);

  // The edge of this roof's shadow runs between the two middle columns.
  Tank roofed(device(), waterUpTo(-5), {{.position = {0, 40, 8}, .size = {16, 1, 16}}}, {matte(0)});
  roofed.paintFloor(0.5f);
  roofed.lightEvenly();
  shineSun(roofed, {0, 1, 0});
  const std::vector<vec3> picture = roofed.look({8, 10, 8}, {8, 0, 8}, 60, 48);
  EXPECT_NEAR(brightness(picture[24 * 48 + 24] - picture[24 * 48 + 23]), 0.5 / pi, 0.005);
}

TEST(Picture, RepeatsBitForBitOnAnyNumberOfThreads) {
  const std::vector<vec3> onOne = stillLifeInDaylight(*openCpuDevice(1, Twins::on));
  ASSERT_GT(summarise(onOne).least, 0);
  for (const int threads : {2, 4})
    EXPECT_TRUE(stillLifeInDaylight(*openCpuDevice(threads, Twins::on)) == onOne) << threads << " threads";
}

TEST(Picture, IsTheSameOnCpuAndVulkanWithinNoise) {
  SKIP_WITHOUT_VULKAN();
  const std::vector<vec3> onCpu = stillLifeInDaylight(*openCpuDevice(0, Twins::on));
  std::vector<vec3> difference = stillLifeInDaylight(*openVulkanDevice(SoftwareDrivers::allowed));
  const float mean = summarise(onCpu).mean;
  EXPECT_NEAR(summarise(difference).mean / mean, 1, 0.002);
  for (std::size_t pixel = 0; pixel < onCpu.size(); ++pixel)
    difference[pixel] = abs(difference[pixel] - onCpu[pixel]);
  EXPECT_LT(summarise(difference).mean, 0.01 * mean);
}

TEST(DefaultCamera, FillsThePictureWithItsSubjectAtAnyScale) {
  for (const vec3 sides : {vec3(80, 40, 30), vec3(0.2f, 0.9f, 0.2f), vec3(100, 50, 900)}) {
    const Lens lens = aimLens({}, {640, 360}, {vec3(0), sides}, 1);
    const mat3 filmFromWorld = glm::inverse(mat3(lens.right, lens.down, lens.topLeft));
    vec2 reach(0);
    for (int corner = 0; corner < 8; ++corner) {
      const vec3 onFilm = filmFromWorld * (sides * vec3(cornerOfCube(corner)) - lens.position);
      reach = max(reach, abs(vec2(onFilm) / onFilm.z / vec2(320, 180) - 1.0f));
    }
    EXPECT_NEAR(max(reach.x, reach.y), 0.95, 0.05);
  }
}

}  // namespace
}  // namespace meniscus::test
