// Wavelengths, colours and media against their published figures.
#include <gtest/gtest.h>

#include <fstream>

#include "device/cpu/cpu_device.h"
#include "render/spectrum/measured_optics.h"
#include "render/spectrum/wavelengths.h"
#include "support/shared_files.h"

namespace meniscus::test {
namespace {

class Spectra : public testing::Test {
 protected:
  std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::on);
  Scene scene{.domain = {.size = {4, 4, 4}, .cell = 0.5}};
};

/// The numbers of each line after the first.
std::vector<std::vector<double>> rowsOf(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::vector<std::vector<double>> rows;
  std::string line;
  for (std::getline(stream, line); std::getline(stream, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream numbers(line);
    rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
  }
  return rows;
}

TEST(MeasuredOptics, GiveTheCataloguesIndicesAndAbbeNumbers) {
  const auto expectGlass = [](const auto& index, double atYellow, double abbe) {
    EXPECT_NEAR(index(587.56), atYellow, 1e-5);
    EXPECT_NEAR((index(587.56) - 1) / (index(486.13) - index(656.27)), abbe, 0.02);
  };
  expectGlass(waterIndex, 1.33340, 55.76);
  expectGlass([](double nm) { return glassIndex(GlassKind::crown, nm); }, 1.51680, 64.17);
  expectGlass([](double nm) { return glassIndex(GlassKind::flint, nm); }, 1.78472, 25.68);
}

TEST(MeasuredOptics, FollowTheirSourcesAtEveryWavelength) {
  SKIP_WITHOUT_SHARED_FILES();
  const auto observer = rowsOf(sharedFile("data/optics/cie1931_2deg_d65_5nm.csv"));
  ASSERT_EQ(observer.size(), 81);
  for (const auto& row : observer) {
    EXPECT_LT(length(observerXyz(row[0]) - glm::dvec3(row[1], row[2], row[3])), 1e-3) << row[0];
    EXPECT_NEAR(daylightPower(row[0]), row[4], 0.01) << row[0];
  }
  for (const auto& row : rowsOf(sharedFile("data/optics/water_absorption_pope_fry_1997.csv")))
    EXPECT_NEAR(waterAbsorption(row[0]) / row[1], 1, 0.08) << row[0];
}

TEST_F(Spectra, OfAnyOneSetShowAColourUnchanged) {
  const Wavelengths wavelengths(*cpu, scene);
  for (uint set = 0; set < Wavelengths::setCount; ++set) {
    const Palettes palette = wavelengths.set(set).palette;
    EXPECT_LT(length(colorOf(palette, evenSpectrum(1)) - 1.0f), 1e-3);
    for (const vec3 color : {vec3(1, 0, 0), vec3(0.2f, 0.9f, 0.4f), vec3(0, 0, 3)})
      EXPECT_LT(length(colorOf(palette, spectrumOf(palette, color)) - color), 1e-5);
  }
}

TEST_F(Spectra, ThroughWaterFadeByItsMeasuredAbsorption) {
  const std::array<std::pair<double, double>, 3> popeAndFry{{{450, 0.00922}, {550, 0.0565}, {700, 0.624}}};
  for (const auto& [wavelength, absorption] : popeAndFry) {
    scene.lights = {{.kind = LightKind::laser, .wavelength = wavelength}};
    const Wavelengths wavelengths(*cpu, scene);
    for (const float metres : {0.5f, 3.0f, 10.0f}) {
      EXPECT_NEAR(meanOf(transmitted(wavelengths.ofLight(0), waterMedium, 2 * metres, evenSpectrum(1))),
                  std::exp(-absorption * metres), 1e-4)
          << wavelength << " nm";
    }
  }
}

TEST_F(Spectra, TogetherGiveTheCieIntegralOfDaylightThroughWater) {
  const Wavelengths wavelengths(*cpu, scene);
  const glm::dmat3 xyzFromSrgb(0.4124564, 0.2126729, 0.0193339, 0.3575761, 0.7151522, 0.1191920, 0.1804375,
                               0.0721750, 0.9503041);
  for (const double metres : {1.0, 5.0}) {
    glm::dvec3 expected(0);
    double white = 0;
    for (int nm = 380; nm <= 780; ++nm) {
      expected += daylightPower(nm) * std::exp(-waterAbsorption(nm) * metres) * observerXyz(nm);
      white += daylightPower(nm) * observerXyz(nm).y;
    }
    glm::dvec3 mean(0);
    for (uint set = 0; set < Wavelengths::setCount; ++set) {
      const Optics optics = wavelengths.set(set);
      const glm::dvec3 seen = xyzFromSrgb * colorOf(optics.palette, transmitted(optics, waterMedium,
                                                                                2 * metres, evenSpectrum(1)));
      EXPECT_LT(length(seen - expected / white), 0.03) << "set " << set << " at " << metres << " m";
      mean += seen / double(Wavelengths::setCount);
    }
    EXPECT_LT(length(mean - expected / white), 0.003) << metres << " m";
  }
}

}  // namespace
}  // namespace meniscus::test
