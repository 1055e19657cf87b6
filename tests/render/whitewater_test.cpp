// Diffuse particles in a picture.
#include "render/scene/whitewater_cover.h"
#include "render/scene/whitewater_kernels.h"
#include "support/every_device.h"
#include "tank.h"
#include "whitewater/sphere_index.h"

namespace meniscus::test {
namespace {

class OneParticle : public testing::Test {
 protected:
  /// One particle, alone in a cube of 16 cells, and what a ray straight down past its middle meets.
  Cover coverOf(uint kind, vec3 centre, float radiiAside) {
    const Buffer<float> position = cpu->store<float>({centre.x, centre.y, centre.z});
    const Buffer<uint> one = cpu->store<uint>({1});
    const Buffer<uint> kinds = cpu->store<uint>({kind});
    const Buffer<float> life = cpu->store<float>({1});
    SphereIndex index(*cpu, 1);
    const SphereBins bins = index.build(
        {{.offset = position, .velocity = position, .id = one, .stride = 1}, kinds, life}, {one, 1, 1}, 0);
    const Lights lights(*cpu, tank.scene, Wavelengths(*cpu, tank.scene), boundsOf(tank.scene.domain));
    cpu->run(LightSpheresArgs{.sceneView = tank.integrator().sceneView(),
                              .sky = lights.sky(),
                              .lamps = lights.lamps(),
                              .bins = bins},
             1);
    return coverAlong(bins, {centre.x + radiiAside * bins.spheres.at[0].radius, 15, centre.z}, {0, -1, 0},
                      15);
  }

  std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::on);
  Tank tank{*cpu, waterUpTo(8.3), {matte({.position = {2, 30, 8}, .size = {4, 1, 16}}, 0)}};
};

TEST_F(OneParticle, OfFoamIsAsWhiteAsTheEvenLightAroundIt) {
  tank.scene.lights = {evenLight};
  const Cover cover = coverOf(foamKind, {8, 8, 8}, 0);
  EXPECT_NEAR(cover.clear, 0.3, 1e-5) << "the middle of a fleck of foam is 70 % opaque";
  EXPECT_LT(length(cover.radiance + cover.clear - 1.0f), 0.01);
  EXPECT_EQ(coverOf(foamKind, {8, 8, 8}, 1.01f).clear, 1);
}

TEST_F(OneParticle, OfAirHasABrightRimAndTheWatersTint) {
  tank.scene.lights = {evenLight};
  tank.scene.liquid.absorption = {0.2, 0, 0};
  const Cover rim = coverOf(bubbleKind, {4, 3.3, 4}, 0.8f);
  EXPECT_GT(rim.radiance.z, 4 * coverOf(bubbleKind, {4, 3.3, 4}, 0).radiance.z);
  EXPECT_NEAR(rim.radiance.z / (1 - rim.clear) * waterIndex * waterIndex, 1, 0.03);
  EXPECT_NEAR(rim.radiance.x / rim.radiance.z, std::exp(-0.2 * 5), 0.06);
}

TEST_F(OneParticle, OfSprayIsDarkInASolidsShadow) {
  tank.scene.lights = {sunFrom({0, 1, 0})};
  EXPECT_GT(coverOf(sprayKind, {8, 12, 8}, 0).radiance.y, 0.05);
  EXPECT_EQ(coverOf(sprayKind, {2, 12, 8}, 0).radiance.y, 0);
}

}  // namespace
}  // namespace meniscus::test
