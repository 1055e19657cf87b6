#include "sim/compiled_scene.h"

#include "core/vectors.h"
#include "geometry/domain_bounds.h"
#include "geometry/mesh/shape_mesh.h"
#include "liquid/sources/added_liquid.h"
#include "liquid/tile_choice.h"
#include "scene/body_checks.h"
#include "scene/moved_scene.h"
#include "scene/scene_limits.h"
#include "scene/sea_checks.h"
#include "sim/compiled_sources.h"
#include "sim/memory.h"
#include "sim/mesh_summaries.h"
#include "sim/scene_warnings.h"
#include "sim/time_step.h"

namespace meniscus {
namespace {

LiquidHistory historyOf(const Scene& scene) {
  LiquidHistory history;
  history.noteSourcesOf(scene);
  return history;
}

/// In cells, without the terms that the grid is too coarse to show.
Cohesion resolvedCohesion(const Scene& scene, const LiquidHistory& history) {
  const auto viscosities = history.viscosities(scene.liquid.viscosity);
  const double mostBondNumber = 10;  // A cell is then about three capillary lengths wide.
  const double mostReynoldsNumber = 100;
  const double cell = scene.domain.cell;
  const double gravity = length(toVector(scene.domain.gravity)) / cell;
  const double tension = scene.liquid.surfaceTension / scene.liquid.density / std::pow(cell, 3);
  const double viscosity = viscosities.max / (cell * cell);
  const double waveSpeed = std::sqrt(gravity + tension);
  return {.viscosity = float(waveSpeed < mostReynoldsNumber * viscosity ? viscosity : 0),
          .tension = float(gravity < mostBondNumber * tension ? tension : 0),
          .contactAngle = float(glm::radians(scene.liquid.contactAngle)),
          .leastViscosity = float(viscosities.min / (cell * cell))};
}

glm::dvec3 zeroOf(const Scene& scene) {
  const Domain& domain = scene.domain;
  glm::dvec3 source = toVector(domain.origin);
  if (scene.start && !scene.start->positions.empty()) source = toVector(scene.start->positions.front());
  if (!scene.emitters.empty() && scene.emitters.front().parent.empty()) {
    const Emitter& emitter = scene.emitters.front();
    source =
        toVector(emitter.keyframes.empty() ? emitter.position
                                           : emitter.keyframes.front().position.value_or(emitter.position));
  }
  if (!scene.fills.empty()) {
    const Shape& fill = scene.fills.front().shape;
    source =
        toVector(fill.position) + glm::dquat(radians(toVector(fill.rotation))) * anchorOf(fill, domain.cell);
  }
  const glm::dvec3 cells =
      clamp(source - toVector(domain.origin), glm::dvec3(0), toVector(domain.size)) / domain.cell;
  const glm::dvec3 isFar = greaterThan(cells, glm::dvec3(limits::preciseCells + 1));
  return toVector(domain.origin) + isFar * floor(cells / double{tileSide}) * (tileSide * domain.cell);
}

/// Counting every particle of far too large a scene would take seconds, so a sample is counted first.
Seeding seedingThatMayFit(Device& device, const Scene& scene, const Container& container,
                          const ShapeSet& fills, const CompiledSea* sea) {
  const auto waves = sea != nullptr ? std::optional(sea->firstWaves()) : std::nullopt;
  const std::uint64_t least = leastSeeds(device, container, fills, waves);
  // A solver with the fewest fields and streams.
  const ShapeSet none(device, std::span<const Shape>(), 1);
  const Solver plainest(device, {.domain = container.domain, .transfer = scene.liquid.transfer}, none);
  bytesIfAffordable(
      device.ranks(), scene,
      {least, std::uint64_t(double(least) / particlesPerCell / tileCells), plainest.unitBytes()},
      "at least ");
  return {device, container, fills, waves};
}

}  // namespace

Scene withPlanesLast(Scene scene) {
  std::ranges::stable_partition(scene.solids,
                                [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
  return scene;
}

CompiledScene::CompiledScene(Device& device, const Scene& scene)
    : ranks_(device.ranks().size()),
      given_((validate(scene), withPlanesLast(scene))),
      zero_(zeroOf(given_)),
      scene_(movedBy(given_, -zero_)),
      history_(historyOf(scene_)),
      solids_(device, scene_),
      bodies_(scene_, solids_),
      fills_(device, shapesOf(scene_.fills), cell()),
      emitterShapes_(device, emitterShapesOf(scene_), cell()),
      emitters_(compileEmitters(scene_, emitterShapes_, bodies_)),
      sea_(scene_.sea ? std::make_unique<CompiledSea>(device, scene_, solids_, fills_) : nullptr),
      solidBins_(binsOfColliders(device, solids_, boundsOf(scene_.domain))),
      container_{.colliders = {.shapes = solids_.view(), .lists = solidBins_.view()},
                 .domain = firstDomain()},
      seeding_(seedingThatMayFit(device, scene_, container_, fills_, sea_.get())) {
  for (uint solid = 0; solid < scene_.solids.size(); ++solid)
    firstPositions_.push_back(bodies_.pose(solid).position);
  const ivec3 cells = cellsOf(container_).size;
  estimate_ = {
      firstParticles(), {cells.x, cells.y, cells.z}, bytesIfAffordable(device.ranks(), scene, size(device))};

  estimate_.warnings = warningsAbout(device, movedBy(scene, -zero_), *this);
  if (!sea_) return;
  bodies_.setDomain(container_.domain);
  estimate_.sea = sea_->summary(cell(), zero_);
  std::ranges::copy(sea_->warnings(scene_), std::back_inserter(estimate_.warnings));
}

Origins CompiledScene::edit(const SceneEdit& edit, double time) {
  Scene moved = movedBy(edit.scene, -zero_);
  Origins kept = edit.solids;
  if (edit.reachesBodies) bodies_.checkMasses(moved);
  emitterShapes_.assign(emitterShapesOf(moved));
  if (edit.reachesBodies) {
    kept = solids_.assign(moved, edit.solids, time);
    bodies_.assign(moved, edit.solids, edit.joints);
    container_.colliders = {};
    const std::vector<glm::dvec3> earlier = std::exchange(firstPositions_, {});
    for (uint solid = 0; const std::optional<uint> origin : edit.solids) {
      firstPositions_.push_back(origin ? earlier[*origin] : bodies_.pose(solid).position);
      ++solid;
    }
  }
  given_ = edit.scene;
  scene_ = std::move(moved);
  history_ = edit.history;
  emitters_ = compileEmitters(scene_, emitterShapes_, bodies_);
  if (sea_) sea_->findFollowed(scene_);
  return kept;
}

std::vector<Birth> CompiledScene::birthsOf(Device& device, const Fill& fill, const Solver& solver) const {
  Scene alone{.domain = scene_.domain, .time = scene_.time, .liquid = scene_.liquid, .fills = {fill}};
  alone.fills[0].shape.position = movedBy(fill.shape.position, -zero_);
  const ShapeSet shape(device, shapesOf(alone.fills), cell());
  return birthsInEmptySpace(device, seedingThatMayFit(device, alone, solver.container(), shape, nullptr),
                            compileFills(alone, shape)[0], scene_.time.seed, solver);
}

Bounds CompiledScene::firstDomain() const { return sea_ ? sea_->layout().domain : boundsOf(scene_.domain); }

void CompiledScene::moveDomain(const Bounds& domain) {
  container_.domain = domain;
  bodies_.setDomain(domain);
}

std::optional<Seam> CompiledScene::seam() const {
  if (!hasHorizon(scene_)) return std::nullopt;
  return sea_->seam(sea_->followed() ? travelOf(*sea_->followed()) : glm::dvec3(0), container_.domain);
}

glm::dvec3 CompiledScene::travelOf(uint solid) const {
  return bodies_.pose(solid).position - firstPositions_.at(solid);
}

SceneSize CompiledScene::size(Device& device) const {
  SolverSettings settings = solverSettings();
  settings.capacity = 0;
  Solver empty(device, settings, solids_);
  declareAttributes(empty.particles());
  std::vector<WetTile> wet;
  for (const ivec3 tile : seeding_.tiles()) wet.push_back({tile, 255});
  const TileNeeds needs{.holdsAir = scene_.domain.air};
  return {firstParticles(),
          chooseTiles(wet, solids_.poses(), empty.container(), needs, empty.tiles().table()).size(),
          empty.unitBytes()};
}

bool CompiledScene::isFarOut() const {
  const glm::dvec3 low = toVector(given_.domain.origin);
  return mostOf(vec3(max(abs(low), abs(low + toVector(given_.domain.size))) / cell())) >
         limits::preciseCells + 1;
}

vec3 CompiledScene::inCells(const Vec3& metres) const { return toVector(metres) / cell(); }

Bounds CompiledScene::pathOfEmitter(std::size_t index) const {
  const Emitter& emitter = scene_.emitters[index];
  return emitter.parent.empty() ? boundsOfPath(emitter.position, emitter.keyframes)
                                : boundsOfPath(solidNamed("emitter", emitter.parent, scene_));
}

Bounds CompiledScene::boundsOfPath(uint solid) const {
  const Solid& source = scene_.solids[solid];
  if (!source.parent.empty()) return boundsOfPath(solidNamed("solid", source.parent, scene_));
  const glm::dvec3 shift = KeyframePath(source, cell()).at(0).worldFromShape * solids_.anchor(solid) * cell();
  return boundsOfPath(source.shape.position, source.keyframes, toPublic(shift));
}

std::uint64_t CompiledScene::firstParticles() const {
  return seeding_.count() + std::uint64_t(std::min(startingParticles(scene_), 1e18));
}

std::uint64_t CompiledScene::firstEmittedId() const {
  if (scene_.time.preroll > 0 || scene_.start)
    return seeding_.count();  // Frame 0 has more than the fills made.
  return std::clamp<std::uint64_t>(scene_.bakedParticles.value_or(0), seeding_.count(),
                                   std::max<std::uint64_t>(particleLimit(ranks_), seeding_.count()));
}

std::uint64_t CompiledScene::mostParticles() const {
  const glm::dvec3 extent = container_.domain.high - container_.domain.low;
  // A little more than the domain holds, so that a full one is reported as that.
  double most =
      std::min(1.02 * particlesPerCell * extent.x * extent.y * extent.z, double(particleLimit(ranks_)));
  if (scene_.liquid.maxParticles) most = *scene_.liquid.maxParticles;
  return std::max<std::uint64_t>(most, firstEmittedId());
}

Bounds CompiledScene::stage() const {
  constexpr float vast = 512;  // Cells.
  Bounds set = emptyBounds();
  for (const PlacedShape& fill : fills_.poses()) set = mergeBounds(set, fill.bounds);
  for (std::size_t index = 0; index < emitters_.size(); ++index) {
    const float radius = emitters_[index].radius();
    set = mergeBounds(set, growBounds(pathOfEmitter(index),
                                      (scene_.emitters[index].shape ? 2.0f : 8.0f) * min(radius, 1e9f)));
  }
  const Bounds domain = firstDomain();
  if (sea_ || !boundsOverlap(set, domain)) return domain;

  set = {max(set.low, domain.low), min(set.high, domain.high)};
  set = growBounds(set, max(mostOf(set.high - set.low), 32.0f));
  const bvec3 isVast = greaterThan(domain.high - domain.low, max(3.0f * (set.high - set.low), vast));
  return {mix(domain.low, max(set.low, domain.low), isVast),
          mix(domain.high, min(set.high, domain.high), isVast)};
}

SolverSettings CompiledScene::solverSettings() const {
  constexpr double atmosphere = 101'325;
  const Liquid& liquid = scene_.liquid;
  SolverSettings settings{
      .domain = container_.domain,
      .gravity = inCells(scene_.domain.gravity),
      .transfer = liquid.transfer,
      .flipRatio = float(liquid.flipRatio),
      .pressureTolerance = float(liquid.pressureTolerance),
      .cohesion = resolvedCohesion(scene_, history_),
      .capacity = uint(std::min<std::uint64_t>(seeding_.count() + history_.addedParticles, ~0u)),
      .mostParticles = uint(mostParticles()),
      .atmosphere = float(scene_.domain.air ? atmosphere / (liquid.density * cell() * cell()) : 0),
      .hasInlets = !scene_.emitters.empty(),
      .isAdaptive = liquid.adaptive};

  for (const Side side : scene_.domain.open) settings.openSides |= 1u << static_cast<uint>(side);

  const bool isViscous = settings.cohesion.viscosity > 0;
  const auto wallOf = [&](const auto& wall, bool moves) {
    return ColliderSettings{.moves = moves,
                            .slip = float(wall.slip.value_or(isViscous ? 0 : 1)),
                            .roughness = float(wall.slip || isViscous ? -1 : wall.roughnessHeight / cell())};
  };
  settings.seaSides = sea_ ? sea_->layout().sides : 0;
  const bool isOverDeepWater = (settings.seaSides >> uint(Side::minusY) & 1) != 0;
  if (!isOverDeepWater) settings.floor = wallOf(scene_.domain, false);
  for (uint solid = 0; solid < scene_.solids.size(); ++solid) {
    settings.solids.push_back(
        wallOf(scene_.solids[solid], bodies_.moves(solid) && solids_.isCollider(solid)));
  }
  return settings;
}

void CompiledScene::declareAttributes(ParticleStore& particles) const {
  if (seeding_.isAnyPartial() || sea_ || scene_.start) particles.declareShares();
  declareSourceAttributes(scene_, particles);
  if (const auto [least, most] = history_.viscosities(scene_.liquid.viscosity); least < most)
    particles.declareViscosities(float(scene_.liquid.viscosity / (cell() * cell())));
}

void CompiledScene::placeParticles(Solver& solver) const {
  // Fewer take little memory, and are left whole for frame 0.
  constexpr uint leastToStartMerged = 1 << 20;
  declareAttributes(solver.particles());
  const bool startsMerged = scene_.liquid.adaptive && seeding_.count() >= leastToStartMerged;
  const std::optional<Bounds> walls =
      startsMerged ? std::optional(wallsOf(solver.container())) : std::nullopt;
  if (ranks_ > 1 && seeding_.count() > 0) solver.setBisection(seeding_.bisection(walls));
  seeding_.place(solver.particles(), compileFills(scene_, fills_), scene_.time.seed, walls);
  solver.resampler().setMergedAway(seeding_.count() - solver.wholeParticles());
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
