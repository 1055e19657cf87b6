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
  solver.sortAndP2g();
  ledger.filled = probes.storedVolume();
}

SolveResult Simulation::step(double duration) {
  Bodies& bodies = compiled->bodies();
  const float kickDuration = solver.beginStep(duration);

  // External forces, on the velocity that the last step's P2G left on the grid.
  solver.colliders().setMotions(bodies.predict(time, duration, kickDuration));
  forces.apply(solver);

  // Tension, viscosity and the pressure projection, coupled to the free bodies.
  sources.openInlets(solver, time, duration);
  const SolveResult result = solver.project(sources.inlets(), bodies.freeBodies());
  if (!std::isfinite(result.relativeResidual)) return result;
  solver.extrapolate();
  sources.driveInlets(solver);

  // Advection.
  bodies.advance(time, duration, solver.colliders().motions());
  solver.g2p();
  if (whitewater) whitewater->advance();
  sources.drain(solver);
  sources.emit(solver, time, duration);

  // P2G comes last, so that probes and the surface find the present state on the grid.
  solver.sortAndP2g();
  sources.settleAccounts(solver, ledger);
  time += duration;
  return result;
}

double Simulation::longestStep() {
  const std::optional<double>& fixed = compiled->scene().time.step;
  // CFL numbers: the most cells that anything may cross in a step.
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
