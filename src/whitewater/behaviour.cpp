#include "whitewater/behaviour.h"

#include "core/vectors.h"
#include "whitewater/diffuse_particles.h"

namespace meniscus {
namespace {

/// Seconds: terminal speed over gravity, where buoyancy meets Stokes's drag and a drag coefficient of 1.
double bubbleRiseTime(const Liquid& liquid, double gravity) {
  constexpr double radius = 0.002;
  const double linear = 4.5 * liquid.viscosity / (radius * radius);
  const double quadratic = 3 / (8 * radius);
  return gravity == 0 ? 0 : 2 / (linear + std::sqrt(linear * linear + 4 * quadratic * gravity));
}

}  // namespace

Behaviour::Behaviour(const Scene& scene) {
  const double cell = scene.domain.cell;
  const glm::dvec3 gravity = toVector(scene.domain.gravity);
  const Whitewater& given = scene.whitewater;
  metre = float(1 / cell);
  // Jets of water begin to entrain air at 0.5 to 1 m/s (Chanson 2009), and thick ones later.
  inceptionSpeed = float((0.5 + 30 * std::sqrt(scene.liquid.viscosity)) / cell);
  birthRates = min(
      given.amount / usualCrossSection * glm::dvec3(given.foam.rate, given.spray.rate, given.bubbles.rate),
      1e20);
  sizes = {given.foam.size, given.spray.size, given.bubbles.size};
  // Whitecaps decay in 2.5 s on fresh water and 3.9 s on salt (Monahan and Zietlow 1969).
  ageing = 1.0 / glm::dvec3(given.foam.life.value_or(3), given.spray.life.value_or(10),
                            given.bubbles.life.value_or(20));
  bubbleRise = -gravity * bubbleRiseTime(scene.liquid, length(gravity)) / cell;
  constexpr double dropRadius = 4e-4;  // Such a drop falls at 3 m/s.
  sprayDrag = float(3.0 / 8 * 0.9 * 1.204 / scene.liquid.density / dropRadius * cell);
  boilSpeed = float(0.3 * std::sqrt(length(gravity) / cell));
}

}  // namespace meniscus
