// Batches of questions about a world, and its fields as arrays.
#include "liquid/probes/cell_sample_kernels.h"
#include "scene/moved_scene.h"
#include "scene/value_checks.h"
#include "sim/ray_cast_kernels.h"
#include "sim/surface_sample_kernels.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

SurfaceSample inMetres(const PointSample& sample, const CompiledScene& compiled) {
  const double cell = compiled.cell();
  return {.isInside = sample.isInside != 0,
          .level =
              sample.level == noLevel ? std::nullopt : std::optional(sample.level * cell + compiled.zero().y),
          .normal = toPublic(sample.normal),
          .velocity = toPublic(glm::dvec3(sample.velocity) * cell)};
}

}  // namespace

std::vector<SurfaceSample> World::sampleSurface(std::span<const Vec3> points) {
  idle().requireAlone("answer queries");
  const CompiledScene& compiled = idle().compiled;
  std::vector<vec3> inCells(points.size());
  std::ranges::transform(points, inCells.begin(), [&](const Vec3& point) {
    checkPosition("points", point);
    return compiled.inCells(movedBy(point, -compiled.zero()));
  });

  Device& device = *state_->device;
  const ParticleStore& particles = state_->simulation.solver.particles();
  const Buffer<vec3> stored = device.store(inCells);
  const Buffer<PointSample> found = device.allocate<PointSample>(points.size());
  device.run(SampleLiquidArgs{.field = state_->currentSurface().view(),
                              .particles = particles.sorted(),
                              .bins = particles.bins(),
                              .solids = compiled.solids().view(),
                              .points = stored,
                              .samples = found,
                              .domain = compiled.container().domain},
             found.size());

  std::vector<SurfaceSample> samples(points.size());
  std::ranges::transform(device.download(found), samples.begin(),
                         [&](const PointSample& sample) { return inMetres(sample, compiled); });
  return samples;
}

std::vector<std::optional<RayHit>> World::castRays(std::span<const RayCast> rays) {
  idle().requireAlone("answer queries");
  const CompiledScene& compiled = idle().compiled;
  std::vector<CastRay> inCells(rays.size());
  std::ranges::transform(rays, inCells.begin(), [&](const RayCast& ray) {
    checkPosition("origin", ray.origin);
    checkDirection("direction", ray.direction);
    if (!(ray.reach >= 0)) throw InputError("a ray's reach cannot be negative");
    return CastRay{compiled.inCells(movedBy(ray.origin, -compiled.zero())),
                   normalize(toVector(ray.direction)),
                   float(std::min(ray.reach / compiled.cell(), 0.5 * farAway)), ray.meetsSolids};
  });

  Device& device = *state_->device;
  const Buffer<CastRay> stored = device.store(inCells);
  const Buffer<CastHit> found = device.allocate<CastHit>(rays.size());
  device.run(CastRaysArgs{.field = state_->currentSurface().view(),
                          .solids = compiled.solids().view(),
                          .rays = stored,
                          .hits = found,
                          .domain = compiled.container().domain},
             found.size());

  std::vector<std::optional<RayHit>> hits(rays.size());
  std::ranges::transform(
      device.download(found), rays, hits.begin(),
      [&](const CastHit& hit, const RayCast& ray) -> std::optional<RayHit> {
        if (hit.distance == farAway) return std::nullopt;
        const double distance = hit.distance * compiled.cell();
        return RayHit{
            distance, movedBy(ray.origin, distance * normalize(toVector(ray.direction))),
            toPublic(hit.normal),
            hit.solid == ofLiquid ? std::nullopt : std::optional(state_->ids.of<Solid>()[hit.solid])};
      });
  return hits;
}

void World::keepFields(bool keeps) {
  idle().requireAlone("keep its fields");
  idle().simulation.solver.keepCells(keeps);
  if (keeps) state_->simulation.sleep.disturb();
}

GridFields World::fields() {
  const CompiledScene& compiled = idle().compiled;
  const double cell = compiled.cell();
  const auto toArray = [](vec3 vector) { return std::array{vector.x, vector.y, vector.z}; };
  GridFields fields;
  for (const CellSample& sample : state_->simulation.solver.keptCells()) {
    fields.centres.push_back(toArray((glm::dvec3(sample.cell) + 0.5) * cell + compiled.zero()));
    fields.fractions.push_back(sample.fraction);
    fields.pressures.push_back(float(sample.pressure * compiled.scene().liquid.density * cell * cell));
    fields.velocities.push_back(toArray(float(cell) * sample.velocity));
    fields.divergencesBefore.push_back(sample.divergenceBefore);
    fields.divergencesAfter.push_back(sample.divergenceAfter);
    fields.divergencesWanted.push_back(sample.divergenceWanted);
  }
  return fields;
}

Counters World::counters() {
  Simulation& simulation = idle().simulation;
  const Solver& solver = simulation.solver;
  return {.particles = solver.particles().total(),
          .tiles = solver.tiles().whole().size(),
          .wetTiles = solver.particles().allWetTiles().size(),
          .steps = steps(),
          .pressureIterations = pressureIterations(),
          .filled = state_->compiled.cubicMetresOf(simulation.ledger.filled),
          .emitted = state_->compiled.cubicMetresOf(simulation.ledger.emitted),
          .drained = state_->compiled.cubicMetresOf(simulation.ledger.drained),
          .stored = state_->compiled.cubicMetresOf(simulation.probes.storedVolume()),
          .isAsleep = simulation.sleep.isAsleep()};
}

}  // namespace meniscus
