#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "meniscus/scene_file.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {

inline BodyReading bodyOf(World& world) { return world.measure(WithSurface::no).bodies.at(0); }

inline Scene sceneFromText(const std::string& text, const std::vector<std::string>& overrides = {}) {
  SceneRecipe recipe{.name = "scene", .text = text, .overrides = overrides};
  return sceneOf(recipe);
}

inline double litresIn(const ParticleSnapshot& particles) {
  return 1000 * std::accumulate(particles.volumes.begin(), particles.volumes.end(), 0.0);
}

/// A quantity at equal intervals from time 0.
struct Series {
  template <class Read>
  Series(World& world, double duration, double every, const Read& read) : interval(every) {
    for (int sample = 0; sample * interval < duration + interval / 2; ++sample) {
      world.advanceTo(sample * interval);
      values.push_back(read(world));
    }
  }

  double meanFrom(double time) const {
    const auto first = values.begin() + std::lround(time / interval);
    return std::accumulate(first, values.end(), 0.0) / double(values.end() - first);
  }

  /// The times at which it passes `level`, either way.
  std::vector<double> crossings(double level = 0) const {
    std::vector<double> times;
    for (std::size_t i = 1; i < values.size(); ++i) {
      if ((values[i - 1] < level) != (values[i] < level))
        times.push_back(interval * (i - (values[i] - level) / (values[i] - values[i - 1])));
    }
    return times;
  }

  /// The whole periods that begin at each crossing. A wrong `level` does not bias them, as it would half
  /// periods.
  std::vector<double> periods(double level = 0) const {
    const std::vector<double> times = crossings(level);
    std::vector<double> periods;
    for (std::size_t i = 2; i < times.size(); ++i) periods.push_back(times[i] - times[i - 2]);
    return periods;
  }

  double interval;
  std::vector<double> values;
};

inline Shape cupAt(Vec3 position, double radius, double height, double wall) {
  return {
      .kind = ShapeKind::cylinder, .position = position, .radius = radius, .height = height, .wall = wall};
}

}  // namespace meniscus::test
