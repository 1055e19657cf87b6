#include "whitewater/behaviour.h"

#include "core/vectors.h"

namespace meniscus {
namespace {

/// m/s. The floor is for a liquid that has no weight, tension or viscosity.
double shortestWaveSpeed(const Liquid& liquid, double gravity, double cell) {
  const double inviscid = std::sqrt(gravity * cell + liquid.surfaceTension / (liquid.density * cell));
  return std::max(inviscid + liquid.viscosity / cell, 0.01);
}

/// Seconds: terminal speed over gravity, where buoyancy meets Stokes's drag and a drag coefficient of 1.
double bubbleRiseTime(const Liquid& liquid, double gravity) {
  constexpr double radius = 0.002;
  const double linear = 4.5 * liquid.viscosity / (radius * radius);
  const double quadratic = 3 / (8 * radius);
  return gravity == 0 ? 0 : 2 / (linear + std::sqrt(linear * linear + 4 * quadratic * gravity));
}

}  // namespace

Behaviour::Behaviour(const Scene& scene) {
  constexpr double birthsPerCellCrossed = 40;  // Chosen by eye.
  constexpr vec3 lifetimes(2, 10, 20);         // Seconds, for foam, spray and bubbles.
  const double cell = scene.domain.cell;
  const glm::dvec3 gravity = toVector(scene.domain.gravity);
  breakingSpeed = shortestWaveSpeed(scene.liquid, length(gravity), cell) / cell;
  birthRate = std::min<double>(scene.whitewater.amount * birthsPerCellCrossed * breakingSpeed, farAway);
  bubbleRise = -gravity * bubbleRiseTime(scene.liquid, length(gravity)) / cell;
  ageing = 1.0f / lifetimes;
}

}  // namespace meniscus
