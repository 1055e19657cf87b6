// Stokes' wave to any order, with coefficients found by Newton's method and not from a series, so that it
// also holds in shallow water (Rienecker and Fenton 1981).
//
// In the frame of the wave, ψ = −c y + Σ Bⱼ sinh(j k (d + y)) / cosh(j k d) cos(j k x). At N + 1 points from
// crest to trough, the surface is the streamline ψ = −Q, and Bernoulli's sum there is R. Lengths are in units
// of the linear wave's 1 / k, and g is 1.
#include "sea/stokes.h"

#include <algorithm>
#include <numbers>

#include "core/dispersion.h"

namespace meniscus {
namespace {

using Vector = std::vector<double>;
using std::numbers::pi;

/// The places of the unknowns. The N + 1 elevations follow, and then the N coefficients B.
enum Unknown { wavenumberAt, speedAt, fluxAt, bernoulliAt, firstElevationAt };

/// Of the rows of an augmented matrix, by Gauss and Jordan's elimination.
Vector solve(std::vector<Vector> rows) {
  for (std::size_t column = 0; column < rows.size(); ++column) {
    const auto size = [&](const Vector& row) { return std::abs(row[column]); };
    std::swap(rows[column],
              *std::ranges::max_element(rows.begin() + std::ptrdiff_t(column), rows.end(), {}, size));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double factor = row == column ? 0 : rows[row][column] / rows[column][column];
      for (std::size_t i = column; i <= rows.size(); ++i) rows[row][i] -= factor * rows[column][i];
    }
  }
  Vector answer(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) answer[i] = rows[i].back() / rows[i][i];
  return answer;
}

struct SteadyWave {
  int coefficientAt(int harmonic) const { return firstElevationAt + order + harmonic; }
  double angleOf(int harmonic, int point) const { return pi * harmonic * point / order; }

  /// The amplitude of a harmonic in the elevations, or with 0 twice their mean.
  double amplitudeIn(const Vector& state, int harmonic) const {
    double sum = 0;
    for (int point = 0; point <= order; ++point)
      sum +=
          (point % order == 0 ? 1 : 2) * state[firstElevationAt + point] * std::cos(angleOf(harmonic, point));
    return sum / (harmonic == order ? 2 * order : order);
  }

  Vector residualsOf(const Vector& state, double height) const {
    const double k = state[wavenumberAt];
    const double speed = state[speedAt];
    Vector residuals{amplitudeIn(state, 0),
                     state[firstElevationAt] - state[firstElevationAt + order] - height,
                     k * speed - frequency};
    for (int point = 0; point <= order; ++point) {
      const double y = state[firstElevationAt + point];
      double stream = -speed * y;
      glm::dvec2 velocity(-speed, 0);
      for (int j = 1; j <= order; ++j) {
        const double scale = state[coefficientAt(j)] / (1 + std::exp(-2 * j * k * depth));
        const double rising = scale * std::exp(j * k * y);
        const double mirrored = scale * std::exp(-j * k * (2 * depth + y));
        stream += (rising - mirrored) * std::cos(angleOf(j, point));
        velocity += j * k *
                    glm::dvec2((rising + mirrored) * std::cos(angleOf(j, point)),
                               (rising - mirrored) * std::sin(angleOf(j, point)));
      }
      residuals.push_back(stream + state[fluxAt]);
      residuals.push_back(0.5 * dot(velocity, velocity) + y - state[bernoulliAt]);
    }
    return residuals;
  }

  Vector linear(double height) const {
    Vector state{1, frequency, 0, frequency * frequency / 2};
    state.resize(coefficientAt(order) + 1);
    for (int point = 0; point <= order; ++point)
      state[firstElevationAt + point] = height / 2 * std::cos(angleOf(1, point));
    state[coefficientAt(1)] = height / 2 / frequency;
    return state;
  }

  bool refine(Vector& state, double height) const {
    constexpr double nudge = 1e-9;
    for (int iteration = 0; iteration < 30; ++iteration) {
      const Vector residuals = residualsOf(state, height);
      if (std::ranges::all_of(residuals, [&](double one) { return std::abs(one) < 1e-7 * height + 1e-14; }))
        return true;
      std::vector<Vector> rows(state.size());
      for (std::size_t unknown = 0; unknown < state.size(); ++unknown) {
        Vector nudged = state;
        nudged[unknown] += nudge;
        const Vector changed = residualsOf(nudged, height);
        for (std::size_t row = 0; row < rows.size(); ++row)
          rows[row].push_back((changed[row] - residuals[row]) / nudge);
      }
      for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(residuals[row]);
      std::ranges::transform(state, solve(rows), state.begin(), std::minus());
    }
    return false;
  }

  int order;
  double depth;
  double frequency;
};

}  // namespace

std::vector<WaveComponent> stokesWave(double height, double period, const Basin& basin) {
  constexpr double faintest = 1e-3;  // Of the first harmonic.
  const double frequency = 2 * pi / period;
  const double unit = 1 / wavenumberOfWave(frequency, basin.depth, basin.gravity);
  const double unitSpeed = std::sqrt(basin.gravity * unit);
  const double steepness = height / breakingHeight(1 / unit, basin.depth);
  // Ursell's number says how narrow the crests are in shallow water.
  const double ursell = height * std::pow(2 * pi * unit, 2) / std::pow(basin.depth, 3);
  const SteadyWave wave{.order = std::min(int(6 + 10 * steepness + std::min(std::sqrt(ursell), 32.0)), 32),
                        .depth = basin.depth / unit,
                        .frequency = frequency * unit / unitSpeed};

  // The height rises in stages, each of which starts on the line through the last two.
  const int stages = 1 + int(8 * steepness + std::min(ursell / 10, 24.0));
  Vector before = wave.linear(0);
  Vector guess = wave.linear(height / unit / stages);
  Vector state;
  for (int stage = 1; stage <= stages; ++stage) {
    state = guess;
    if (!wave.refine(state, height / unit * stage / stages)) return {};
    std::ranges::transform(state, before, guess.begin(),
                           [](double now, double last) { return 2 * now - last; });
    before = state;
  }

  std::vector<WaveComponent> harmonics;
  for (int j = 1;
       j <= wave.order && std::abs(wave.amplitudeIn(state, j)) >= faintest * wave.amplitudeIn(state, 1);
       ++j) {
    harmonics.push_back({.wavenumber = j * state[wavenumberAt] / unit,
                         .frequency = j * frequency,
                         .amplitude = wave.amplitudeIn(state, j) * unit,
                         .speed = j * state[wavenumberAt] * state[wave.coefficientAt(j)] * unitSpeed,
                         .crest = state[firstElevationAt] * unit});
  }
  return harmonics;
}

}  // namespace meniscus
