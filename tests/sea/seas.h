#pragma once

#include <numbers>

#include "core/dispersion.h"
#include "support/scenes.h"

namespace meniscus::test {

constexpr double gravity = 9.81;
constexpr double turn = 2 * std::numbers::pi;

inline Scene openSea(Vec3 size, double cell, double level, std::vector<Wave> waves = {}) {
  Scene scene = tank(size, cell);
  scene.sea = {.level = level, .waves = std::move(waves)};
  return scene;
}

/// Along x, and two cells wide.
inline Scene flume(double length, double height, double cell, double level, std::vector<Wave> waves = {}) {
  Scene scene = openSea({length, height, 2 * cell}, cell, level, std::move(waves));
  scene.sea->sides = {Side::minusX, Side::plusX};
  return scene;
}

inline void addGauge(Scene& scene, double x, double z = 0) {
  addProbe(scene, ProbeKind::height, {.position = {x, 0, z}});
}

/// By Stokes' theory to second order, at a distance along its way.
inline double elevationOf(const Wave& wave, double depth, double along, double time) {
  const double frequency = turn / wave.period;
  const double k = wavenumberOfWave(frequency, depth, gravity);
  const double angle = k * along - frequency * time;
  const double tanh = std::tanh(k * depth);
  const double amplitude = wave.height / 2;
  return amplitude * (std::cos(angle) +
                      k * amplitude * (3 - tanh * tanh) / (4 * std::pow(tanh, 3)) * std::cos(2 * angle));
}

}  // namespace meniscus::test
