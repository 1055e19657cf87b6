#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "surface/drawn_liquid.h"
#include "surface/eigen_queries.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Reconstructing);

constexpr vec3 up(0, 1, 0);
constexpr vec3 middle(8);
const double particleVolume = 1 / particlesPerCell;

/// Uniform in [-0.5, 0.5)³.
vec3 jitter(std::mt19937& random) {
  vec3 offset;
  for (int axis = 0; axis < 3; ++axis) offset[axis] = float(random() % 4096) / 4096 - 0.5f;
  return offset;
}

mat3 anyRotation(std::mt19937& random) { return mat3_cast(glm::quat(2 * pi * jitter(random))); }

/// A square lattice in the plane of a frame's x and z.
Points discOf(vec3 centre, const mat3& frame, float radius, float spacing) {
  Points points;
  const int half = int(radius / spacing);
  for (int i = -half; i <= half; ++i) {
    for (int j = -half; j <= half; ++j) {
      const vec3 offset = spacing * vec3(i, 0, j);
      if (length(offset) <= radius) points.push_back(centre + frame * offset);
    }
  }
  return points;
}

TEST_P(Reconstructing, EigensolveRecoversKnownAndDegenerateMatrices) {
  const Points spectra = {{1, 2, 3},       {0, 0, 0},  {2, 2, 2},       {0, 0, 1},
                          {0, 1, 1},       {-1, 0, 1}, {1, 1.0001f, 5}, {1e-20f, 2e-20f, 3e-20f},
                          {1e-6f, 1, 1e6f}};
  std::mt19937 random(1);
  std::vector<mat3> dense;
  std::vector<SymmetricMatrix> matrices;
  for (uint i = 0; i < 40 * spectra.size(); ++i) {
    const mat3 turn = i < spectra.size() ? mat3(1) : anyRotation(random);
    const vec3 values = spectra[i % spectra.size()];
    const mat3 m = mat3(values.x * turn[0], values.y * turn[1], values.z * turn[2]) * transpose(turn);
    dense.push_back(m);
    matrices.push_back({{m[0][0], m[1][1], m[2][2]}, {m[1][2], m[2][0], m[0][1]}});
  }
  const Buffer<SymmetricMatrix> input = device().store(matrices);
  const Buffer<vec3> output = device().allocate<vec3>(4 * matrices.size());
  device().run(EigensolveEachArgs{.matrices = input, .results = output}, matrices.size());
  const Points results = device().download(output);

  for (uint i = 0; i < matrices.size(); ++i) {
    const vec3 expected = spectra[i % spectra.size()];
    const vec3* found = &results[4 * i];
    std::array sorted{found->x, found->y, found->z};
    std::ranges::sort(sorted);
    for (int k = 0; k < 3; ++k) {
      ASSERT_NEAR(sorted[k], expected[k], 1e-5f * expected.z) << i;
      const vec3 residual = dense[i] * found[1 + k] - found[0][k] * found[1 + k];
      ASSERT_LE(dot(abs(residual), vec3(1)), 2e-5f * expected.z) << i;
      for (int other = 0; other < 3; ++other)
        ASSERT_NEAR(dot(found[1 + k], found[1 + other]), k == other, 1e-5);
    }
  }
}

/// `gapTo` is the distance to the tank's solids.
void expectStillWater(Device& device, const Tank& tank, float level, const std::function<float(vec3)>& gapTo,
                      float toleranceAtSolids, SurfaceKernel kernel = SurfaceKernel::anisotropic) {
  const Points particles = sitesWhere(tank, [&](vec3 point) { return point.y < level && gapTo(point) > 0; });
  DrawnLiquid liquid(device, tank, 2 * particles.size(), kernel);
  liquid.fill({.kind = ShapeKind::plane, .position = {0, level, 0}});
  EXPECT_NEAR(liquid.volume() / (particles.size() * particleVolume), 1, 0.02);

  std::mt19937 random(2);
  float worstAtSolids = 0;
  float worstInTheOpen = 0;
  int dryPoints = 0;
  for (int i = 0; i < 20'000; ++i) {
    // The box is too large, so that many points are clamped onto the walls.
    const vec3 point = clamp((0.5f + 1.1f * jitter(random)) * tank.extent, vec3(0), tank.extent);
    if (point.y < level - 0.2f && gapTo(point) > -0.1f) dryPoints += !liquid.isWet(point);
    const vec3 below(point.x, level - 0.3f, point.z);
    const float gap = gapTo(below + 0.3f * up);
    if (i % 8 != 0 || gap <= 0) continue;
    float& worst = gap < 2 ? worstAtSolids : worstInTheOpen;
    worst = maxOrNan(worst, abs(liquid.reach(below, up) - 0.3f));
  }
  EXPECT_EQ(dryPoints, 0);
  EXPECT_LT(worstInTheOpen, 0.005f);
  EXPECT_LT(worstAtSolids, toleranceAtSolids);
}

TEST_P(Reconstructing, StillWaterIsFlatUpToTheWalls) {
  for (const SurfaceKernel kernel : {SurfaceKernel::anisotropic, SurfaceKernel::isotropic}) {
    for (const float level : {4.0f, 5.5f})
      expectStillWater(
          device(), {{10, 8, 9.4f}}, level, [](vec3) { return farAway; }, 0.005f, kernel);
  }
}

TEST_P(Reconstructing, StillWaterIsFlatBesideASolid) {
  const Tank tank{{12, 8, 12},
                  {{.kind = ShapeKind::cylinder, .position = {6.2, 4, 5.7}, .radius = 3, .height = 20}}};
  expectStillWater(
      device(), tank, 5, [](vec3 p) { return length(vec2(p.x - 6.2f, p.z - 5.7f)) - 3; }, 0.01f);
}

TEST_P(Reconstructing, StillWaterIsFlatInARoundBowl) {
  Shape bowl = shapeOf(together(globe(15, 12, 12), reversed(globe(6, 24, 24))));
  bowl.position = {8, 8, 8};
  const Tank tank{vec3(16), {bowl}};
  // Where a wall slopes, more of the space around a point is above the level than below it.
  expectStillWater(
      device(), tank, 7, [](vec3 point) { return 5.99f - length(point - middle); }, 0.15f);
}

TEST_P(Reconstructing, ASheetOfOneLayerIsWholeThinAndSmoothAtAnySlant) {
  std::mt19937 random(3);
  DrawnLiquid liquid(device(), {}, 500);
  for (const float spacing : {1.0f, 0.5f}) {
    for (int slant = 0; slant < 8; ++slant) {
      // The first two lie on a layer of nodes and midway between layers.
      const mat3 frame = slant < 2 ? mat3(1) : anyRotation(random);
      const vec3 centre = middle + 0.25f * slant * up;
      liquid.draw(discOf(centre, frame, 6, spacing));
      vec2 widths(farAway, 0);
      float leastCosine = 1;
      for (const vec3 point : discOf(centre, frame, 3, 0.13f)) {
        const float above = liquid.reach(point, frame[1]);
        const float width = above + liquid.reach(point, -frame[1]);
        widths = {min(widths.x, width), max(widths.y, width)};
        leastCosine = minOrNan(leastCosine, dot(liquid.normalAt(point + above * frame[1]), frame[1]));
      }
      SCOPED_TRACE(testing::Message() << "spacing " << spacing << ", slant " << slant);
      EXPECT_GT(widths.x, 0.45f);
      EXPECT_LT(widths.y, 0.7f);
      EXPECT_LT(glm::degrees(acos(leastCosine)), 3);
    }
  }
}

TEST_P(Reconstructing, AFilmLiesOnAWallAndOnASolid) {
  const mat3 tilted = mat3_cast(glm::quat(vec3(0, 0, glm::radians(20.0f))));
  const Tank tank{vec3(16), {{.kind = ShapeKind::plane, .position = {8, 5, 8}, .rotation = {0, 0, 20}}}};
  for (const auto& [centre, frame] : {std::pair{vec3(8, 5, 8), tilted}, {vec3(8, 16, 8), mat3(-1)}}) {
    const DrawnLiquid liquid(device(), tank, discOf(centre + 0.4f * frame[1], frame, 6, 0.7f));
    for (const vec3 point : discOf(centre, frame, 3, 0.3f))
      ASSERT_THAT(liquid.reach(point, frame[1]), testing::FloatNear(0.35f, 0.15f));
  }
}

TEST_P(Reconstructing, ALoneParticleIsARoundDropOfItsVolume) {
  const float radius = std::cbrt(0.75 * particleVolume / pi);
  std::mt19937 random(4);
  DrawnLiquid liquid(device(), {}, 1);
  Points places = {middle, middle + 0.5f, middle + 0.249f};
  for (int i = 0; i < 12; ++i) places.push_back(middle + 2.0f * jitter(random));
  for (const vec3 place : places) {
    liquid.draw({place});
    EXPECT_NEAR(liquid.volume() / particleVolume, 1, 0.1);
    const vec3 centre = round(2.0f * place) / 2.0f;
    for (int i = 0; i < 50; ++i) {
      const vec3 direction = normalize(jitter(random));
      const float reach = liquid.reach(centre, direction);
      ASSERT_NEAR(reach / radius, 1, 0.15);
      ASSERT_GT(dot(liquid.normalAt(centre + reach * direction), direction), 0.95f);
    }
  }
}

TEST_P(Reconstructing, AParticleOverAPoolIsADropAndRaisesNoPimple) {
  const Tank tank{vec3(8)};
  Points points = sitesWhere(tank, [](vec3 point) { return point.y < 3; });
  points.emplace_back(4, 4.4f, 4);
  const DrawnLiquid liquid(device(), tank, points);
  EXPECT_NEAR(liquid.reach({4, 2, 4}, up), 1, 0.01f);
  EXPECT_TRUE(liquid.isWet(points.back()));
}

TEST_P(Reconstructing, ABallEnclosesItsVolume) {
  const Tank tank{vec3(24)};
  DrawnLiquid liquid(device(), tank, 34'000);
  for (const float radius : {3.0f, 5.0f, 10.0f}) {
    const Points ball =
        sitesWhere(tank, [&](vec3 point) { return length(point - vec3(12.1f, 11.8f, 12)) < radius; });
    liquid.draw(ball);
    // Smoothing alone would take 1.75 / radius².
    EXPECT_NEAR(liquid.volume() / (ball.size() * particleVolume), 1, 0.5 / (radius * radius))
        << "radius " << radius;
  }
}

TEST_P(Reconstructing, ADropOfOneToThreeCellsEnclosesItsVolume) {
  const Tank tank{vec3(24)};
  for (const vec3 centre : {vec3(12), vec3(12.3f, 11.6f, 8.1f)}) {
    DrawnLiquid liquid(device(), tank, 1000);
    for (const float radius : {0.5f, 0.75f, 1.0f, 1.5f, 2.0f, 3.0f}) {
      const Points drop = sitesWhere(tank, [&](vec3 point) { return length(point - centre) < radius; });
      liquid.draw(drop);
      EXPECT_NEAR(liquid.volume() / (drop.size() * particleVolume), 1, 0.05) << "radius " << radius;
    }
  }
}

TEST_P(Reconstructing, AnOpenSideIsNoWall) {
  const Points sheet = discOf(vec3(8, 0.5f, 8), mat3(1), 6, 0.5f);
  const DrawnLiquid closed(device(), {}, sheet);
  const DrawnLiquid open(device(), {.openSides = 1u << uint(Side::minusY)}, sheet);
  EXPECT_TRUE(closed.isWet({8, 0, 8}));
  EXPECT_NEAR(open.reach({8, 0.5f, 8}, up), 0.3f, 0.1f);
  EXPECT_NEAR(open.reach({8, 0.5f, 8}, -up), 0.3f, 0.1f);

  const Tank channel{.extent = {9, 8, 8}, .openSides = 1u << uint(Side::plusX)};
  const DrawnLiquid pool(device(), channel, sitesWhere(channel, [](vec3 point) { return point.y < 5; }));
  EXPECT_NEAR(pool.reach({5, 2, 4}, {1, 0, 0}), 4, 0.01f);
}

/// A rough pool around a ball, a sheet that dips into it, and spray that reaches every wall.
std::vector<float> splashOn(Device& device, SurfaceKernel kernel = SurfaceKernel::anisotropic) {
  const Tank tank{{21, 18, 14.5f}, {{.kind = ShapeKind::sphere, .position = {4, 4, 4}, .radius = 2}}};
  std::mt19937 random(5);
  Points points = sitesWhere(tank, [](vec3 p) { return p.y < 3 + sin(p.x) && length(p - 4.0f) > 2.2f; });
  for (const vec3 point : discOf({12, 8, 7}, anyRotation(random), 6, 0.6f)) points.push_back(point);
  for (vec3& point : points) point += 0.3f * jitter(random);
  for (int i = 0; i < 200; ++i) points.push_back((0.5f + jitter(random)) * tank.extent);
  return DrawnLiquid(device, tank, points, kernel).nodes();
}

TEST(Reconstruction, SimdMatchesTheScalarKernels) {
  const std::vector<float> scalar = splashOn(*openCpuDevice(1, Simd::off));
  EXPECT_GT(scalar.size(), 40 * brickNodes);
  EXPECT_THAT(splashOn(*openCpuDevice(1, Simd::on)), testing::Pointwise(testing::FloatNear(1e-3f), scalar));
}

TEST(Reconstruction, DevicesAgree) {
  SKIP_WITHOUT_VULKAN();
  for (const SurfaceKernel kernel : {SurfaceKernel::anisotropic, SurfaceKernel::isotropic}) {
    EXPECT_THAT(splashOn(*openVulkanDevice(SoftwareDrivers::allowed), kernel),
                testing::Pointwise(testing::FloatNear(1e-3f), splashOn(*openCpuDevice(1, Simd::on), kernel)));
  }
}

TEST(Reconstruction, BitsDoNotDependOnThreads) {
  EXPECT_TRUE(splashOn(*openCpuDevice(1, Simd::on)) == splashOn(*openCpuDevice(5, Simd::on)));
}

}  // namespace
}  // namespace meniscus::test
