#include "sim/simulation.h"

namespace meniscus {

Simulation::Simulation(Device& device, CompiledScene& compiledScene)
    : compiled(&compiledScene),
      solver(device, compiled->solverSettings(), compiled->solids()),
      probes(device, solver),
      drainShapes(device, shapesOf(compiled->scene().drains), compiled->cell()),
      forceShapes(device, shapesOf(compiled->scene().forces), compiled->cell()),
      sources(device, compiled->discEmitters(), drainShapes.view(), compiled->firstEmittedId()),
      forces(device, compiled->scene().forces, forceShapes.view(), compiled->cell()) {
  if (compiled->scene().whitewater.enabled)
    whitewater.emplace(device, compiled->scene(), solver, drainShapes.view());
  compiled->placeParticles(solver.particles());
  solver.gather();
}

SolveResult Simulation::step(double duration) {
  const Step step = solver.beginStep(duration);
  Bodies& bodies = compiled->bodies();
  solver.colliders().setMotions(bodies.predict(time, duration, step.kickDuration));
  forces.apply(solver, step);
  sources.openInlets(solver, time, duration);
  const SolveResult result = solver.project(step, sources.inlets());
  if (!std::isfinite(result.relativeResidual)) return result;
  solver.extrapolate(step);
  sources.driveInlets(solver);
  bodies.advance(time, duration, solver.colliders().motions());
  solver.moveParticles(step);
  if (whitewater) whitewater->advance(step.duration);
  sources.drain(solver);
  sources.emit(solver, time, duration);
  solver.gather();
  sources.settleAccounts(solver);
  time += duration;
  return result;
}

double Simulation::longestStep() {
  const std::optional<double>& fixed = compiled->scene().time.step;
  const double cfl = fixed ? 4 : 1.5;
  const double colliderCfl = 1.5;
  // The shortest gravity wave on the grid then takes 5 or 14 steps to a period; it needs more than 3.
  const double shareOfFallTime = fixed ? 0.7 : 0.25;

  const double stepsPerSecond = std::max({
      std::max(probes.topSpeed(), sources.topSpeed(time)) / cfl,
      compiled->bodies().topSpeed(time) / colliderCfl,
      std::sqrt(length(solver.settings().gravity) + forces.strongest()) / shareOfFallTime,
      capillaryStepsPerSecond(solver.settings().cohesion.tension),
      1 / fixed.value_or(farAway),
  });
  return 1 / stepsPerSecond;
}

}  // namespace meniscus
