// Rays, fields and geometry, of a pool that stands away from zero with a block in it.
#include <map>

#include "core/vectors.h"
#include "live/pools.h"

namespace meniscus::test {
namespace {

template <class T>
std::span<const T> elementsOf(const SharedArray& array) {
  EXPECT_EQ(array.stride, sizeof(T));
  return {static_cast<const T*>(array.data), array.count};
}

class Queries : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "vulkan") {
      SKIP_WITHOUT_VULKAN();
    }
    Scene scene = tank({0.8, 0.64, 0.48}, 0.04);
    scene.domain.origin = {10, -2, 0};
    scene.fills = {{boxBetween({10, -2, 0}, {10.8, -1.75, 0.48})}};
    scene.solids = {{.shape = boxBetween({10.1, -2, 0.1}, {10.3, -1.6, 0.3})}};
    world.emplace(scene, GetParam() == "cpu" ? onCpu : onVulkan);
  }

  static constexpr double volume = 0.25 * (poolArea - 0.04);
  std::optional<World> world;
};
INSTANTIATE_TEST_SUITE_P(, Queries, testing::Values("cpu", "vulkan"),
                         [](const auto& kind) { return kind.param; });

TEST_P(Queries, RaysMeetTheSurfaceTheWallsAndTheSolids) {
  const std::vector<RayCast> rays{{{10.5, -1, 0.2}, {0, -2, 0}},           {{10.4, -1.9, 0.2}, {3, 4, 0}},
                                  {{12, -1.9, 0.4}, {-1, 0, 0}},           {{10.5, -1.9, 0.2}, {0, -1, 0}},
                                  {{10.5, -1.9, 0.2}, {-1, 0, 0}},         {{10.5, -1, 0.2}, {0, -1, 0}, 0.7},
                                  {{10.2, -1, 0.2}, {0, -1, 0}, 5, false}, {{10.5, -1, 0.2}, {0, 1, 0}}};
  const std::vector<std::pair<double, Vec3>> expected{
      {0.75, {0, 1, 0}}, {0.1875, {0, 1, 0}}, {1.2, {1, 0, 0}}, {0.1, {0, -1, 0}}, {0.2, {1, 0, 0}}};
  const std::vector<std::optional<RayHit>> hits = world->castRays(rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(hits[i].has_value(), i < expected.size()) << i;
    if (!hits[i]) continue;
    EXPECT_NEAR(hits[i]->distance, expected[i].first, 0.003) << i;
    EXPECT_GT(dot(toVector(hits[i]->normal), toVector(expected[i].second)), 0.99) << i;
    EXPECT_EQ(hits[i]->solid, i == 4 ? std::optional(world->ids<Solid>()[0]) : std::nullopt);
  }
  EXPECT_NEAR(hits[1]->point.x, 10.5125, 0.003);
}

TEST_P(Queries, PressureIsHydrostaticAndTheProjectionRemovesGravitysDivergence) {
  EXPECT_THROW(world->fields(), InputError);
  world->keepFields(true);
  world->advanceTo(0.01);
  const GridFields fields = world->fields();
  ASSERT_GT(fields.centres.size(), 1000);
  for (std::size_t i = 0; i < fields.centres.size(); ++i) {
    const auto [x, y, z] = fields.centres[i];
    EXPECT_NEAR(fields.pressures[i], 998.2 * 9.81 * (-1.75 - y), 25);
    EXPECT_NEAR(fields.divergencesAfter[i], fields.divergencesWanted[i], 0.01);
    if (x > 10.4) {  // Half a step's fall into the floor.
      EXPECT_NEAR(fields.divergencesBefore[i], y < -1.96 ? -9.81 * 0.005 / 0.04 : 0, 1e-3);
    }
  }
  EXPECT_EQ(world->counters().wetTiles, 3 * 2 * 2);  // They start four cells before the corner.
}

TEST_P(Queries, TheMeshIsClosedAndItThePointsAndTheFieldHoldThePoolsVolume) {
  const Geometry geometry = world->geometry({.particles = true, .field = true});
  world->removeLiquid(sphereAt({10.5, -1.8, 0.2}, 0.2));  // What was lent stays as it is.
  world->sampleSurface(std::array{Vec3{}});

  const auto vertices = elementsOf<SurfaceVertex>(geometry.vertices);
  const auto at = [&](std::uint32_t vertex) {
    const auto [x, y, z] = vertices[vertex].position;
    return glm::dvec3(x - 10, y + 2, z);
  };
  double enclosed = 0;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
  for (const auto [a, b, c] : elementsOf<std::array<std::uint32_t, 3>>(geometry.triangles)) {
    enclosed += dot(at(a), cross(at(b), at(c))) / 6;
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}})
      edges[std::minmax(from, to)] += from < to ? 1 : -1;
  }
  EXPECT_NEAR(enclosed / volume, 1, 0.01);
  EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0)));

  double ofPoints = 0;
  for (const LiquidPoint& point : elementsOf<LiquidPoint>(geometry.particles))
    ofPoints += 4 * std::numbers::pi / 3 * std::pow(point.radius, 3);
  EXPECT_NEAR(ofPoints / volume, 1, 0.002);

  int checked = 0;
  for (const FieldBrick& brick : elementsOf<FieldBrick>(geometry.bricks)) {
    for (int y = 0; y < 9 && brick.corner[0] > 10.4 && brick.corner[0] < 10.7 && brick.corner[2] > 0 &&
                    brick.corner[2] < 0.4;
         ++y) {
      const double height = brick.corner[1] + y * geometry.nodeSpacing;
      if (height < -2) continue;
      const bool isWet =
          brick.slot < 0 ? brick.slot == -2 : elementsOf<float>(geometry.nodes)[729 * brick.slot + 9 * y] < 0;
      EXPECT_EQ(isWet, height < -1.75 && brick.corner[1] > -2.01) << height;
      checked += int(isWet);
    }
  }
  EXPECT_GT(checked, 40);
}

TEST_P(Queries, VerticesOfAFlyingDropHaveItsVelocity) {
  world->removeLiquid(boxBetween({0, -5, -1}, {20, 5, 1}));
  EXPECT_EQ(world->geometry().triangles.count, 0);
  world->addLiquid({sphereAt({10.55, -1.7, 0.24}, 0.15), {1, 2, 0}});
  const auto vertices = elementsOf<SurfaceVertex>(world->geometry().vertices);
  ASSERT_GT(vertices.size(), 500);
  for (const SurfaceVertex& vertex : vertices) {
    ASSERT_THAT(vertex.velocity, testing::Pointwise(testing::FloatNear(1e-3f), {1.0f, 2.0f, 0.0f}));
    ASSERT_NEAR(vertex.normal[1], (vertex.position[1] + 1.7) / 0.15, 0.25);
  }
}

}  // namespace
}  // namespace meniscus::test
