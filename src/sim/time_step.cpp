#include "sim/time_step.h"

#include "core/vectors.h"

namespace meniscus {

double liquidStepsPerSecond(const Time& time, const SolverSettings& settings, const TopSpeeds& speeds,
                            double forcing) {
  // The shortest gravity wave on the grid then takes 5 or 14 steps to a period; it needs more than 3.
  // Where the liquid is from four to eight times as fast as that wave, 14 goes down to 7.
  const double waveSpeed = std::sqrt(length(settings.gravity) + forcing);
  const double shareOfFallTime =
      time.step ? 0.7 : std::clamp(speeds.ofCarried / (16 * waveSpeed + 1e-30), 0.25, 0.5);
  return std::max({
      speeds.ofAll / dropCfl,
      speeds.ofCarried / liquidCfl,
      speeds.ofGuided / guidedCfl(time),
      waveSpeed / shareOfFallTime,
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
  if (const CompiledSea* sea = compiled.sea())
    firstSpeed = std::max(firstSpeed, length(sea->state().current()));
  double forcing = 0;
  for (const Force& force : scene.forces) {
    if (force.kind != ForceKind::drag && force.kind != ForceKind::wind)
      forcing = std::max(forcing, std::abs(force.strength) / compiled.cell());
  }
  // Ritter's front runs at 2 √(g h).
  const vec3 extent = compiled.stage().high - compiled.stage().low;
  const double fallSpeed = 2 * std::sqrt(dot(abs(settings.gravity), extent) + forcing * length(extent));
  const std::vector<CompiledEmitter>& emitters = compiled.emitters();

  const int frames = frameCount(scene.time) - 1;
  const int samples = std::min(frames, 100);
  const bool isGuided = !scene.solids.empty() || !emitters.empty();
  glm::dvec2 steps(0);
  for (int sample = 0; sample < samples; ++sample) {
    const double time = double(sample) * frames / samples / scene.time.fps;
    double speed = firstSpeed;
    for (const CompiledEmitter& emitter : emitters) speed = std::max(speed, emitter.speedAround(time));
    const double solidSpeed = compiled.bodies().topSpeed(time, settings.domain, scene.time.duration);
    const double top = std::hypot(speed, fallSpeed);
    const double fewest = std::min(
        liquidStepsPerSecond(scene.time, settings, {}, forcing),
        liquidStepsPerSecond(scene.time, settings,
                             {.ofCarried = std::min(top, 8 * std::sqrt(length(settings.gravity) + forcing))},
                             forcing));
    const glm::dvec2 rates(
        fewest, std::max({liquidStepsPerSecond(scene.time, settings, {}, forcing),
                          liquidStepsPerSecond(scene.time, settings, {top, top, isGuided ? top : 0}, forcing),
                          solidSpeed / colliderCfl}));
    steps += max(ceil(rates / scene.time.fps - 1e-3), 1.0) * double(frames) / double(samples);
  }
  steps *= 1 + scene.time.preroll * scene.time.fps / std::max(frames, 1);
  steps = min(round(steps), 1e18);
  return {std::uint64_t(steps.x), std::uint64_t(steps.y)};
}

}  // namespace meniscus
