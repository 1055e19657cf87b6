#include "sim/instruments.h"

namespace meniscus {

Instruments::Instruments(Device& device, Simulation& simulation)
    : simulation_(&simulation),
      probeShapes_(device, shapesOf(simulation.compiled->scene().probes), simulation.compiled->cell()) {}

Measurements Instruments::read() {
  const Scene& scene = simulation_->compiled->scene();
  const double cell = scene.domain.cell;
  const double particleVolume = cell * cell * cell / particlesPerCell;
  const double joulesPerUnit = scene.liquid.density * particleVolume * cell * cell;
  const Motion motion = simulation_->probes.motion();

  Measurements result{.time = simulation_->time,
                      .particles = simulation_->solver.particles().count(),
                      .maxSpeed = simulation_->probes.topSpeed() * cell,
                      .kineticEnergy = motion.kineticEnergy * joulesPerUnit,
                      .potentialEnergy = motion.potentialEnergy * joulesPerUnit,
                      .emitted = VolumeLedger::inParticles(simulation_->ledger.emitted) * particleVolume,
                      .drained = VolumeLedger::inParticles(simulation_->ledger.drained) * particleVolume,
                      .bodies = readBodies()};
  if (simulation_->whitewater) result.whitewater = simulation_->whitewater->counts();
  for (uint probe = 0; probe < scene.probes.size(); ++probe)
    result.probes.push_back({scene.probes[probe].name, readProbe(probe)});
  return result;
}

std::optional<double> Instruments::readProbe(uint probe) {
  const CompiledScene& compiled = *simulation_->compiled;
  Probes& probes = simulation_->probes;
  const double cell = compiled.cell();
  const Probe& settings = compiled.scene().probes[probe];
  const vec3 point = clamp(compiled.inCells(settings.shape.position), vec3(0), compiled.container().extent);
  switch (settings.kind) {
    case ProbeKind::height:
      return probes.depthAt(point) * cell;
    case ProbeKind::pressure:
      if (!hasPressure_) return std::nullopt;
      return probes.pressureAt(point) * compiled.scene().liquid.density * cell * cell;
    case ProbeKind::front:
      return probes.front() * cell;
    case ProbeKind::volume:
      return probes.volumeIn(probeShapes_.view(), probe) * cell * cell * cell;
  }
  return std::nullopt;
}

std::vector<BodyReading> Instruments::readBodies() {
  CompiledScene& compiled = *simulation_->compiled;
  const std::vector<Solid>& solids = compiled.scene().solids;
  if (std::ranges::all_of(solids, &std::string::empty, &Solid::name)) return {};

  const std::vector<vec3> forces = simulation_->solver.projection().colliderForces();
  const double newtonsPerUnit = compiled.scene().liquid.density * std::pow(compiled.cell(), 4);
  std::vector<BodyReading> readings;
  for (uint solid = 0; solid < solids.size(); ++solid) {
    if (solids[solid].name.empty()) continue;
    BodyReading& reading = readings.emplace_back(compiled.bodies().reading(solid));
    if (hasPressure_) reading.force = toPublic(newtonsPerUnit * glm::dvec3(forces[solid]));
  }
  return readings;
}

}  // namespace meniscus
