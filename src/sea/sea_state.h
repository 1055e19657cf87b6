// A scene's sea as it would be with nothing in it, in cells and seconds. docs/sea.md has the method.
#pragma once

#include <span>
#include <vector>

#include "meniscus/scene.h"
#include "sea/components.h"

namespace meniscus {

/// The solver carries the long waves. The short ones displace its surface, and the finest only tilt that.
enum class Band { simulated, displaced, tilted };

/// Of the surface above a point.
struct SeaSample {
  double elevation = 0;  ///< Over the level.
  glm::dvec2 slope{0};
  glm::dvec3 velocity{0};
};

class SeaState {
 public:
  /// Shorter waves would fade within a few lengths on the grid.
  static constexpr double shortestSimulated = 24;
  /// The surface field cannot show shorter ones.
  static constexpr double shortestDisplaced = 3;

  /// Of a valid scene that has a sea. Throws SceneError for a wave that is too close to breaking.
  explicit SeaState(const Scene& scene);

  double level() const { return level_; }
  const Basin& basin() const { return basin_; }
  glm::dvec3 current() const { return {current_.x, 0, current_.y}; }
  /// Of each of the scene's waves, or of its peak.
  const std::vector<double>& wavelengths() const { return wavelengths_; }

  /// Those of some neighbouring bands.
  std::span<const WaveComponent> components(Band first, Band last) const;
  /// They are simulated.
  const std::vector<SolitaryWave>& solitaryWaves() const { return solitaryWaves_; }
  /// A height that these waves all but never pass, above the level or below.
  double reach(Band first, Band last) const;

  /// At x = 0, from 0 to 1.
  double turnsAt(const WaveComponent& component, double time) const;
  /// Of the crest, along the heading.
  double placeAt(const SolitaryWave& wave, double time) const;
  /// Waves fade out that points `spacing` apart could not show.
  SeaSample sample(Band first, Band last, glm::dvec2 point, double time, double spacing = 0) const;

 private:
  void add(const Scene& scene, std::size_t index, std::array<std::vector<WaveComponent>, 3>& bands);

  double level_;
  Basin basin_;
  glm::dvec2 current_;
  std::vector<WaveComponent> components_;
  std::array<std::size_t, 4> bandStarts_{};
  std::vector<SolitaryWave> solitaryWaves_;
  std::vector<double> wavelengths_;
};

}  // namespace meniscus
