// The sea beyond the domain, in pictures and exports.
#include <gmock/gmock.h>

#include "core/vectors.h"
#include "meniscus/export.h"
#include "meniscus/view.h"
#include "sea/seas.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

constexpr int side = 48;

/// Each pixel's first hit, over the whole sea's surface there.
double worstHeightError(World& world, View& view) {
  const CompiledScene& compiled = stateOf(world).compiled;
  const SeaState& sea = compiled.sea()->state();
  const Layers layers = view.renderLayers();
  const glm::dvec3 axis = normalize(toVector(*view.pose().target) - toVector(*view.pose().position));
  double worst = 0;
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const int row = pixel / side;
    const Sightline line = view.sightline(pixel % side + 0.5, row + 0.5);
    const glm::dvec3 direction = toVector(line.direction);
    const glm::dvec3 hit =
        (toVector(line.origin) + layers.depth[pixel] / dot(direction, axis) * direction) / compiled.cell();
    worst = maxOrNan(
        worst,
        std::abs(hit.y - sea.level() -
                 sea.sample(Band::simulated, Band::displaced, {hit.x, hit.z}, world.time()).elevation));
  }
  return worst;
}

class Horizon : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Horizon, testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

TEST_P(Horizon, RaysMeetTheSameWavesInsideTheDomainAndOutFromAboveAndBelow) {
  if (GetParam() == "vulkan") {
    SKIP_WITHOUT_VULKAN();
  }
  // The second is too short for the solver.
  Scene scene = openSea({3, 3.6, 3}, 0.1, 3,
                        {{.height = 0.3, .period = 2},
                         {.kind = WaveKind::jonswap, .height = 0.07, .period = 0.9, .direction = {0, 0, 1}}});
  scene.render = {.size = {side, side}, .samples = 1};
  World world(scene, GetParam() == "cpu" ? onCpu : onVulkan);
  world.advanceTo(0.1);
  View view(world);
  for (const double height : {6.5, 0.1}) {
    view.setCamera({.position = Vec3{1, height, 2.5}, .target = Vec3{1.5, 3, 1.5}, .fov = 75});
    EXPECT_LT(worstHeightError(world, view), 0.3) << height;
  }
}

TEST(FarSea, ACalmOneIsAsBrightAsTheDomainAndReachesTheHorizon) {
  Scene scene = openSea({2, 1.2, 2}, 0.1, 0.8);
  scene.lights = {{.kind = LightKind::sun}, {.kind = LightKind::environment, .intensity = 0.2}};
  scene.camera = {.position = Vec3{1, 100, 1.01}, .target = Vec3{1, 0, 1}, .fov = 2.5};
  scene.render = {.size = {side, side}, .samples = 16};
  World world(scene, onCpu);
  View view(world);
  std::vector<float> greens;
  for (const auto& radiance : view.renderLayers().radiance) greens.push_back(radiance[1]);
  EXPECT_GT(std::ranges::min(greens), 0.05);
  EXPECT_LT(std::ranges::max(greens) / std::ranges::min(greens), 1.1);

  view.setCamera({.position = Vec3{1, 2.8, 1}, .target = Vec3{2, 2.8, 1}, .fov = 0.1});
  const std::vector<float> depths = view.renderLayers().depth;
  EXPECT_EQ(depths.front(), Layers::skyDepth);
  const double dip = std::tan(glm::radians(0.05)) * (1 - 1.0 / side);
  EXPECT_NEAR(depths.back(), 2 / dip, 0.02 / dip);
}

TEST(FarSea, IsExportedAroundTheDomain) {
  const ScratchFolder scratch;
  const Wave wave{.height = 0.05, .period = 2};
  Scene scene = openSea({2, 1.2, 1}, 0.1, 0.8, {wave});
  World world(scene, onCpu);
  world.advanceTo(0.3);
  Exporter(world).writeFrame(9, {.format = ExportFormat::obj, .sea = true}, "out");
  std::istringstream lines(readFile("out/sea/0009.obj"));
  double furthest = 0;
  double worst = 0;
  for (std::string line; std::getline(lines, line);) {
    Vec3 at;
    if (!line.starts_with("v ") || !(std::istringstream(line.substr(2)) >> at.x >> at.y >> at.z)) continue;
    ASSERT_FALSE(at.x > 0.01 && at.x < 1.99 && at.z > 0.01 && at.z < 0.99);
    furthest = std::max(furthest, at.x);
    if (std::hypot(at.x, at.z) < 5)
      worst = maxOrNan(worst, std::abs(at.y - 0.8 - elevationOf(wave, 0.8, at.x, 0.3)));
  }
  EXPECT_GT(furthest, 1000);
  EXPECT_LT(worst, 0.002);
}

}  // namespace
}  // namespace meniscus::test
