// Changes to a simulation between its steps.
#include <fmt/core.h>

#include "liquid/sources/source_kernels.h"
#include "scene/moved_scene.h"
#include "sim/simulation.h"

namespace meniscus {

/// With all but the solver.
Origins Simulation::follow(const SceneEdit& edit) {
  const Scene moved = movedBy(edit.scene, -compiled->zero());
  drains.assign(moved.drains);
  forces.assign(moved);
  Origins kept = compiled->edit(edit, time);

  drains.place(time, solver.duration());
  sources.setEmitters(compiled->emitters(), edit.emitters);
  sleep.disturb();
  if (!edit.reachesBodies) return kept;
  wetting.assign(moved, compiled->stage(), kept);
  if (whitewater) whitewater->follow(moved);
  if (tank) tank.emplace(moved.domain);
  return kept;
}

void Simulation::edit(const SceneEdit& edit) {
  const LiquidHistory earlier = compiled->history();
  const double earlierViscosity = compiled->scene().liquid.viscosity;
  const Origins kept = follow(edit);
  declareAttributesFor(earlier, earlierViscosity);
  const SolverSettings settings = compiled->solverSettings();
  if (!edit.reachesBodies && settings == solver.settings()) return;
  ledger.drained += solver.reopen(settings, kept);
  sortAgain();
}

void Simulation::editForRestore(const SceneEdit& edit) {
  const Origins kept = follow(edit);
  solver.configure(compiled->solverSettings(), kept);
}

void Simulation::declareAttributesFor(const LiquidHistory& earlier, double earlierViscosity) {
  const Scene& scene = compiled->scene();
  ParticleStore& particles = solver.particles();
  const auto inCells = [&](double viscosity) {
    return float(viscosity / (compiled->cell() * compiled->cell()));
  };
  const float usual = inCells(scene.liquid.viscosity);
  if (const auto [least, most] = compiled->history().viscosities(scene.liquid.viscosity);
      least < most && particles.viscosities().at == nullptr) {
    particles.declareViscosities(usual);
    particles.replaceViscosity(usual, inCells(earlier.viscosities(earlierViscosity).max));
  }
  particles.replaceViscosity(inCells(earlierViscosity), usual);
  if (std::ranges::any_of(scene.emitters, [](const Emitter& emitter) { return emitter.color.has_value(); }))
    particles.declareDye();
  if (!scene.emitters.empty()) particles.declareBirths(float(0 - scene.time.preroll));
}

void Simulation::followSolids() {
  sleep.disturb();
  ledger.drained += solver.reopen(compiled->solverSettings(), sameOrigins(compiled->scene().solids.size()));
  sortAgain();
}

/// Once the solver has been reopened. The callers keep the ledger.
void Simulation::sortAgain() {
  const TopSpeeds before = solver.particles().topSpeeds();
  sources.readAccounts(solver, -farAway * 2.0);  // No emitter is due.
  solver.sortAndP2g();
  VolumeLedger unkept;
  sources.settleAccounts(solver, unkept);
  const TopSpeeds after = solver.particles().topSpeeds();
  solver.particles().setTopSpeeds(
      {after.ofAll, std::max(before.ofCarried, after.ofCarried), std::max(before.ofGuided, after.ofGuided)});
}

std::uint64_t Simulation::addLiquid(Device& device, const Fill& fill) {
  std::vector<Birth> births = compiled->birthsOf(device, fill, solver);
  if (births.empty()) return 0;
  if (solver.wholeParticles() + births.size() > solver.settings().mostParticles) {
    throw InputError(fmt::format(
        "{} more particles would pass the limit of {}; remove some liquid, or raise liquid.max_particles",
        births.size(), solver.settings().mostParticles));
  }
  const Scene& scene = compiled->givenScene();
  SceneEdit noted{.scene = scene,
                  .history = compiled->history(),
                  .solids = sameOrigins(scene.solids.size()),
                  .emitters = sameOrigins(scene.emitters.size()),
                  .reachesBodies = false};
  const LiquidHistory earlier = noted.history;
  noted.history.note(fill.viscosity);
  noted.history.addedParticles += births.size();
  follow(noted);
  declareAttributesFor(earlier, scene.liquid.viscosity);

  ParticleStore& particles = solver.particles();
  if (fill.color) particles.declareDye();
  if (std::ranges::any_of(births, [](const Birth& birth) { return birth.share != 1; }))
    particles.declareShares();
  particles.declareBirths(float(0 - scene.time.preroll));
  for (Birth& birth : births) birth.attributes.birth = float(time);

  ledger.drained += solver.reopen(compiled->solverSettings(), noted.solids);
  sources.add(solver, births);
  sortAgain();
  const std::uint64_t added = probes.storedVolume() - ledger.stored();
  ledger.emitted += added;
  return added;
}

std::uint64_t Simulation::removeLiquid(Device& device, const Shape& shape) {
  Shape moved = shape;
  moved.position = movedBy(shape.position, -compiled->zero());
  const ShapeSet drain(device, {&moved, 1}, compiled->cell());
  sleep.disturb();
  ledger.drained += solver.reopen(compiled->solverSettings(), sameOrigins(compiled->scene().solids.size()));
  sources.drain(solver, drain.view());
  sortAgain();
  const std::uint64_t removed = ledger.stored() - probes.storedVolume();
  ledger.drained += removed;
  return removed;
}

}  // namespace meniscus
