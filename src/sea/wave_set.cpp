#include "sea/wave_set.h"

#include <numbers>

namespace meniscus {

WaveSet::WaveSet(Device& device, const SeaState& sea, Band first, Band last, std::optional<int> floor)
    : device_(&device),
      sea_(&sea),
      components_(sea.components(first, last).begin(), sea.components(first, last).end()),
      harmonics_(device.allocate<Harmonic>(components_.size())),
      solitons_(device.allocate<Soliton>(first == Band::simulated ? sea.solitaryWaves().size() : 0)),
      view_{.harmonics = harmonics_,
            .solitons = solitons_,
            .count = uint(harmonics_.size()),
            .solitonCount = uint(solitons_.size()),
            .level = float(sea.level()),
            .depth = float(sea.basin().depth),
            .reach = float(sea.reach(first, last)),
            .current = sea.current()} {
  if (floor) tabulateProfiles(*floor);
}

void WaveSet::tabulateProfiles(int floor) {
  const double depth = sea_->basin().depth;
  view_.firstRow = 2 * floor;
  view_.rows = 2 * (int(std::ceil(view_.level + view_.reach)) + 2 - floor);
  std::vector<vec2> profiles;
  for (int row = view_.firstRow; row < view_.firstRow + view_.rows; ++row) {
    for (const WaveComponent& wave : components_) {
      // A face just above the surface still carries it.
      const double y = std::min(0.5 * row - sea_->level(), wave.crest + 0.5);
      const double rising = std::exp(wave.wavenumber * y);
      const double mirrored = std::exp(-wave.wavenumber * (2 * depth + y));
      profiles.emplace_back(wave.speed / (1 + std::exp(-2 * wave.wavenumber * depth)) *
                            glm::dvec2(rising + mirrored, rising - mirrored));
    }
  }
  profiles_ = device_->store(profiles);
  view_.profiles = profiles_;
}

Waves WaveSet::at(double time, double lead) const {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<Harmonic> harmonics(components_.size());
  std::ranges::transform(components_, harmonics.begin(), [&](const WaveComponent& wave) {
    return Harmonic{wave.heading, float(wave.wavenumber / turn), float(wave.frequency / turn),
                    float(sea_->turnsAt(wave, time)), float(wave.amplitude)};
  });
  device_->upload(harmonics_.from(0), harmonics);

  std::vector<Soliton> solitons;
  for (const SolitaryWave& wave : std::span(sea_->solitaryWaves()).first(solitons_.size()))
    solitons.push_back({float(sea_->placeAt(wave, time)), wave.heading, float(wave.height), float(wave.decay),
                        float(wave.speed)});
  device_->upload(solitons_.from(0), solitons);

  Waves waves = view_;
  waves.lead = float(lead);
  return waves;
}

}  // namespace meniscus
