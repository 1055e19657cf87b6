#include "sim/simulation.h"

#include <fmt/core.h>

#include "liquid/sources/source_kernels.h"
#include "meniscus/error.h"
#include "sim/compiled_sources.h"
#include "sim/far_buoyancy.h"
#include "sim/time_step.h"
#include "whitewater/flow.h"

namespace meniscus {

Simulation::Simulation(Device& device, CompiledScene& compiledScene)
    : compiled(&compiledScene),
      solver(device, compiled->solverSettings(), compiled->solids()),
      probes(device, solver),
      drains(device, compiled->scene().drains, compiled->cell()),
      sources(device, compiled->emitters(), compiled->emitterShapes(), drains, compiled->firstEmittedId()),
      forces(device, compiled->scene()),
      wetting(device, compiled->scene(), compiled->solids(), compiled->stage()),
      time(0 - compiled->scene().time.preroll) {
  if (compiled->scene().whitewater.enabled)
    whitewater.emplace(device, compiled->scene(), solver, drains, forces);
  if (const CompiledSea* open = compiled->sea()) sea.emplace(device, open->state(), open->layout(), solver);
  if (!compiled->scene().domain.keyframes.empty()) tank.emplace(compiled->scene().domain);
  compiled->placeParticles(solver);
  if (compiled->scene().start) {
    addStartingLiquid();
  } else {
    solver.sortAndP2g();
  }
  openLedger();
}

void Simulation::addStartingLiquid() {
  drains.place(time, 0);
  forStartingBirths(compiled->scene(), compiled->zero(), solver.container().domain,
                    [&](const std::vector<Birth>& births) { sources.add(solver, births); });
  sources.readAccounts(solver, -farAway * 2.0);  // No emitter is due, since there are no rooms yet.
  solver.sortAndP2g();
  sources.settleAccounts(solver, ledger);
}

void Simulation::openLedger() { ledger = {.filled = probes.storedVolume()}; }

SolveResult Simulation::step(double duration) {
  const double start = time;
  const std::uint64_t drainedBefore = ledger.drained;
  Bodies& bodies = compiled->bodies();
  const auto frame = tank ? std::optional(tank->frameAt(time, solver.duration(), duration)) : std::nullopt;
  if (frame) {
    solver.setGravity(frame->gravity);
    bodies.setFrame(frame->gravity, frame->rotation);
  }
  // Until solids and particles are moved on, nothing is written that a picture of the last step reads.
  std::optional<Ordered> besidePicture(std::in_place, solver.device(), Ordering::independent);
  const float kickDuration = solver.beginStep(duration);

  // External forces, on the velocity that the last step's P2G left on the grid.
  solver.colliders().setMotions(predictMotions(duration, kickDuration));
  forces.apply(solver, time);
  if (frame) forces.apply(solver, frame->rotation);

  // Tension, viscosity and the pressure projection, coupled to the free bodies.
  drains.place(time, duration);
  sources.openInlets(solver, time, duration);
  solver.project(sources.inlets(), drains.view(), bodies.freeBodies(),
                 sea ? sea->open(time, duration, kickDuration) : Forcing());
  solver.extrapolate();
  sources.driveInlets(solver);
  if (sea) sea->drive();

  // Advection.
  solver.mix(float(compiled->scene().liquid.mixing));
  solver.g2p({.reach = whitewater ? flowReach : G2pContext().reach,
              .moveSolids =
                  [&] {
                    besidePicture.reset();
                    bodies.advance(time, duration, solver.colliders().motions());
                  },
              .isNextTheSort = !whitewater && !sources.mayDrain(solver)});
  if (whitewater) whitewater->advance(time);
  const vec3 shift = followSolid();
  sources.drain(solver);
  solver.resample(sources.nextId(solver));
  sources.emit(solver, time, duration);
  if (sea) admitSea(duration, shift);

  // P2G comes last, so that probes and the surface find the present state on the grid. The sort before it is
  // where the host hears from a GPU.
  sources.readAccounts(solver, time + duration / 2);
  const Readback<uint> isCrushed =
      solver.colliders().anyMoves() ? solver.rooms()->isAnyCrushed() : Readback<uint>({0});
  solver.sortAndP2g();
  sources.settleAccounts(solver, ledger);
  time += duration;
  wetting.mark(solver, time);
  if (isCrushed.get()[0] != 0)
    throw SimulationError(
        fmt::format("a keyframed solid squeezes sealed liquid at {:.4g} s, and liquid cannot be compressed; "
                    "give it a way out, stop the solid sooner, or make that a free body with a thrust",
                    time));
  if (compiled->scene().time.sleeps) sleep.noteStep(*this, start, ledger.drained != drainedBefore);
  return solver.projection().result();
}

std::vector<SolidMotion> Simulation::predictMotions(double duration, double kickDuration) {
  // A picture reads the velocities of deforming meshes, which this writes.
  const Ordered afterPicture(solver.device(), Ordering::usual);
  if (sea) floatBodiesBeyondSides(*compiled, time);
  return compiled->bodies().predict(time, duration, kickDuration);
}

void Simulation::moveDomain(const Bounds& domain) {
  compiled->moveDomain(domain);
  solver.colliders().moveDomain(domain);
}

/// Along one axis in a step, so that the liquid that comes in is one slab.
vec3 Simulation::followSolid() {
  if (!sea || !compiled->sea()->followed()) return vec3(0);
  const Bounds domain = solver.container().domain;
  const glm::dvec3 lag = compiled->sea()->followedPartOf(compiled->travelOf(*compiled->sea()->followed())) -
                         glm::dvec3(domain.low - compiled->firstDomain().low);
  const int axis = abs(lag.x) >= abs(lag.z) ? 0 : 2;
  if (abs(lag[axis]) < 0.75 * CompiledSea::stride) return vec3(0);
  const vec3 shift = float(std::copysign(CompiledSea::stride, lag[axis])) * vec3(axisStep(axis));
  moveDomain({domain.low + shift, domain.high + shift});
  return shift;
}

void Simulation::admitSea(double duration, vec3 shift) {
  const auto [particles, volume] = sea->admit(time + duration, duration, shift, sources.nextId(solver));
  sources.noteInflow(particles);
  ledger.emitted += volume;
}

double Simulation::longestStep() {
  const Time& timing = compiled->scene().time;
  TopSpeeds speeds = solver.particles().topSpeeds();
  speeds.ofGuided = std::max(speeds.ofGuided, sources.topSpeed(time));
  const double forcing = forces.strongest() + (tank ? tank->strongest(time, 1 / timing.fps) : 0);
  const double ofLiquid = liquidStepsPerSecond(timing, solver.settings(), speeds, forcing);
  const double ofSolids =
      compiled->bodies().topSpeed(time, reachOfLiquid(1 / ofLiquid), 1 / ofLiquid) / colliderCfl;
  const double ofDrains = drains.topSpeed(time, 1 / timing.fps, solver.container().domain) / colliderCfl;
  return 1 / std::max({ofLiquid, ofSolids, ofDrains});
}

Bounds Simulation::reachOfLiquid(double duration) const {
  const auto [low, size] = solver.particles().occupiedRegion();
  const Bounds occupied = volumeOf(size) > 0 ? Bounds{vec3(low), vec3(low + size)} : emptyBounds();
  const Bounds reach = growBounds(mergeBounds(occupied, sources.emitterBounds(time, duration)),
                                  float(std::max(liquidCfl, duration * probes.topSpeed())) + 1);
  return {max(reach.low, solver.container().domain.low), min(reach.high, solver.container().domain.high)};
}

}  // namespace meniscus
