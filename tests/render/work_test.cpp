// How a picture is made, as opposed to what it shows: with SIMD, and with how much of the host's attention.
#include <hwy/targets.h>

#include "kept_devices.h"
#include "kernel/ray_target.h"
#include "tank.h"
#include "view/realtime_renderer.h"

namespace meniscus::test {
namespace {

std::vector<vec3> stillLifeBy(Simd simd, uint samples) {
  const std::unique_ptr<Device> cpu = openCpuDevice(1, simd);
  Tank tank = stillLife(*cpu, 0.6);
  tank.scene.lights = {sunFrom({0.3, 1, 0.2}), evenLight};
  tank.scene.liquid.absorption = {0.2, 0.05, 0.01};
  tank.scene.surface = {.ripples = 0.05, .rippleLength = 2};
  tank.scene.floor = {};
  tank.samples = samples;
  return tank.look({22, 20, 30}, {8, 5, 8}, 40, 48);
}

double meanDistance(const std::vector<vec3>& a, const std::vector<vec3>& b) {
  double sum = 0;
  for (std::size_t pixel = 0; pixel < a.size(); ++pixel) sum += distance(a[pixel], b[pixel]);
  return sum / double(a.size());
}

// Both draw the same random numbers, so only light that rounding turns aside can differ.
TEST(SimdRayKernels, MakeTheScalarKernelsPicture) {
#ifdef MENISCUS_RAY_TARGET
  const bool hasSimdRays = (hwy::SupportedTargets() & MENISCUS_RAY_TARGET) != 0;
#else
  const bool hasSimdRays = false;
#endif
  if (!hasSimdRays) GTEST_SKIP() << "on this processor, rays have only the scalar kernels";
  const std::vector<vec3> scalar = stillLifeBy(Simd::off, 4);
  EXPECT_LT(meanDistance(stillLifeBy(Simd::on, 4), scalar),
            0.05 * meanDistance(stillLifeBy(Simd::off, 6), scalar));
}

ON_KEPT_DEVICES(RealTimeFrame);

TEST_P(RealTimeFrame, ReadsBackOnceAndTakesFewDispatches) {
  Tank tank(device(), choppyWater);
  tank.scene.lights = {sunFrom({0, 1, 0})};
  Integrator& integrator = tank.integrator();
  const Lens lens = Tank::lensAt({8, 20, 30}, {8, 5, 8}, 40, 8);
  RealtimeRenderer renderer(device(), lens.size);
  WorkCounts before;
  for (int frame = 0; frame < 2; ++frame) {
    before = device().counts();
    integrator.update(tank.input());
    renderer.render(integrator, {.photons = 1024}, lens, intervalBetween(lens, lens, 0), std::nullopt);
  }
  const WorkCounts after = device().counts();
  // Vulkan has three or four for each round of a wavefront, and a pipeline builds its hierarchies.
  const std::map<std::string, uint> mostDispatches{{"cpu", 17}, {"vulkan", 160}, {"pipeline", 168}};
  EXPECT_LE(after.dispatches - before.dispatches, mostDispatches.at(GetParam()));
  EXPECT_EQ(after.waits - before.waits, device().isHost() ? 0U : 1U);
}

}  // namespace
}  // namespace meniscus::test
