#include "liquid/solver.h"

#include <utility>

#include "liquid/boundary/displacement.h"
#include "liquid/level_set/boundary_fraction_kernels.h"
#include "liquid/probes/cell_sample_kernels.h"
#include "liquid/transfer/p2g_tile_kernels.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

/// After the flow come, if the set has them: scratch and the shift; and the corrected fraction.
enum Field : uint {
  fractionField = 0,
  projectedFractionField,
  releasedField,
  transferredField,
  flowFields = transferredField + 3
};

bool mayFillARoom(const SolverSettings& settings) {
  const vec3 extent = settings.domain.high - settings.domain.low;
  return settings.hasInlets || !settings.solids.empty() ||
         (settings.seaSides == 0 &&
          float(settings.capacity) > 0.5f * particlesPerCell * extent.x * extent.y * extent.z);
}

}  // namespace

Solver::Solver(Device& device, const SolverSettings& settings, const ShapeSet& solids)
    : device_(&device),
      settings_(settings),
      gravity_(settings.gravity),
      state_(device.allocate<StepState>(1)),
      tiles_(device),
      particles_(device, tiles_, settings.capacity / device.ranks().size(), hasAffine(),
                 std::ranges::any_of(solids.poses(), &PlacedShape::isThin)),
      resampler_(device),
      active_(device, tiles_, activeComponents()),
      colliders_(device, tiles_,
                 {.domain = settings.domain, .openSides = settings.openSides, .seaSides = settings.seaSides},
                 solids, settings.solids, settings.hasInlets || settings.seaSides != 0),
      workspace_(sharesWorkspace() ? tiles_.allocateField(workspaceFields) : TileArray()),
      projection_(device, colliders_, state_, workspace_, projectionSettings()) {
  // Cut cells are right only within four cells of the ghosts' edge.
  if (settings.cohesion.tension > 0) tiles_.setGhostDepth(Tension::reach + 4);
  chooseWallTreatments();
}

ProjectionSettings Solver::projectionSettings() const {
  return {.gravity = settings_.gravity,
          .tolerance = settings_.pressureTolerance,
          .cohesion = settings_.cohesion,
          .atmosphere = settings_.atmosphere,
          .floorSlip = settings_.floor.slip,
          .findsRooms = mayFillARoom(settings_),
          .hasForcing = settings_.seaSides != 0,
          .anySolidMoves = colliders_.anyMoves()};
}

void Solver::chooseWallTreatments() {
  const auto hasWallLaw = [](const ColliderSettings& wall) { return wall.roughness >= 0; };
  friction_.reset();
  if (hasWallLaw(settings_.floor) || std::ranges::any_of(settings_.solids, hasWallLaw))
    friction_.emplace(*device_, colliders_, stepLength(), settings_.cohesion.leastViscosity,
                      settings_.floor.roughness);
  if (!colliders_.anyIsThin()) thinTransfer_.reset();
  if (colliders_.anyIsThin() && !thinTransfer_) thinTransfer_.emplace(*device_, colliders_, active_);
}

void Solver::configure(const SolverSettings& settings, const Origins& origins) {
  settings_ = settings;
  gravity_ = settings.gravity;
  colliders_.assign(settings.solids, origins, settings.hasInlets || settings.seaSides != 0);
  particles_.keepOldVelocities(colliders_.anyIsThin());
  active_.setComponents(activeComponents());
  projection_.configure(projectionSettings());
  chooseWallTreatments();
}

UnitBytes Solver::unitBytes() const {
  // The multigrid's coarser grids have a seventh as many cells and fewer fields. A tile's bins have starts,
  // and counts in the sort.
  const std::size_t ofSort = std::size_t{3} * tileCells * sizeof(uint);
  return {particles_.bytesPerParticle(), tiles_.bytesPerTile() * 15 / 14 + ofSort +
                                             (device_->isHost() ? 0 : sizeof(vec2) * 3 * windowFaces)};
}

Floats Solver::fraction() const { return active_.field(fractionField); }
Floats Solver::projectedFraction() const { return active_.field(projectedFractionField); }
Floats Solver::released() const { return active_.field(releasedField); }
Floats Solver::transferredVelocity() const { return active_.field(transferredField); }
Floats Solver::velocity() const { return active_.field(flowFields); }
Floats Solver::velocityChange() const { return hasChange() ? active_.field(flowFields + 3) : Floats{}; }

Floats Solver::scratch(uint component) const {
  return sharesWorkspace() ? workspace_.floats(component)
                           : active_.field(flowFields + flowComponents() + component);
}

Floats Solver::shift() const { return scratch(sharesWorkspace() ? 0 : workspaceFields); }

uint Solver::activeComponents() const {
  return flowFields + flowComponents() + (sharesWorkspace() ? 0 : workspaceFields + 3) +
         (correctsBoundaryFraction() ? 1 : 0);
}

Floats Solver::correctedFraction() const {
  return correctsBoundaryFraction() ? active_.field(activeComponents() - 1) : fraction();
}

/// Where tension acts, a surface meets a solid at the contact angle and is not level.
bool Solver::correctsBoundaryFraction() const {
  return !settings_.solids.empty() && settings_.gravity != vec3(0) && settings_.cohesion.tension == 0;
}

void Solver::correctBoundaryFraction() {
  const Stage stage(*device_, "shores");
  const vec3 pull = abs(gravity_);
  const int axis = pull.y >= max(pull.x, pull.z) ? 1 : pull.x >= pull.z ? 0 : 2;
  device_->run(CorrectBoundaryFractionArgs{.cut = colliders_.cut(),
                                           .rows = active_.rows(),
                                           .fraction = fraction(),
                                           .correctedFraction = correctedFraction(),
                                           .upAxis = axis,
                                           .upSign = gravity_[axis] < 0 ? 1 : -1},
               active_.cellCount());
  halo().share(correctedFraction(), 1, 2);
}

void Solver::setGravity(vec3 gravity) {
  gravity_ = gravity;
  projection_.setGravity(gravity);
}

float Solver::beginStep(float duration) {
  beginStep(duration, 0.5f * (step_.duration + duration));
  return step_.kickDuration;
}

void Solver::beginStep(float duration, float kickDuration) {
  step_ = {duration, kickDuration, gravity_ * kickDuration};
  device_->upload(stepState(), {StepState{.step = step_}});
}

void Solver::project(const OpenInlets& inlets, const Shapes& drains, std::span<FreeBody> bodies,
                     const Forcing& ofSea) {
  if (correctsBoundaryFraction()) correctBoundaryFraction();
  if (settings_.isAdaptive) resampler_.findDepths(particles_, colliders_.cut(), fraction());
  const ProjectionFields fields{.unreleased = correctedFraction(),
                                .released = released(),
                                .fraction = projectedFraction(),
                                .transferred = transferredVelocity(),
                                .velocity = velocity(),
                                .change = velocityChange(),
                                .shift = sharesWorkspace() ? Floats{} : shift(),
                                .density = fraction(),
                                .homes = thinTransfer_ ? thinTransfer_->homes() : ParticleHomes{}};
  projection_.apply(active_, fields,
                    {.particles = &particles_,
                     .resampler = &resampler_,
                     .inlets = &inlets,
                     .bodies = bodies,
                     .enclosure = {lids(), drains},
                     .kickDuration = step_.kickDuration,
                     .forcing = ofSea});
  if (keptCells_) sampleCells();
  if (friction_)
    friction_->apply(active_,
                     {.fraction = projectedFraction(),
                      .pressure = projection_.pressure(),
                      .velocity = velocity(),
                      .change = velocityChange(),
                      .scratch = scratch()},
                     particles_, bodies);
  colliders_.sendMotions();
}

void Solver::keepCells(bool keeps) {
  if (!keeps) keptCells_.reset();
  if (keeps && !keptCells_) keptCells_.emplace();
}

void Solver::sampleCells() {
  device_->reserve(*keptCells_, std::size_t{tileCells} * tiles_.table().size());
  device_->clear(*keptCells_);
  device_->run(SampleCellsArgs{.cut = colliders_.cut(),
                               .rows = active_.rows(),
                               .fraction = projectedFraction(),
                               .pressure = projection_.pressure(),
                               .transferred = transferredVelocity(),
                               .projected = velocity(),
                               .inletFlux = colliders_.inletFlux(),
                               .step = stepLength(),
                               .samples = *keptCells_,
                               .hasInletFlux = colliders_.inletFlux().at != nullptr},
               active_.cellCount());
}

std::vector<CellSample> Solver::keptCells() const {
  if (!keptCells_) throw InputError("no fields are kept; turn keepFields on, and then step");
  std::vector<CellSample> cells = device_->download(*keptCells_);
  std::erase_if(cells, [](const CellSample& cell) { return cell.fraction == 0; });
  return cells;
}

std::vector<SpatialVector> Solver::colliderWrenches() const {
  std::vector<SpatialVector> wrenches = projection_.colliderWrenches(fraction(), transferredVelocity());
  if (!friction_ || step_.kickDuration == 0) return wrenches;
  std::ranges::transform(wrenches, friction_->impulses(fraction(), transferredVelocity()), wrenches.begin(),
                         [&](const SpatialVector& wrench, const SpatialVector& impulse) {
                           return wrench + 1 / step_.kickDuration * impulse;
                         });
  return wrenches;
}

/// The top, and the side that gravity points away from.
uint Solver::lids() const {
  const int axis = dominantAxis(gravity_);
  return 1u << uint(Side::plusY) | (gravity_[axis] > 0 ? 1u : 2u) << 2 * axis;
}

void Solver::reopen() {
  beginStep(step_.duration, step_.kickDuration);  // Clears the last step's tallies.
  particles_.reopen();
}

std::uint64_t Solver::reopen(const SolverSettings& settings, const Origins& origins) {
  const auto isNearLiquid = [&](const Bounds& bounds) {
    const CellRegion tiles = tilesOf(colliders_.regionAround(bounds, 2));
    return std::ranges::any_of(particles_.wetTiles(),
                               [&](const WetTile& wet) { return isInRegion(tiles, wet.tile); });
  };
  std::optional<Displacement> displacement;
  if (std::ranges::any_of(colliders_.changesSinceCut(origins), isNearLiquid))
    displacement.emplace(*device_, tiles_, colliders_.cut(), fraction(), particles_);
  configure(settings, origins);
  reopen();
  const Displacement::Lost lost =
      displacement ? displacement->apply(colliders_.cut(), gravity_) : Displacement::Lost{};
  mergedInStep_ += lost.particles;
  return lost.volume;
}

}  // namespace meniscus
