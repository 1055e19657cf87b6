#include "sim/simulation.h"

#include <fmt/core.h>

#include "meniscus/error.h"
#include "sim/time_step.h"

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
  compiled->placeParticles(solver);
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
  solver.project(sources.inlets(), drainShapes.view(), bodies.freeBodies());
  solver.extrapolate();
  sources.driveInlets(solver);

  // Advection.
  bodies.advance(time, duration, solver.colliders().motions());
  solver.g2p();
  if (whitewater) whitewater->advance();
  sources.drain(solver);
  solver.resample(sources.nextId(solver));
  sources.emit(solver, time, duration);

  // P2G comes last, so that probes and the surface find the present state on the grid. The sort before it is
  // where the host waits for a GPU.
  sources.readAccounts(solver, time + duration / 2);
  const Readback<uint> isCrushed =
      solver.colliders().anyMoves() ? solver.rooms()->isAnyCrushed() : Readback<uint>({0});
  solver.sortAndP2g();
  sources.settleAccounts(solver, ledger);
  time += duration;
  if (isCrushed.get()[0] != 0)
    throw SimulationError(
        fmt::format("a keyframed solid squeezes sealed liquid at {:.4g} s, and liquid cannot be compressed; "
                    "give it a way out, stop the solid sooner, or make that a free body with a thrust",
                    time));
  return solver.projection().result();
}

double Simulation::longestStep() {
  const Time& timing = compiled->scene().time;
  TopSpeeds speeds = solver.particles().topSpeeds();
  speeds.ofGuided = std::max(speeds.ofGuided, sources.topSpeed(time));
  const double ofLiquid = liquidStepsPerSecond(timing, solver.settings(), speeds, forces.strongest());
  const double ofSolids =
      compiled->bodies().topSpeed(time, reachOfLiquid(1 / ofLiquid), 1 / ofLiquid) / colliderCfl;
  return 1 / std::max(ofLiquid, ofSolids);
}

Bounds Simulation::reachOfLiquid(double duration) const {
  const auto [low, size] = solver.particles().occupiedRegion();
  const Bounds occupied = volumeOf(size) > 0 ? Bounds{vec3(low), vec3(low + size)} : emptyBounds();
  const Bounds reach = growBounds(mergeBounds(occupied, sources.emitterBounds(time, duration)),
                                  float(std::max(liquidCfl, duration * probes.topSpeed())) + 1);
  return {max(reach.low, solver.container().domain.low), min(reach.high, solver.container().domain.high)};
}

}  // namespace meniscus
