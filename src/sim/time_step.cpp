#include "sim/time_step.h"

#include "core/vectors.h"

namespace meniscus {

double liquidStepsPerSecond(const Time& time, const SolverSettings& settings, double speed, double forcing) {
  // The shortest gravity wave on the grid then takes 5 or 14 steps to a period; it needs more than 3.
  const double shareOfFallTime = time.step ? 0.7 : 0.25;
  return std::max({
      speed / liquidCfl,
      std::sqrt(length(settings.gravity) + forcing) / shareOfFallTime,
      capillaryStepsPerSecond(settings.cohesion.tension),
      1 / time.step.value_or(farAway),
  });
}

std::array<std::uint64_t, 2> estimateSteps(const CompiledScene& compiled) {
  const Scene& scene = compiled.scene();
  const SolverSettings settings = compiled.solverSettings();
  double firstSpeed = 0;
  for (const Fill& fill : scene.fills)
    firstSpeed = std::max<double>(firstSpeed, length(compiled.inCells(fill.velocity)));
  double forcing = 0;
  for (const Force& force : scene.forces) {
    if (force.kind != ForceKind::drag)
      forcing = std::max(forcing, std::abs(force.strength) / compiled.cell());
  }
  // Ritter's front runs at 2 √(g h).
  const vec3 extent = compiled.stage().high - compiled.stage().low;
  const double fallSpeed = 2 * std::sqrt(dot(abs(settings.gravity), extent) + forcing * length(extent));
  const std::vector<DiscEmitter> emitters = compiled.discEmitters();

  const int frames = frameCount(scene.time) - 1;
  const int samples = std::min(frames, 100);
  const bool isGuided = !scene.solids.empty() || !emitters.empty();
  glm::dvec2 steps(0);
  for (int sample = 0; sample < samples; ++sample) {
    const double time = double(sample) * frames / samples / scene.time.fps;
    double speed = firstSpeed;
    for (const DiscEmitter& emitter : emitters) speed = std::max(speed, emitter.speedAround(time));
    const double solidSpeed = compiled.bodies().topSpeed(time, settings.domain, scene.time.duration);
    const glm::dvec2 rates(
        liquidStepsPerSecond(scene.time, settings, 0, forcing),
        std::max(
            liquidStepsPerSecond(
                scene.time, settings,
                std::hypot(speed, fallSpeed) * (isGuided ? liquidCfl / guidedCfl(scene.time) : 1), forcing),
            solidSpeed / colliderCfl));
    steps += max(ceil(rates / scene.time.fps - 1e-3), 1.0) * double(frames) / double(samples);
  }
  steps = min(round(steps), 1e18);
  return {std::uint64_t(steps.x), std::uint64_t(steps.y)};
}

}  // namespace meniscus
