// Pictures whose radiance is known in advance.
#include "kept_devices.h"
#include "tank.h"

namespace meniscus::test {
namespace {

ON_KEPT_DEVICES(Pictures);

std::vector<vec3> stillLifeInDaylight(Device& device) {
  Tank tank = stillLife(device, 0.6);
  tank.scene.lights = {};
  tank.scene.floor = {};
  tank.scene.liquid = {.absorption = {0.011, 0.0023, 0.0004}};
  return tank.look({2, 20, 36}, {8, 5, 8}, 35, 64);
}

/// An ice cube, a bubble and a rod in a filled glass.
Tank drink(Device& device, std::optional<double> index) {
  const Shape cup{.kind = ShapeKind::cylinder, .position = {8, 7, 8}, .radius = 6, .height = 12, .wall = 1};
  const Shape cube{.position = {7, 10, 8}, .rotation = {20, 30, 10}, .size = {3, 3, 3}};
  const Shape bubble{.kind = ShapeKind::sphere, .position = {6, 5, 9}, .radius = 1};
  const Shape rod{.kind = ShapeKind::cylinder,
                  .position = {10.5, 9, 8},
                  .rotation = {0, 0, -8},
                  .radius = 0.5,
                  .height = 13};
  const auto filling = [](vec3 p) { return max(abs(p.y - 6) - 4.5f, length(vec2(p.x, p.z) - 8.0f) - 5.5f); };
  Tank tank(device, filling,
            {clear(cup, {.index = index}), clear(cube, {GlassKind::ice, index}),
             clear(bubble, {GlassKind::air, index}), clear(rod, {GlassKind::flint, index})});
  tank.scene.liquid.index = index;
  return tank;
}

void expectWhite(const std::vector<vec3>& picture, float spread) {
  EXPECT_LT(length(meanColor(picture) - 1.0f), 0.01);
  EXPECT_GT(summarise(picture).least, 1 - spread);
  EXPECT_LT(summarise(picture).most, 1 + spread);
}

TEST_P(Pictures, OfAnEmptyFieldShowTheSkyAndASunlitFloor) {
  Tank tank(device(), waterUpTo(-5));
  tank.scene.floor.color = grey(0.5);
  tank.scene.lights = {evenLight, sunFrom({0.8, 0.6, 0})};
  const std::vector<vec3> picture = tank.look({8, 3, 30}, {8, 3, 0}, 60, 16);
  for (std::size_t pixel = 0; pixel < picture.size(); ++pixel)
    ASSERT_NEAR(brightness(picture[pixel]), pixel < picture.size() / 2 ? 1 : 0.5 * (1 + 0.6 / pi), 1e-4)
        << pixel;
}

TEST_P(Pictures, FadeWithDepthInLiquidAndGlassAsBeerAndLambertSay) {
  const Shape pane{.position = {8, 14, 8}, .size = {16, 2, 16}};
  Tank tank(device(), waterUpTo(12), {clear(pane, {.index = 1, .absorption = grey(0.25)})});
  tank.scene.lights = {evenLight};
  tank.scene.liquid.absorption = grey(0.3);
  tank.scene.liquid.absorption.blue = 0;
  for (const double depth : {1.0, 5.0}) {
    const vec3 seen =
        meanColor(tank.look({8, 12 - depth, 8}, {8, 16, 8}, 1, 4)) / float(transmission * std::exp(-0.5));
    EXPECT_NEAR(seen.x, std::exp(-0.3 * depth), 0.03);
    EXPECT_NEAR(seen.z, 1, 0.05);
  }
}

TEST_P(Pictures, InAWhiteFurnaceAreWhiteFromAirWaterAndGlass) {
  Tank tank = stillLife(device(), 1);
  tank.scene.floor.color = grey(1);
  tank.scene.liquid.index.reset();
  tank.scene.lights = {evenLight};
  tank.samples = 16;
  for (const Vec3 from : {Vec3{3, 16, 24}, Vec3{8, 5, 15}, Vec3{5, 9, 8}}) {
    SCOPED_TRACE(from.y);
    expectWhite(tank.look(from, {8, 5, 8}, 55, 32), 0.15f);
  }
}

TEST_P(Pictures, OfNestedMediaInAWhiteFurnaceHaveNoDarkParts) {
  Tank tank = drink(device(), std::nullopt);
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {evenLight};
  tank.samples = 64;
  expectWhite(tank.look({8, 18, 30}, {8, 7, 8}, 35, 20), 0.15f);
}

TEST(Picture, KeepsItsColourThroughGlassWhereSamplesAreAdaptive) {
  // It is so dim that no pixel seems to change, though each sample has shown other wavelengths.
  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::on);
  const Shape pane{.position = {8, 8, 8}, .rotation = {0, 50, 0}, .size = {8, 8, 1}};
  Tank tank(*cpu, waterUpTo(-5), {clear(pane, {GlassKind::flint})});
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {{.kind = LightKind::environment, .intensity = 1e-3}};
  for (const uint samples : {8u, 16u, 24u}) {
    tank.samples = samples;
    EXPECT_LT(length(1e3f * meanColor(tank.look({8, 7, 30}, {8, 8, 8}, 0.5, 32)) - 1.0f), 0.03) << samples;
  }
}

TEST_P(Pictures, OfMediaOfOneIndexShowNoneOfThem) {
  // Only ratios bend light, so all at the air's index is all at the water's.
  Tank full = drink(device(), 1);
  Tank empty(device(), waterUpTo(-5));
  std::vector<std::vector<vec3>> pictures;
  for (Tank* tank : {&full, &empty}) {
    tank->scene.floor = {.color = grey(0.8), .paint = {.grid = 3}};
    tank->scene.lights = {evenLight};
    tank->samples = 12;  // Not adaptive, so both take the same ones.
    pictures.push_back(tank->look({8, 18, 30}, {8, 7, 8}, 35, 32));
  }
  std::vector<vec3> difference(pictures[0].size());
  std::ranges::transform(pictures[0], pictures[1], difference.begin(),
                         [](vec3 a, vec3 b) { return abs(a - b); });
  EXPECT_GT(summarise(pictures[1]).most - summarise(pictures[1]).least, 0.1);
  EXPECT_LT(summarise(difference).mean, 0.001);
}

TEST_P(Pictures, OfAWhiteScatteringMediumInAFurnaceAreWhite) {
  Tank tank(device(), [](vec3 point) { return length(point - 8.0f) - 3; });
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {evenLight};
  for (const double scattering : {0.1, 1000.0}) {
    tank.scene.liquid.scattering = scattering;
    expectWhite(tank.look({8, 8, 30}, {8, 8, 8}, 12, 16), 0.1f);
  }
}

TEST_P(Pictures, OfRoughMilkAndRoughWaterInAFurnaceAreWhite) {
  Tank tank(device(), [](vec3 point) { return length(point - 8.0f) - 3; });
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {evenLight};
  for (const auto& [scattering, anisotropy] :
       {std::pair{0.0, 0.0}, {0.3, 0.8}, {30.0, 0.5}, {12000.0, 0.0}}) {
    tank.scene.liquid = {
        .absorption = {}, .scattering = scattering, .roughness = 0.5, .anisotropy = anisotropy};
    EXPECT_LT(length(meanColor(tank.look({8, 8, 30}, {8, 8, 8}, 12, 16)) - 1.0f), 0.02) << scattering;
  }
}

TEST_P(Pictures, OfAFilmOfDenseLiquidHideWhatIsUnderIt) {
  // Half a cell of it, of albedo 0.8, is as bright as Chandrasekhar's half space below.
  Tank tank(device(), waterUpTo(0.5f));
  tank.scene.lights = {evenLight};
  tank.scene.liquid = {.absorption = grey(400), .scattering = 1600, .index = 1};
  tank.samples = 32;
  EXPECT_NEAR(meanColor(tank.look({8, 100, 8}, {8, 0, 8}, 0.5, 32)).z, 1 - 1.5982 * std::sqrt(0.2), 0.02);
}

TEST_P(Pictures, UnderWaterShowTheShadowOfARoofAsAShaft) {
  Tank tank(device(), waterUpTo(14), {matte({.position = {4, 20, 8}, .size = {8, 0.1, 40}}, 0)});
  tank.scene.lights = {sunFrom({0, 1, 0})};
  tank.scene.liquid.scattering = 0.002;
  const auto seenAt = [&](double x) { return summarise(tank.look({x, 10, 12}, {x, 10, 0}, 2, 8)).mean; };
  // Single scattering over the 12 m to the side of the tank.
  EXPECT_NEAR(seenAt(12) / (transmission * 0.002 * 12 / (4 * pi) / (waterIndex * waterIndex)), 1, 0.1);
  EXPECT_LT(seenAt(4), 0.1 * seenAt(12));
}

TEST_P(Pictures, OfADeepScatteringMediumHaveChandrasekharsBrightness) {
  // A half space of albedo 0.8 with no boundary returns 1 - H(1) √(1 - 0.8) of even light, and H(1) = 1.5982.
  Tank tank(device(), waterUpTo(15));
  tank.scene.lights = {evenLight};
  tank.scene.liquid = {.absorption = grey(0.4), .scattering = 1.6, .index = 1};
  tank.samples = 32;
  EXPECT_NEAR(meanColor(tank.look({8, 100, 8}, {8, 0, 8}, 0.5, 48)).z, 1 - 1.5982 * std::sqrt(0.2), 0.012);
}

TEST_P(Pictures, OfSunlitMilkReturnTheSunsLight) {
  // Nothing is absorbed, and the white floor gives all back.
  Tank tank(device(), waterUpTo(1.5f));
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {sunFrom({0.6, 0.8, 0})};
  tank.scene.liquid.scattering = 1000;
  tank.samples = 32;
  EXPECT_NEAR(summarise(tank.look({8, 100, 8}, {8, 0, 8}, 2, 32), pi / 0.8).mean, transmission, 0.05);
}

TEST_P(Pictures, ShowLampsByTheInverseSquareInAirAndUnderWater) {
  for (const float level : {-5.0f, 15.0f}) {
    for (const LightKind kind : {LightKind::point, LightKind::spot, LightKind::area}) {
      Tank tank(device(), waterUpTo(level));
      tank.scene.floor.color = grey(0.001);
      tank.scene.lights = {{.kind = kind,
                            .intensity = kind == LightKind::area ? 100.0 : 1.0,
                            .position = {8, 2, 8},
                            .width = 0.1}};
      const double spread = level > 0 ? waterIndex * waterIndex : 1;
      EXPECT_NEAR(summarise(tank.look({8, 1, 8}, {8, 0, 8}, 2, 4), pi * spread / 0.001 * 2 * 2).mean, 1, 0.02)
          << int(kind) << " in water up to " << level;
    }
  }
}

TEST_P(Pictures, ShowAGlowingSolidAndItsLightOnTheFloor) {
  const Shape ball{.kind = ShapeKind::sphere, .position = {8, 4, 8}, .radius = 2};
  Tank tank(device(), waterUpTo(-5),
            {{.shape = ball, .material = Material::emissive, .color = grey(1), .intensity = 3}});
  tank.scene.floor.color = grey(0.5);
  EXPECT_NEAR(summarise(tank.look({8, 4, 20}, {8, 4, 8}, 1, 2)).mean, 3, 1e-3);
  // Straight below, the ball fills (2 / 4)² of the sky.
  EXPECT_NEAR(summarise(tank.look({8, 1, 8}, {8, 0, 8}, 1, 32)).mean, 0.5 * 3 / 4, 0.005);
}

TEST_P(Pictures, ShowAMetalByItsColour) {
  const Shape plate{.position = {8, 1, 8}, .size = {16, 1, 16}};
  Tank tank(device(), waterUpTo(-5),
            {{.shape = plate, .material = Material::metal, .color = {0.9, 0.6, 0.2}}});
  tank.scene.lights = {evenLight};
  EXPECT_LT(length(meanColor(tank.look({8, 10, 8}, {8, 0, 8}, 1, 2)) - vec3(0.9f, 0.6f, 0.2f)), 1e-3);
}

TEST_P(Pictures, ShowTheSunInRoughMetalWithoutGrain) {
  // Facing both sun and eye, GGX gives 1 / (4π α²) of the irradiance, where α is the square of the roughness.
  const Shape plate{.position = {8, 1, 8}, .size = {16, 1, 16}};
  Tank tank(device(), waterUpTo(-5),
            {{.shape = plate, .material = Material::metal, .color = grey(0.5), .paint = {.roughness = 0.5}}});
  tank.scene.lights = {sunFrom({0, 1, 0})};
  const Summary highlight = summarise(tank.look({8, 10, 8}, {8, 0, 8}, 0.5, 8), 4 * pi * 0.25 * 0.25 / 0.5);
  EXPECT_NEAR(highlight.least, 1, 0.01);
  EXPECT_NEAR(highlight.most, 1, 0.01);
}

TEST_P(Pictures, ShowATextureUprightInItsSolidsFrame) {
  const auto quarters =
      std::make_shared<Texture>(Texture{2, 2, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}});
  const Shape sign{.position = {5, 8, 8}, .rotation = {0, 90, 0}, .size = {4, 4, 1}};
  Tank tank(device(), waterUpTo(-5),
            {{.shape = sign,
              .material = Material::emissive,
              .color = grey(1),
              .paint = {.texture = quarters, .textureSize = 4}}});
  const auto seenAt = [&](double y, double z) { return tank.look({15, y, z}, {5, y, z}, 0.01, 1)[0]; };
  EXPECT_LT(length(seenAt(9, 9) - vec3(1, 0, 0)), 0.01);
  EXPECT_LT(length(seenAt(9, 7) - vec3(0, 1, 0)), 0.01);
  EXPECT_LT(length(seenAt(7, 9) - vec3(0, 0, 1)), 0.01);
}

TEST_P(Pictures, TakeTheSunOutOfAPanoramaAndKeepItsLight) {
  // One texel, 28.1° from the zenith and 92.8° round from -z toward +x.
  const auto panorama =
      std::make_shared<Texture>(Texture{64, 16, std::vector<std::array<float, 3>>(1024, {0.2f, 0.2f, 0.2f})});
  panorama->texels[2 * 64 + 48] = {1000, 1000, 1000};
  const double polar = pi * 2.5 / 16;
  const double sun = 1000 * (2 * pi / 64) * (std::cos(pi * 2 / 16) - std::cos(pi * 3 / 16)) * std::cos(polar);

  const Shape shade{.position = {8, 10, 8 - 10 * std::tan(polar)}, .size = {3, 0.1, 3}};
  Tank tank(device(), waterUpTo(-5), {matte(shade, 0)});
  tank.scene.floor.color = grey(1);
  tank.scene.lights = {{.kind = LightKind::environment, .panorama = panorama}};
  EXPECT_NEAR(summarise(tank.look({8, 1, 8}, {8, 0, 8}, 1, 64)).mean / (0.2 + sun / pi), 1, 0.03);
  tank.scene.lights[0].rotation = 90;
  EXPECT_LT(summarise(tank.look({8, 1, 8}, {8, 0, 8}, 1, 64)).mean, 0.25) << "turned behind the shade";
  const Vec3 towardSun{8 + 0.049 * std::sin(polar), 20 + std::cos(polar), 8 - std::sin(polar)};
  EXPECT_GT(summarise(tank.look({8, 20, 8}, towardSun, 1, 1)).mean, 10) << "where the panorama shows it";
}

TEST_P(Pictures, KeepShadowsSharp) {
  // The edge of this roof's shadow runs between the two middle columns.
  Tank roofed(device(), waterUpTo(-5), {matte({.position = {0, 11, 8}, .size = {16, 0.1, 16}}, 0)});
  roofed.scene.floor.color = grey(0.5);
  roofed.scene.lights = {evenLight, sunFrom({0, 1, 0})};
  const std::vector<vec3> picture = roofed.look({8, 10, 8}, {8, 0, 8}, 60, 48);
  EXPECT_NEAR(brightness(picture[24 * 48 + 24] - picture[24 * 48 + 23]), 0.5 / pi, 0.005);
}

TEST_P(Pictures, HaveTheSameMeanWithResamplingAndLessNoise) {
  // A lit niche is the only light of a floor, a wall and a pillar, beside a puddle.
  const Solid glow{.shape = {.position = {2, 3, 2}, .size = {2, 2, 2}},
                   .material = Material::emissive,
                   .color = {1, 0.6, 0.3},
                   .intensity = 20};
  Tank tank(device(), [](vec3 point) { return length(point - vec3(13, 0, 12)) - 2; },
            {glow, matte({.position = {8, 5, -1}, .size = {30, 10, 1}}, 0.7),
             matte({.position = {7, 4, 6}, .size = {1.5, 8, 1.5}}, 0.7)});
  tank.scene.floor.color = grey(0.6);
  tank.scene.lights = {{.kind = LightKind::sky, .intensity = 0.1}};
  const Lens lens = Tank::lensAt({10, 12, 20}, {10, 0, 7}, 30, 48);
  tank.integrator().traceCaustics(lens, 1);
  const std::vector<vec3> scalar = tank.render({.lens = lens}, 192);
  const std::vector<vec3> resampled = tank.render({.lens = lens, .resamples = true}, 192);
  EXPECT_LT(length(meanColor(resampled) / meanColor(scalar) - 1.0f), 0.02 * std::sqrt(3));

  const auto errorOfOnePass = [&](bool resamples) {
    std::vector<vec3> picture = tank.render({.lens = lens, .number = 1000, .resamples = resamples}, 1);
    std::ranges::transform(picture, scalar, picture.begin(),
                           [](vec3 a, vec3 b) { return (a - b) * (a - b); });
    return summarise(picture).mean;
  };
  const float withResampling = errorOfOnePass(true);
  EXPECT_LT(withResampling, 0.33 * errorOfOnePass(false));
}

TEST_P(Pictures, CountThePathsThatTheirBudgetCutsShort) {
  const Shape lower{.position = {8, 2, 8}, .size = {16, 1, 16}};
  const Shape upper{.position = {8, 6, 8}, .size = {16, 1, 16}};
  const auto mirror = [](const Shape& shape) {
    return Solid{.shape = shape, .material = Material::metal, .color = grey(1)};
  };
  Tank tank(device(), waterUpTo(-5), {mirror(lower), mirror(upper)});
  tank.samples = 6;  // Not adaptive.
  tank.look({8, 10, 8}, {8, 0, 8}, 0.01, 4);
  EXPECT_EQ(tank.lastIntegrator().pathsCutShort(), 0);
  tank.look({8, 4, 8}, {8, 0, 8}, 0.01, 4);
  EXPECT_EQ(tank.lastIntegrator().pathsCutShort(), 4 * 4 * tank.samples);
}

TEST(Picture, RepeatsBitForBitOnAnyNumberOfThreads) {
  const std::vector<vec3> onOne = stillLifeInDaylight(*openCpuDevice(1, Simd::on));
  ASSERT_GT(summarise(onOne).least, 0);
  for (const int threads : {2, 4})
    EXPECT_TRUE(stillLifeInDaylight(*openCpuDevice(threads, Simd::on)) == onOne) << threads << " threads";
}

TEST_P(Pictures, AreTheSameAsOnTheScalarCpuWithinNoise) {
  const std::vector<vec3> onCpu = stillLifeInDaylight(*openCpuDevice(0, Simd::off));
  std::vector<vec3> difference = stillLifeInDaylight(device());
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
