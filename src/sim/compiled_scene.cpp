#include "sim/compiled_scene.h"

#include "core/vectors.h"
#include "grid/grid_layout.h"
#include "scene/scene_limits.h"
#include "sim/memory.h"
#include "sim/mesh_summaries.h"
#include "sim/scene_warnings.h"
#include "sim/time_step.h"

namespace meniscus {
namespace {

/// A side that is a whole number of cells but for rounding becomes exactly that.
vec3 extentOf(const Domain& domain) {
  const glm::dvec3 exact = toVector(domain.size) / domain.cell;
  return mix(exact, round(exact), lessThan(abs(exact - round(exact)), glm::dvec3(1e-3)));
}

/// The least and the greatest among the liquid's sources.
std::ranges::min_max_result<double> viscositiesOf(const Scene& scene) {
  std::vector<double> all;
  all.reserve(scene.fills.size() + scene.emitters.size());
  for (const Fill& fill : scene.fills) all.push_back(fill.viscosity.value_or(scene.liquid.viscosity));
  for (const Emitter& emitter : scene.emitters)
    all.push_back(emitter.viscosity.value_or(scene.liquid.viscosity));
  return std::ranges::minmax(all.empty() ? std::vector{scene.liquid.viscosity} : all);
}

/// In cells, without the terms that the grid is too coarse to show.
Cohesion resolvedCohesion(const Scene& scene) {
  const double mostBondNumber = 10;  // A cell is then about three capillary lengths wide.
  const double mostReynoldsNumber = 100;
  const double cell = scene.domain.cell;
  const double gravity = length(toVector(scene.domain.gravity)) / cell;
  const double tension = scene.liquid.surfaceTension / scene.liquid.density / std::pow(cell, 3);
  const double viscosity = viscositiesOf(scene).max / (cell * cell);
  const double waveSpeed = std::sqrt(gravity + tension);
  return {.viscosity = float(waveSpeed < mostReynoldsNumber * viscosity ? viscosity : 0),
          .tension = float(gravity < mostBondNumber * tension ? tension : 0),
          .contactAngle = float(glm::radians(scene.liquid.contactAngle)),
          .leastViscosity = float(viscositiesOf(scene).min / (cell * cell))};
}

/// Counting every particle of far too large a scene would take seconds, so a sample is counted first.
Seeding seedingThatMayFit(Device& device, const Scene& scene, const Container& container,
                          const ShapeSet& fills) {
  const std::uint64_t least = leastSeeds(device, container, fills);
  bytesIfAffordable(scene, {least, least, cellsCovering(container.extent), resolvedCohesion(scene), false},
                    "at least ");
  return {device, container, fills};
}

}  // namespace

Scene withPlanesLast(Scene scene) {
  std::ranges::stable_partition(scene.solids,
                                [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
  return scene;
}

CompiledScene::CompiledScene(Device& device, const Scene& scene)
    : scene_((validate(scene), withPlanesLast(scene))),
      solids_(device, scene_),
      bodies_(scene_, solids_),
      fills_(device, shapesOf(scene_.fills), cell()),
      solidBins_(binsOfColliders(device, solids_, extentOf(scene.domain))),
      container_{.colliders = {.shapes = solids_.view(), .lists = solidBins_.view()},
                 .extent = extentOf(scene.domain)},
      seeding_(seedingThatMayFit(device, scene_, container_, fills_)),
      isOnCpu_(device.info().kind == DeviceKind::cpu) {
  const ivec3 cells = cellsCovering(container_.extent);
  estimate_ = {seeding_.count(),
               {cells.x, cells.y, cells.z},
               bytesIfAffordable(scene, {seeding_.count(), capacity(), cells, resolvedCohesion(scene),
                                         std::ranges::any_of(solids().poses(), &PlacedShape::isThin)})};

  estimate_.warnings = warningsAbout(device, scene, *this);
}

vec3 CompiledScene::inCells(const Vec3& metres) const { return toVector(metres) / cell(); }

Bounds CompiledScene::boundsOfPath(uint solid) const {
  const Solid& source = scene_.solids[solid];
  const glm::dvec3 shift = KeyframePath(source, cell()).at(0).worldFromShape * solids_.anchor(solid) * cell();
  return boundsOfPath(source.shape.position, source.keyframes, toPublic(shift));
}

std::vector<DiscEmitter> CompiledScene::discEmitters() const {
  std::vector<DiscEmitter> discEmitters;
  discEmitters.reserve(scene_.emitters.size());
  for (const Emitter& emitter : scene_.emitters)
    discEmitters.emplace_back(emitter, cell(), scene_.liquid.viscosity);
  return discEmitters;
}

std::uint64_t CompiledScene::firstEmittedId() const {
  return std::clamp<std::uint64_t>(scene_.bakedParticles.value_or(0), seeding_.count(),
                                   std::max<std::uint64_t>(limits::particles, seeding_.count()));
}

std::uint64_t CompiledScene::capacity() const {
  double wanted = double(firstEmittedId());
  for (const DiscEmitter& discEmitter : discEmitters())
    wanted += discEmitter.mostParticlesUntil(scene_.time.duration);
  const vec3 extent = container_.extent;
  // A little more than the domain holds, so that a full one is reported as that.
  wanted =
      std::min({wanted, 1.02 * particlesPerCell * extent.x * extent.y * extent.z, double{limits::particles}});
  if (scene_.liquid.maxParticles && !scene_.emitters.empty()) wanted = *scene_.liquid.maxParticles;
  return std::max<std::uint64_t>(wanted, firstEmittedId());
}

SolverSettings CompiledScene::solverSettings() const {
  constexpr double atmosphere = 101'325;
  const Liquid& liquid = scene_.liquid;
  SolverSettings settings{
      .extent = container_.extent,
      .gravity = inCells(scene_.domain.gravity),
      .transfer = liquid.transfer,
      .flipRatio = float(liquid.flipRatio),
      .pressureTolerance = float(liquid.pressureTolerance),
      .cohesion = resolvedCohesion(scene_),
      .capacity = uint(capacity()),
      .atmosphere = float(scene_.domain.air ? atmosphere / (liquid.density * cell() * cell()) : 0),
      .hasInlets = !scene_.emitters.empty()};
  // A GPU goes over a whole domain sooner than it is waited for. Spray flies far from the liquid.
  const uint leastCellsToFollow = 1 << 18;
  settings.followsLiquid = isOnCpu_ && volumeOf(cellsCovering(container_.extent)) >= leastCellsToFollow &&
                           !scene_.whitewater.enabled;
  for (const Side side : scene_.domain.open) settings.openSides |= 1u << static_cast<uint>(side);

  const bool isViscous = settings.cohesion.viscosity > 0;
  const auto wallOf = [&](const auto& wall, bool moves) {
    return ColliderSettings{.moves = moves,
                            .slip = float(wall.slip.value_or(isViscous ? 0 : 1)),
                            .roughness = float(wall.slip || isViscous ? -1 : wall.roughnessHeight / cell())};
  };
  settings.floor = wallOf(scene_.domain, false);
  for (uint solid = 0; solid < scene_.solids.size(); ++solid) {
    settings.solids.push_back(wallOf(scene_.solids[solid], bodies_.moves(solid)));
  }
  return settings;
}

void CompiledScene::placeParticles(ParticleStore& particles) const {
  std::vector<vec3> velocities(scene_.fills.size());
  std::ranges::transform(scene_.fills, velocities.begin(),
                         [&](const Fill& fill) { return inCells(fill.velocity); });
  const auto inCellsSquared = [&](double viscosity) { return float(viscosity / (cell() * cell())); };
  std::vector<float> viscosities(scene_.fills.size());
  std::ranges::transform(scene_.fills, viscosities.begin(), [&](const Fill& fill) {
    return inCellsSquared(fill.viscosity.value_or(scene_.liquid.viscosity));
  });
  if (const auto [least, most] = viscositiesOf(scene_); least < most)
    particles.declareViscosities(inCellsSquared(scene_.liquid.viscosity));
  seeding_.place(particles, velocities, viscosities);
}

SceneEstimate estimate(const Scene& scene) {
  const std::unique_ptr<Device> device = openDevice({DeviceKind::cpu});
  const CompiledScene compiled(*device, scene);
  SceneEstimate expected = compiled.estimate();
  expected.steps = estimateSteps(compiled);
  expected.meshes = summariseMeshes(scene);
  return expected;
}

}  // namespace meniscus
