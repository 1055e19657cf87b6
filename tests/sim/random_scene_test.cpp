// Whatever a small scene holds, its liquid stays finite, contained and conserved, and repeats bit for bit.
#include <gtest/gtest.h>

#include <cmath>

#include "support/random_scenes.h"

namespace meniscus::test {
namespace {

TEST(RandomScenes, StayFiniteContainedAndConservedAndRepeat) {
  for (unsigned seed = 0; seed < quickOrFull(40u, 2000u); ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = SceneMaker(seed).make();
    World world(scene, onCpu);
    const std::uint64_t atFirst = world.measure(WithSurface::no).particles;
    world.advanceTo(scene.time.duration);

    const Measurements last = world.measure();
    const double particleVolume = std::pow(scene.domain.cell, 3) / 8;
    const double gained = (double(last.particles) - double(atFirst)) * particleVolume;
    // A particle on a fill's side may be less than whole.
    EXPECT_LE(gained, last.emitted - last.drained + 1e-9);
    if (last.drained == 0) {
      EXPECT_NEAR(gained, last.emitted, 1e-9);
    }
    EXPECT_LT(last.maxSpeed, 30);
    EXPECT_TRUE(std::isfinite(last.kineticEnergy + last.potentialEnergy + last.volume.value()));
    const Vec3 size = scene.domain.size;
    for (const auto& [x, y, z] : world.particles().positions)
      ASSERT_TRUE(x >= 0 && x <= size.x && y >= 0 && y <= size.y && z >= 0 && z <= size.z)
          << x << ' ' << y << ' ' << z;

    World again(scene, {DeviceKind::cpu, 2});
    again.advanceTo(scene.time.duration);
    EXPECT_EQ(again.stateHash(), world.stateHash());
  }
}

}  // namespace
}  // namespace meniscus::test
