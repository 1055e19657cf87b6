// The overlay's colours, read back through its legend, against values known in advance.
#include <gtest/gtest.h>

#include <cmath>

#include "meniscus/view.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

class Overlays : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "vulkan" && listDevices().size() < 2) GTEST_SKIP() << "no Vulkan device";
  }
  static DeviceOptions device() { return GetParam() == "vulkan" ? onVulkan : onCpu; }
};
INSTANTIATE_TEST_SUITE_P(, Overlays, testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

/// Of the cells that face along Z.
constexpr double frontShade = 0.88;
View viewOf(World& world, Overlay overlay, Vec3 position, Vec3 target) {
  View view(world);
  view.setCamera({position, target});
  view.setSettings({.size = {128, 128}, .view = Shading::normals});
  view.setOverlay(overlay);
  view.render();
  return view;
}

/// How far along the legend the colour at a point is, from 0 to 1.
double shareAt(const View& view, Vec3 point, double shade) {
  const PicturePoint place = view.project(point).value();
  const Image image = view.image();
  const std::uint8_t* pixel = &image.rgba.at(4 * (std::size_t(place.x) + std::size_t(place.y) * image.width));
  const auto& colors = view.overlayLegend().colors;
  std::pair best(1e9, 0.0);
  for (int step = 0; step < 1000; ++step) {
    const double at = step / 1000.0 * double(colors.size() - 1);
    double error = 0;
    for (int channel = 0; channel < 3; ++channel) {
      const double color = std::lerp(colors[int(at)][channel], colors[int(at) + 1][channel], at - int(at));
      error += std::abs(shade * color - pixel[channel]);
    }
    best = std::min(best, {error, step / 1000.0});
  }
  EXPECT_LT(best.first, 6) << "the colour is not in the legend";
  return best.second;
}

TEST_P(Overlays, PressureOnTheCutIsHydrostatic) {
  World world(tank({0.8, 0.8, 0.8}, 0.1, 0.6), device());
  world.advanceTo(0.03);
  const View view = viewOf(world, Overlay::pressure, {0.4, 0.3, 2}, {0.4, 0.3, 0.35});
  for (const double height : {0.05, 0.25, 0.45}) {
    EXPECT_NEAR(shareAt(view, {0.45, height, 0.4}, frontShade) * view.overlayLegend().most,
                998.2 * 9.81 * (0.6 - height), 150);
  }
}

TEST_P(Overlays, VelocityAndDivergenceShowTwoSlabsThatPart) {
  Scene scene = tank({1.2, 0.8, 0.8}, 0.1);
  scene.domain.gravity = {};
  scene.fills = {{boxBetween({0.2, 0.2, 0.2}, {0.6, 0.6, 0.6}), {-0.45, 0, 0}},
                 {boxBetween({0.6, 0.2, 0.2}, {1.0, 0.6, 0.6}), {0.45, 0, 0}}};
  World world(scene, device());
  const View speeds = viewOf(world, Overlay::velocity, {0.6, 0.4, 2}, {0.6, 0.4, 0.35});
  // Beside the needle. The legend goes by the root.
  EXPECT_NEAR(std::pow(shareAt(speeds, {0.85, 0.475, 0.4}, frontShade), 2) * speeds.overlayLegend().most,
              0.45, 0.02);

  const View outflows = viewOf(world, Overlay::divergence, {0.6, 0.4, 2}, {0.6, 0.4, 0.35});
  EXPECT_GT(shareAt(outflows, {0.65, 0.45, 0.4}, frontShade), 0.95);
  EXPECT_NEAR(shareAt(outflows, {0.85, 0.45, 0.4}, frontShade), 0.5, 0.02);
}

}  // namespace
}  // namespace meniscus::test
