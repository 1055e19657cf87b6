// The JONSWAP spectrum (Hasselmann et al. 1973), as one wave for each band of frequencies.
//
// A wave has exactly its band's energy, so every seed gives the right significant height. Its frequency lies
// at random in the band, so the sea never repeats.
#include "sea/jonswap.h"

#include <numbers>

#include "core/dispersion.h"
#include "kernel/random.h"

namespace meniscus {
namespace {

// Frequencies here are over the peak's.
constexpr double lowest = 0.65;
constexpr double startOfTail = 2;
constexpr int bandsBelowTail = 48;
constexpr int mostBandsInTail = 48;

double density(double frequency) {
  constexpr double peakedness = 3.3;
  const double fromPeak = (frequency - 1) / (frequency < 1 ? 0.07 : 0.09);
  return std::pow(frequency, -5) * std::exp(-1.25 * std::pow(frequency, -4)) *
         std::pow(peakedness, std::exp(-fromPeak * fromPeak / 2));
}

double energyBetween(double low, double high) {
  constexpr int parts = 8;
  double sum = 0;
  for (int part = 0; part < parts; ++part) sum += density(glm::mix(low, high, (part + 0.5) / parts));
  return sum * (high - low) / parts;
}

/// Each band is a fixed share wider than the last, and those of the tail go up to `highest`.
std::vector<double> edgesOfBands(double highest) {
  std::vector<double> edges;
  for (int band = 0; band <= bandsBelowTail; ++band)
    edges.push_back(lowest * std::pow(startOfTail / lowest, double(band) / bandsBelowTail));
  const double octaves = std::log2(highest / startOfTail);
  const int bands = std::min(int(16 * octaves), mostBandsInTail);
  for (int band = 1; band <= bands; ++band) edges.push_back(startOfTail * std::exp2(octaves * band / bands));
  return edges;
}

/// Of the logistic distribution, which is close to the normal one, with a standard deviation of 1.
double quantile(double share) {
  return std::numbers::sqrt3 / std::numbers::pi * std::log(share / (1 - share));
}

}  // namespace

std::vector<WaveComponent> jonswapWaves(const SeaSpectrum& spectrum, const Basin& basin) {
  constexpr double turn = 2 * std::numbers::pi;
  const double peak = turn / spectrum.peakPeriod;
  const std::vector<double> edges =
      edgesOfBands(frequencyOfWave(2 * turn, basin.depth, basin.gravity) / peak);
  double energy = 0;
  for (std::size_t band = 1; band < edges.size(); ++band)
    energy += energyBetween(edges[band - 1], edges[band]);

  uint random = scramble(spectrum.seed);
  const double firstShare = nextRandom(random);
  std::vector<WaveComponent> waves;
  for (std::size_t band = 1; band < edges.size(); ++band) {
    const double relative = glm::mix(edges[band - 1], edges[band], double{nextRandom(random)});
    // Steps of the golden ratio spread any run of bands evenly over the directions. Short waves spread wider.
    const double share = glm::mix(1e-3, 1 - 1e-3, glm::fract(firstShare + std::numbers::phi * double(band)));
    const double angle = spectrum.spread * glm::clamp(std::sqrt(relative), 1.0, 2.0) * quantile(share);
    const double frequency = relative * peak;
    const double wavenumber = wavenumberOfWave(frequency, basin.depth, basin.gravity);
    const double amplitude =
        spectrum.significantHeight / 4 * std::sqrt(2 * energyBetween(edges[band - 1], edges[band]) / energy);
    waves.push_back({.heading = {std::cos(angle), std::sin(angle)},
                     .wavenumber = wavenumber,
                     .frequency = frequency,
                     .phase = turn * nextRandom(random),
                     .amplitude = amplitude,
                     .speed = basin.gravity * wavenumber * amplitude / frequency});
  }
  return waves;
}

}  // namespace meniscus
