// Whole pictures, by each way of tracing rays.
#include "geometry/made_meshes.h"
#include "support/every_device.h"
#include "support/images.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// Water with a heap in it, a glass ball, and a mesh.
Scene stillLife() {
  Scene scene = tank({0.8, 0.6, 0.6}, 0.05, 0.2);
  scene.fills.push_back({sphereAt({0.4, 0.2, 0.2}, 0.15)});
  scene.solids.push_back(
      {.name = "ball", .shape = sphereAt({0.2, 0.25, 0.4}, 0.12), .material = Material::glass});
  scene.solids.push_back({.name = "globe", .shape = shapeOf(globe(0.1f, 12, 12))});
  scene.solids.back().shape.position = {0.6, 0.3, 0.4};
  scene.render.size = {48, 32};
  scene.render.samples = 4;
  return scene;
}

Image pictureOf(const Scene& scene, const DeviceOptions& options, bool usesPipeline) {
  World world(scene, options);
  EXPECT_EQ(world.device().rayPipeline, usesPipeline);
  return world.render();
}

// Every path draws the same random numbers, so only light that rounding turns aside can differ.
void expectTheCpusPicture(const DeviceOptions& options) {
  const Image expected = pictureOf(stillLife(), onCpu, false);
  const double difference = meanDifference(pictureOf(stillLife(), options, options.rayPipeline), expected);

  Scene resampled = stillLife();
  resampled.render.samples = 5;
  const double noise = meanDifference(pictureOf(resampled, onCpu, false), expected);
  std::printf("Of 255, a channel differs by %.3f on average; one more sample moves it by %.3f\n", difference,
              noise);
  EXPECT_LT(difference, 0.5 * noise);
}

TEST(Picture, IsTheCpusInVulkanCompute) {
  SKIP_WITHOUT_VULKAN();
  expectTheCpusPicture({.kind = DeviceKind::vulkan, .rayPipeline = false});
}

TEST(Picture, IsTheCpusInTheRayPipeline) {
  USE_RAY_PIPELINE_OR_SKIP();
  expectTheCpusPicture(onVulkan);
}

}  // namespace
}  // namespace meniscus::test
