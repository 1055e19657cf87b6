// The undisturbed sea, against wave theory.
#include <gmock/gmock.h>

#include <random>

#include "device/cpu/cpu_device.h"
#include "sea/jonswap.h"
#include "sea/seas.h"
#include "sea/stokes.h"
#include "sea/wave_motion.h"
#include "sea/wave_set.h"

namespace meniscus::test {
namespace {

TEST(Stokes, ADeepWaveHasTheSpeedAndTheHarmonicsOfHisSeries) {
  // Fenton 1985, for k = 1 and ε = k H / 2.
  const double e = 0.2;
  const double speed = std::sqrt(gravity) * (1 + e * e / 2 + std::pow(e, 4) / 8);
  const std::vector<WaveComponent> harmonics = stokesWave(2 * e, turn / speed, {1000, gravity});
  ASSERT_GE(harmonics.size(), 4);
  EXPECT_NEAR(harmonics[0].wavenumber, 1, 1e-4);
  EXPECT_NEAR(harmonics[0].amplitude, e - 3 * std::pow(e, 3) / 8 - 211 * std::pow(e, 5) / 192, 5e-5);
  EXPECT_NEAR(harmonics[1].amplitude, e * e / 2 + std::pow(e, 4) / 3, 5e-5);
  EXPECT_EQ(stokesWave(1e-3, 2, {1000, gravity}).size(), 1);
}

TEST(Stokes, EveryWaveThatIsNotAboutToBreakHasItsHeightAndNoPressureOnItsSurface) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 30; ++trial) {
    const double depth = std::exp(between(-2, 5));
    const double k = std::exp(between(-1.3, 3)) / depth;
    const double height = between(0.01, 0.9) * breakingHeight(k, depth);
    SCOPED_TRACE(testing::Message() << "k d " << k * depth << ", H / d " << height / depth);
    const std::vector<WaveComponent> harmonics =
        stokesWave(height, turn / frequencyOfWave(k, depth, gravity), {depth, gravity});
    ASSERT_FALSE(harmonics.empty());
    std::vector<double> elevations;
    std::vector<double> heads;
    for (int point = 0; point <= 7; ++point) {
      const double x = point * turn / 14 / harmonics[0].wavenumber;
      double& y = elevations.emplace_back(0);
      for (const WaveComponent& wave : harmonics) y += wave.amplitude * std::cos(wave.wavenumber * x);
      glm::dvec2 velocity(-harmonics[0].frequency / harmonics[0].wavenumber, 0);
      for (const WaveComponent& wave : harmonics) {
        const double n = wave.wavenumber;
        velocity += wave.speed / std::cosh(n * depth) *
                    glm::dvec2(std::cosh(n * (depth + y)) * std::cos(n * x),
                               std::sinh(n * (depth + y)) * std::sin(n * x));
      }
      heads.push_back(y + dot(velocity, velocity) / (2 * gravity));
    }
    EXPECT_NEAR(elevations.front() - elevations.back(), height, 0.005 * height);
    EXPECT_LT(std::ranges::max(heads) - std::ranges::min(heads), 0.02 * height);
  }
}

TEST(Jonswap, HasItsHeightPeakAndSpreadWithAnySeed) {
  for (const std::uint32_t seed : {0, 1, 77}) {
    double variance = 0;
    glm::dvec2 sums(0);
    double squaredAngle = 0;
    for (const WaveComponent& wave : jonswapWaves({8, 3, 0.4, seed}, {500, 80})) {
      const double energy = wave.amplitude * wave.amplitude / 2;
      variance += energy;
      sums += std::pow(energy, 5) * glm::dvec2(wave.frequency, 1);
      squaredAngle += energy * std::pow(std::atan2(wave.heading.y, wave.heading.x), 2);
    }
    EXPECT_NEAR(4 * std::sqrt(variance), 8, 1e-9);
    EXPECT_NEAR(turn * sums.y / sums.x, 3, 0.05);
    EXPECT_NEAR(std::sqrt(squaredAngle / variance), 0.4, 0.1);
  }
  EXPECT_NE(jonswapWaves({8, 3, 0.4, 1}, {500, 80})[20].phase,
            jonswapWaves({8, 3, 0.4, 2}, {500, 80})[20].phase);
}

TEST(Waves, KernelsFindTheHostsSurfaceAndAFlowWithoutDivergence) {
  Scene scene = openSea({4, 2, 4}, 0.05, 1,
                        {{.height = 0.1, .period = 1.5, .direction = {1, 0, 2}},
                         {.kind = WaveKind::jonswap, .height = 0.1, .period = 2},
                         {.kind = WaveKind::solitary, .height = 0.2, .direction = {-1, 0, 0}}});
  scene.sea->current = {0.3, 0, -0.2};
  const SeaState sea(scene);
  const std::unique_ptr<Device> device = openCpuDevice(1, Simd::off);
  const WaveSet set(*device, sea, Band::simulated, Band::simulated, 0);
  const Waves waves = set.at(0.7);
  for (const vec3 point : {vec3(3, 15, 70), vec3(41.5, 4, 8), vec3(66, 17, 33.3)}) {
    EXPECT_NEAR(meniscus::elevationOf(waves, point.x, point.z, 0),
                sea.sample(Band::simulated, Band::simulated, {point.x, point.z}, 0.7).elevation, 2e-3);
    vec3 strains;
    for (int axis = 0; axis < 3; ++axis)
      strains[axis] = waveVelocityAt(waves, point + 0.5f * mat3(1)[axis])[axis] -
                      waveVelocityAt(waves, point - 0.5f * mat3(1)[axis])[axis];
    EXPECT_LT(abs(strains.x + strains.y + strains.z), 0.01 * length(strains));
  }
}

}  // namespace
}  // namespace meniscus::test
