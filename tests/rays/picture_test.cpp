// Whole pictures, by each way of tracing rays.
#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// Water with a heap in it, a glass ball, and a mesh that is carried along.
Scene stillLife() {
  Scene scene = tank({0.8, 0.6, 0.6}, 0.05, 0.2);
  scene.fills.push_back({sphereAt({0.4, 0.2, 0.2}, 0.15)});
  scene.solids.push_back(
      {.name = "ball", .shape = sphereAt({0.2, 0.25, 0.4}, 0.12), .material = Material::glass});
  scene.solids.push_back({.name = "globe",
                          .shape = shapeOf(globe(0.1f, 12, 12)),
                          .keyframes = {{0, Vec3{0.6, 0.45, 0.4}}, {0.02, Vec3{0.5, 0.45, 0.4}}}});
  scene.render.size = {48, 32};
  scene.render.samples = 4;
  return scene;
}

/// At the start and a moment later.
std::array<Image, 2> picturesOn(const DeviceOptions& options, bool usesPipeline) {
  World world(stillLife(), options);
  EXPECT_EQ(world.device().rayPipeline, usesPipeline);
  const Image first = world.render();
  world.advanceTo(0.02);
  return {first, world.render()};
}

/// Out of 255.
double meanDifference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i) sum += std::abs(a.rgba[i] - b.rgba.at(i));
  return sum / (3.0 * a.width * a.height);
}

TEST(Picture, IsTheSameOnTheCpuInComputeAndInThePipeline) {
  USE_RAY_PIPELINE_OR_SKIP();
  const std::array cpu = picturesOn(onCpu, false);
  const std::array compute = picturesOn({.kind = DeviceKind::vulkan, .rayPipeline = false}, false);
  const std::array pipeline = picturesOn(onVulkan, true);

  // All three draw the same random numbers, so only a path that rounding turns aside can differ.
  EXPECT_GT(meanDifference(cpu[0], cpu[1]), 2);
  for (const int moment : {0, 1}) {
    std::printf("%g %g %g\n", meanDifference(cpu[0], cpu[1]), meanDifference(cpu[moment], compute[moment]),
                meanDifference(cpu[moment], pipeline[moment]));
    EXPECT_LT(meanDifference(cpu.at(moment), compute.at(moment)), 0.5);
    EXPECT_LT(meanDifference(cpu.at(moment), pipeline.at(moment)), 0.5);
  }
}

}  // namespace
}  // namespace meniscus::test
