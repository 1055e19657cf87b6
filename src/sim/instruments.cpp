#include "sim/instruments.h"

namespace meniscus {

Instruments::Instruments(Device& device, Simulation& simulation)
    : simulation_(&simulation),
      probeShapes_(device, shapesOf(simulation.setup->scene().probes), simulation.setup->cell()) {}

Measurements Instruments::read() {
  const Scene& scene = simulation_->setup->scene();
  const double cell = scene.domain.cell;
  const double particleVolume = cell * cell * cell / particlesPerCell;
  const double joulesPerUnit = scene.liquid.density * particleVolume * cell * cell;
  const Motion motion = simulation_->gauges.motion();

  Measurements result{.time = simulation_->time,
                      .particles = simulation_->solver.particles().count(),
                      .maxSpeed = simulation_->gauges.topSpeed() * cell,
                      .kineticEnergy = motion.kineticEnergy * joulesPerUnit,
                      .potentialEnergy = motion.potentialEnergy * joulesPerUnit,
                      .emitted = double(simulation_->sources.emitted()) * particleVolume,
                      .drained = simulation_->gauges.volumeOfDeparted(simulation_->sources.drained()) *
                                 particlesPerCell * particleVolume,
                      .bodies = readBodies()};
  if (simulation_->whitewater) result.whitewater = simulation_->whitewater->counts();
  for (uint probe = 0; probe < scene.probes.size(); ++probe)
    result.probes.push_back({scene.probes[probe].name, readProbe(probe)});
  return result;
}

std::optional<double> Instruments::readProbe(uint probe) {
  const Setup& setup = *simulation_->setup;
  Gauges& gauges = simulation_->gauges;
  const double cell = setup.cell();
  const Probe& settings = setup.scene().probes[probe];
  const vec3 point = clamp(setup.inCells(settings.shape.position), vec3(0), setup.container().extent);
  switch (settings.kind) {
    case ProbeKind::height:
      return gauges.depthAt(point) * cell;
    case ProbeKind::pressure:
      if (!hasPressure_) return std::nullopt;
      return gauges.pressureAt(point) * setup.scene().liquid.density * cell * cell;
    case ProbeKind::front:
      return gauges.front() * cell;
    case ProbeKind::volume:
      return gauges.volumeIn(probeShapes_.view(), probe) * cell * cell * cell;
  }
  return std::nullopt;
}

std::vector<BodyReading> Instruments::readBodies() {
  Setup& setup = *simulation_->setup;
  const std::vector<Solid>& solids = setup.scene().solids;
  if (std::ranges::all_of(solids, &std::string::empty, &Solid::name)) return {};

  Solver& solver = simulation_->solver;
  const std::vector<vec3> forces = solver.solids().forces(solver.projection().pressure());
  const double newtonsPerUnit = setup.scene().liquid.density * std::pow(setup.cell(), 4);
  std::vector<BodyReading> readings;
  for (uint solid = 0; solid < solids.size(); ++solid) {
    if (solids[solid].name.empty()) continue;
    BodyReading& reading = readings.emplace_back(setup.bodies().reading(solid));
    if (hasPressure_) reading.force = toPublic(newtonsPerUnit * glm::dvec3(forces[solid]));
  }
  return readings;
}

}  // namespace meniscus
