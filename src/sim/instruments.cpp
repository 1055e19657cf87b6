#include "sim/instruments.h"

#include "core/record.h"
#include "geometry/domain_bounds.h"
#include "scene/body_checks.h"
#include "scene/moved_scene.h"

namespace meniscus {
namespace {

std::string stepsName(uint probe) { return fmt::format("probe.{}.steps", probe); }

/// The time, how many figures there are, the value, and the velocity.
constexpr std::size_t savedSampleSize = 6;

}  // namespace

Instruments::Instruments(Device& device, Simulation& simulation)
    : simulation_(&simulation),
      probeShapes_(device, shapesOf(simulation.compiled->scene().probes), simulation.compiled->cell()),
      steps_(simulation.compiled->scene().probes.size()) {}

Measurements Instruments::read() {
  const Scene& scene = simulation_->compiled->scene();
  const double cell = scene.domain.cell;
  const double particleVolume = cell * cell * cell / particlesPerCell;
  const double joulesPerUnit = scene.liquid.density * particleVolume * cell * cell;
  const Motion motion = simulation_->probes.motion();

  Measurements result{.time = simulation_->time,
                      .particles = simulation_->solver.particles().total(),
                      .maxSpeed = simulation_->probes.topSpeed() * cell,
                      .kineticEnergy = motion.kineticEnergy * joulesPerUnit,
                      .potentialEnergy = motion.potentialEnergy * joulesPerUnit,
                      .emitted = simulation_->compiled->cubicMetresOf(simulation_->ledger.emitted),
                      .drained = simulation_->compiled->cubicMetresOf(simulation_->ledger.drained),
                      .bodies = readBodies()};
  if (simulation_->whitewater) result.whitewater = simulation_->whitewater->counts();
  for (uint probe = 0; probe < scene.probes.size(); ++probe) {
    const ProbeSample now = readProbe(probe);
    result.probes.push_back(
        {scene.probes[probe].name, now.value, now.velocity, std::exchange(steps_[probe], {})});
  }
  return result;
}

void Instruments::noteStep() {
  hasPressure_ = true;
  for (uint probe = 0; probe < steps_.size(); ++probe) {
    if (simulation_->compiled->scene().probes[probe].everyStep) steps_[probe].push_back(readProbe(probe));
  }
}

vec3 Instruments::placeProbe(uint probe) {
  const CompiledScene& compiled = *simulation_->compiled;
  const Probe& settings = compiled.scene().probes[probe];
  if (settings.parent.empty()) return compiled.inCells(settings.shape.position);
  const Pose& parent = compiled.bodies().pose(solidNamed("probe", settings.parent, compiled.scene()));
  const glm::dvec3 position =
      parent.position + parent.worldFromShape * (toVector(settings.shape.position) / compiled.cell());
  probeShapes_.setPose(
      probe, position,
      mat3_cast(parent.worldFromShape * glm::dquat(radians(toVector(settings.shape.rotation)))));
  return position;
}

/// With the sea's short waves, and its water below what is simulated.
double Instruments::depthAt(vec3 point) const {
  const CompiledScene& compiled = *simulation_->compiled;
  const double simulated = simulation_->probes.depthAt(point);
  if (compiled.sea() == nullptr || simulated < 1) return simulated;
  const SeaSample shortWaves =
      compiled.sea()->state().sample(Band::displaced, Band::tilted, {point.x, point.z}, simulation_->time);
  return simulated + shortWaves.elevation +
         (compiled.firstDomain().low.y - boundsOf(compiled.scene().domain).low.y);
}

ProbeSample Instruments::readProbe(uint probe) {
  const CompiledScene& compiled = *simulation_->compiled;
  Probes& probes = simulation_->probes;
  const double cell = compiled.cell();
  const double pascalsPerUnit = compiled.scene().liquid.density * cell * cell;
  const Probe& settings = compiled.scene().probes[probe];
  const vec3 place = placeProbe(probe);
  const vec3 point = clamp(place, compiled.container().domain.low, compiled.container().domain.high);
  ProbeSample sample{simulation_->time};
  const bool isAtPoint = settings.kind == ProbeKind::height || settings.kind == ProbeKind::pressure ||
                         settings.kind == ProbeKind::velocity;
  const bool isLeftBehind = isAtPoint && compiled.sea() != nullptr &&
                            compiled.sea()->followedPartOf(place - point) != glm::dvec3(0);
  if (isLeftBehind) return sample;
  switch (settings.kind) {
    case ProbeKind::height:
      sample.value = depthAt(point) * cell;
      break;
    case ProbeKind::pressure:
      if (hasPressure_) sample.value = probes.pressureAt(point) * pascalsPerUnit;
      break;
    case ProbeKind::front:
      sample.value = probes.front() * cell + compiled.zero().x;
      break;
    case ProbeKind::volume:
      sample.value = probes.volumeIn(probeShapes_.view(), probe) * cell * cell * cell;
      break;
    case ProbeKind::velocity:
      if (const std::optional<vec3> velocity = probes.velocityAt(point)) {
        sample.velocity = toPublic(glm::dvec3(*velocity) * cell);
        sample.value = length(toVector(*sample.velocity));
      }
      break;
    case ProbeKind::wall:
      if (hasPressure_) sample.value = probes.forceOn(settings.side) * pascalsPerUnit * cell * cell;
      break;
  }
  return sample;
}

void Instruments::save(Record& record) const {
  for (uint probe = 0; probe < steps_.size(); ++probe) {
    std::vector<double> column;
    for (const auto& [time, value, velocity] : steps_[probe]) {
      const Vec3 vector = velocity.value_or(Vec3{});
      column.insert(column.end(), {time,
                                   velocity ? 4.0
                                   : value  ? 1.0
                                            : 0.0,
                                   value.value_or(0), vector.x, vector.y, vector.z});
    }
    if (!column.empty()) record.put(stepsName(probe), std::move(column));
  }
}

void Instruments::restore(const Record& record) {
  hasPressure_ = false;
  for (uint probe = 0; probe < steps_.size(); ++probe) {
    steps_[probe].clear();
    if (!record.has(stepsName(probe))) continue;
    for (std::span rest(record.get<double>(stepsName(probe))); rest.size() >= savedSampleSize;
         rest = rest.subspan(savedSampleSize)) {
      ProbeSample& sample = steps_[probe].emplace_back(ProbeSample{rest[0]});
      if (rest[1] >= 1) sample.value = rest[2];
      if (rest[1] >= 4) sample.velocity = {rest[3], rest[4], rest[5]};
    }
  }
}

std::vector<BodyReading> Instruments::readBodies() {
  CompiledScene& compiled = *simulation_->compiled;
  const std::vector<Solid>& solids = compiled.scene().solids;
  if (std::ranges::all_of(solids, &std::string::empty, &Solid::name)) return {};

  const Solver& solver = simulation_->solver;
  const std::vector<SpatialVector> wrenches = solver.colliderWrenches();
  const double newtonsPerUnit = compiled.scene().liquid.density * std::pow(compiled.cell(), 4);
  std::vector<BodyReading> readings;
  for (uint solid = 0; solid < solids.size(); ++solid) {
    if (solids[solid].name.empty()) continue;
    BodyReading& reading = readings.emplace_back(compiled.bodies().reading(solid));
    reading.position = movedBy(reading.position, compiled.zero());
    if (!hasPressure_) continue;
    reading.force = toPublic(newtonsPerUnit * wrenches[solid].linear);
    reading.torque = toPublic(newtonsPerUnit * compiled.cell() * wrenches[solid].angular);
  }
  return readings;
}

}  // namespace meniscus
