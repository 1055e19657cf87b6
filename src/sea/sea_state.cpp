#include "sea/sea_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/dispersion.h"
#include "geometry/domain_bounds.h"
#include "scene/sea_checks.h"
#include "sea/jonswap.h"
#include "sea/stokes.h"

namespace meniscus {
namespace {

using glm::dvec2;

constexpr double turn = 2 * std::numbers::pi;

Band bandOf(double wavelength, double shortestSimulated) {
  return wavelength >= shortestSimulated             ? Band::simulated
         : wavelength >= SeaState::shortestDisplaced ? Band::displaced
                                                     : Band::tilted;
}

SolitaryWave solitaryWave(const Wave& wave, dvec2 heading, const Scene& scene, const Basin& basin) {
  const double height = wave.height / scene.domain.cell;
  const double speed = std::sqrt(basin.gravity * (basin.depth + height));
  const auto [low, high] = boundsOf(scene.domain);
  const dvec2 firstCorner = mix(dvec2(low.x, low.z), dvec2(high.x, high.z), lessThan(heading, dvec2(0)));
  return {.heading = heading,
          .place = dot(heading, firstCorner) - speed * wave.delay,
          .height = height,
          .decay = std::sqrt(0.75 * height / (basin.depth + height)) / basin.depth,
          .speed = speed};
}

}  // namespace

SeaState::SeaState(const Scene& scene)
    : level_(scene.sea->level / scene.domain.cell),
      basin_{depthOfSea(scene) / scene.domain.cell, -scene.domain.gravity.y / scene.domain.cell},
      current_(dvec2(scene.sea->current.x, scene.sea->current.z) / scene.domain.cell) {
  std::array<std::vector<WaveComponent>, 3> bands;
  for (std::size_t index = 0; index < scene.sea->waves.size(); ++index) add(scene, index, bands);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    std::ranges::stable_sort(bands[band], {}, &WaveComponent::wavenumber);
    components_.insert(components_.end(), bands[band].begin(), bands[band].end());
    bandStarts_[band + 1] = components_.size();
  }
}

void SeaState::add(const Scene& scene, std::size_t index, std::array<std::vector<WaveComponent>, 3>& bands) {
  const Wave& wave = scene.sea->waves[index];
  const dvec2 heading = normalize(dvec2(wave.direction.x, wave.direction.z));
  const double height = wave.height / scene.domain.cell;
  double& wavelength = wavelengths_.emplace_back();
  if (height == 0) return;
  if (wave.kind == WaveKind::solitary) {
    wavelength = turn / solitaryWaves_.emplace_back(solitaryWave(wave, heading, scene, basin_)).decay;
    return;
  }

  const bool isRegular = wave.kind == WaveKind::regular;
  const double spread = glm::radians(wave.spread.value_or(sidesOfSea(scene).size() == 4 ? 25 : 0));
  const auto seed = std::uint32_t(scene.time.seed) * 16 + std::uint32_t(index);
  const std::vector<WaveComponent> parts = isRegular
                                               ? stokesWave(height, wave.period, basin_)
                                               : jonswapWaves({height, wave.period, spread, seed}, basin_);
  if (parts.empty())
    throw SceneError(fmt::format("sea.wave[{}].height", index),
                     "is too close to breaking for a wave of that period; lower it");
  wavelength = turn / (isRegular ? parts[0].wavenumber
                                 : wavenumberOfWave(turn / wave.period, basin_.depth, basin_.gravity));

  for (WaveComponent part : parts) {
    part.heading = part.heading.x * heading + part.heading.y * dvec2(-heading.y, heading.x);
    part.phase -= part.wavenumber * dot(part.heading, dvec2(scene.domain.origin.x, scene.domain.origin.z)) /
                  scene.domain.cell;
    // A regular wave is all that its scene has, so it is simulated while it can be, and its harmonics with
    // it.
    const Band band = isRegular ? bandOf(wavelength, shortestSimulated / 3)
                                : bandOf(turn / part.wavenumber, shortestSimulated);
    bands[std::size_t(band)].push_back(part);
  }
}

std::span<const WaveComponent> SeaState::components(Band first, Band last) const {
  return std::span(components_)
      .first(bandStarts_[std::size_t(last) + 1])
      .subspan(bandStarts_[std::size_t(first)]);
}

double SeaState::reach(Band first, Band last) const {
  constexpr double deviations = 4.5;
  double sum = 0;
  double variance = 0;
  for (const WaveComponent& component : components(first, last)) {
    sum += std::abs(component.amplitude);
    variance += component.amplitude * component.amplitude / 2;
  }
  double highest = std::min(sum, deviations * std::sqrt(variance));
  for (const SolitaryWave& wave : solitaryWaves_) highest += first == Band::simulated ? wave.height : 0;
  return highest;
}

double SeaState::turnsAt(const WaveComponent& component, double time) const {
  const double frequency = component.frequency + component.wavenumber * dot(component.heading, current_);
  return glm::fract((component.phase - frequency * time) / turn);
}

double SeaState::placeAt(const SolitaryWave& wave, double time) const {
  return wave.place + (wave.speed + dot(wave.heading, current_)) * time;
}

SeaSample SeaState::sample(Band first, Band last, dvec2 point, double time, double spacing) const {
  SeaSample sum{.velocity = current()};
  const auto addWave = [&](dvec2 heading, double elevation, double slope, double speed, double phaseSpeed) {
    sum.elevation += elevation;
    sum.slope += slope * heading;
    sum.velocity += glm::dvec3(speed * heading.x, -phaseSpeed * slope, speed * heading.y);
  };
  for (const WaveComponent& wave : components(first, last)) {
    const double shown = 1 - glm::smoothstep(0.2, 0.4, spacing * wave.wavenumber / turn);
    if (shown == 0) continue;
    const double angle = wave.wavenumber * dot(wave.heading, point) + turn * turnsAt(wave, time);
    addWave(wave.heading, shown * wave.amplitude * std::cos(angle),
            -shown * wave.amplitude * wave.wavenumber * std::sin(angle), shown * wave.speed * std::cos(angle),
            wave.frequency / wave.wavenumber);
  }
  for (const SolitaryWave& wave : solitaryWaves_) {
    if (first != Band::simulated) break;
    const double tanh = std::tanh(wave.decay * (dot(wave.heading, point) - placeAt(wave, time)));
    const double elevation = wave.height * (1 - tanh * tanh);
    addWave(wave.heading, elevation, -2 * wave.decay * elevation * tanh,
            wave.speed * elevation / (basin_.depth + elevation), wave.speed);
  }
  return sum;
}

}  // namespace meniscus
