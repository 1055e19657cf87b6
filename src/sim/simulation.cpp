#include "sim/simulation.h"

namespace meniscus {

Simulation::Simulation(Device& device, Setup& sceneSetup)
    : setup(&sceneSetup),
      solver(device, setup->solverSettings(), setup->solids()),
      gauges(device, solver),
      drainShapes(device, shapesOf(setup->scene().drains), setup->cell()),
      forceShapes(device, shapesOf(setup->scene().forces), setup->cell()),
      sources(device, setup->nozzles(), drainShapes.view(), setup->firstEmittedId()),
      forces(device, setup->scene().forces, forceShapes.view(), setup->cell()) {
  if (setup->scene().whitewater.enabled)
    whitewater.emplace(device, setup->scene(), solver, drainShapes.view());
  setup->placeParticles(solver.particles());
  solver.gather();
}

SolveResult Simulation::step(double duration) {
  const Step step = solver.beginStep(duration);
  Bodies& bodies = setup->bodies();
  solver.solids().setMotions(bodies.predict(time, duration, step.kickDuration));
  forces.apply(solver, step);
  sources.openInlets(solver, time, duration);
  const SolveResult result = solver.project(step, sources.inlets());
  if (!std::isfinite(result.relativeResidual)) return result;
  solver.extrapolate(step);
  sources.driveInlets(solver);
  bodies.advance(time, duration, solver.solids().motions());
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
  const std::optional<double>& fixed = setup->scene().time.step;
  const double cellsPerStep = fixed ? 4 : 1.5;
  const double solidCellsPerStep = 1.5;
  // The shortest gravity wave on the grid then takes 5 or 14 steps to a period; it needs more than 3.
  const double shareOfFallTime = fixed ? 0.7 : 0.25;

  const double stepsPerSecond = std::max({
      std::max(gauges.topSpeed(), sources.topSpeed(time)) / cellsPerStep,
      setup->bodies().topSpeed(time) / solidCellsPerStep,
      std::sqrt(length(solver.settings().gravity) + forces.strongest()) / shareOfFallTime,
      capillaryStepsPerSecond(solver.settings().cohesion.tension),
      1 / fixed.value_or(farAway),
  });
  return 1 / stepsPerSecond;
}

}  // namespace meniscus
