#include "liquid/solver.h"

#include <utility>

#include "liquid/balance.h"
#include "liquid/boundary/collision_kernels.h"
#include "liquid/boundary/displacement.h"
#include "liquid/boundary/sweep_kernels.h"
#include "liquid/level_set/boundary_fraction_kernels.h"
#include "liquid/particles/mixing_kernels.h"
#include "liquid/probes/cell_sample_kernels.h"
#include "liquid/tile_choice.h"
#include "liquid/transfer/g2p_fused_kernels.h"
#include "liquid/transfer/p2g_tile_kernels.h"
#include "liquid/viscosity/stray_kernels.h"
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

constexpr uint workspaceFields = 6;
static_assert(workspaceFields >= PoissonSystem::workspaceFields);
constexpr uint unsharedFields = workspaceFields + 3;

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
  return flowFields + flowComponents() + (sharesWorkspace() ? 0 : unsharedFields) +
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

void Solver::extrapolate() {
  const Stage stage(*device_, "extrapolate");
  // Three layers reach the far corner of the stencil of a particle on the surface.
  const int components = flowComponents();
  for (int layer = 0; layer < 3; ++layer) {
    const Floats before = layer % 2 == 0 ? velocity() : extrapolatedVelocity();
    const Floats after = layer % 2 == 0 ? extrapolatedVelocity() : velocity();
    halo().share(before, components, 1);
    device_->run(ExtrapolateLayerArgs{.grid = grid(),
                                      .rows = active_.rows(),
                                      .before = before,
                                      .after = after,
                                      .hasChange = hasChange(),
                                      .isFirst = layer == 0},
                 active_.cellCount());
    if (thinTransfer_) thinTransfer_->correctExtrapolation(before, after, components);
  }

  halo().share(extrapolatedVelocity(), components, settings_.solids.empty() ? 1 : 2);
  const ExtrapolatedFlow flow{.grid = grid(),
                              .velocity = extrapolatedVelocity(),
                              .transferred = transferredVelocity(),
                              .openShare = colliders_.cut().openShare,
                              .step = stepLength(),
                              .hasChange = hasChange()};
  device_->run(EnforceWallVelocityArgs{.flow = flow,
                                       .rows = active_.rows(),
                                       .target = velocity(),
                                       .released = released(),
                                       .walls = wallsOf(container()),
                                       .floorSlip = settings_.floor.slip},
               active_.cellCount());
  if (settings_.solids.empty()) return;
  device_->run(EnforceColliderVelocityArgs{.flow = flow,
                                           .cut = colliders_.cut(),
                                           .rows = active_.rows(),
                                           .target = velocity(),
                                           .released = released()},
               active_.cellCount());
}

FlipBlend Solver::flipBlend() const {
  if (settings_.transfer != Transfer::aflip) return {.ratio = hasChange() ? settings_.flipRatio : 0.0f};
  const Cohesion& cohesion = settings_.cohesion;
  // Motion finer than the grid is damped as fast as the grid's own shortest waves swing, as eddies turn over,
  // and as viscosity would damp it. Violent flow is then about as calm as with APIC at the automatic step, at
  // any step.
  return {.ratio = 1,
          .picRate =
              gridFrequency(settings_.gravity, cohesion) + min(cohesion.leastViscosity, cohesion.viscosity),
          .picPerStrain = 12};
}

vec2 Solver::flightRange() const {
  return settings_.cohesion.viscosity > 0 ? viscousFlightRange : meniscus::flightRange;
}

void Solver::shareVelocity(Reach reach) const { halo().share(velocity(), flowComponents(), reach); }

FlowFields Solver::sortFields() const {
  return {fraction(), colliders_.cut().solidDistance, flightRange().x, colliders_.count() > 0};
}

bool Solver::onlyG2pMovesParticles() const {
  return colliders_.count() == 0 && !projection_.tension() && settings_.cohesion.viscosity == 0 &&
         !resampler_.isActive();
}

void Solver::g2p(const G2pContext& context) {
  std::optional<Stage> stage(std::in_place, *device_, "to_particles");
  if (sharesWorkspace()) projection_.findShift(active_, projectedFraction(), shift());
  halo().share(shift(), 3, thinTransfer_ ? Reach(2) : Reach(0, 1));
  shareVelocity(thinTransfer_ ? Reach(4) : context.reach);
  const G2pArgs transfer{.grid = grid(),
                         .source = particles_.sorted(),
                         .target = particles_.moved(),
                         .affine = particles_.affine(),
                         .velocity = velocity(),
                         .change = velocityChange(),
                         .shift = shift(),
                         .fraction = correctedFraction(),
                         .step = stepLength(),
                         .walls = wallsForParticles(container()),
                         .flip = flipBlend(),
                         .hasAffine = hasAffine(),
                         .flightRange = flightRange()};
  if (context.isNextTheSort && particles_.sortsAhead() && onlyG2pMovesParticles()) {
    device_->run(G2pAndLocateArgs{.first = transfer, .second = particles_.locateEarly(sortFields())},
                 particles_.count());
  } else {
    device_->run(transfer, particles_.count());
  }
  if (context.moveSolids) {
    stage.reset();
    context.moveSolids();
    stage.emplace(*device_, "to_particles");
  }
  if (thinTransfer_) thinTransfer_->correctG2p(transfer, particles_.bins(), released());
  if (const auto& tension = projection_.tension())
    tension->kickSheets(particles_, growBounds(transfer.walls, -wallGap));
  if (settings_.cohesion.viscosity > 0) gatherStrays();
  if (colliders_.anyMoves()) solidTravel_ = colliders_.listMovedShapes();
  collide(particles_.sorted(), particles_.moved(), particles_.count());
}

void Solver::resample(std::uint64_t firstId) {
  mergedInStep_ = resampler_.apply(particles_, colliders_.cut(), firstId);
}

void Solver::mix(float rate) const {
  const SourceStreams streams = particles_.sourceStreams();
  if (rate == 0 || (streams.carried & carriesDye) == 0) return;
  const Stage stage(*device_, "mixing");
  device_->run(MixDyeArgs{.cut = colliders_.cut(),
                          .rows = active_.rows(),
                          .bins = particles_.bins(),
                          .particles = particles_.sorted(),
                          .streams = streams,
                          .step = stepLength(),
                          .rate = rate},
               active_.cellCount());
}

void Solver::gatherStrays() {
  // About as fast as gravity and tension move a cell of liquid, against its inertia or its viscosity.
  const float frequency = gridFrequency(settings_.gravity, settings_.cohesion);
  const float speed = 0.3f * frequency * min(1.0f, 10 * frequency / settings_.cohesion.viscosity);
  device_->run(GatherStraysArgs{.cut = colliders_.cut(),
                                .source = particles_.sorted(),
                                .target = particles_.moved(),
                                .fraction = fraction(),
                                .step = stepLength(),
                                .speed = speed},
               particles_.count());
}

void Solver::collide(const Particles& before, const Particles& after, Count count) const {
  if (colliders_.count() == 0) return;
  device_->run(CollideParticlesArgs{.cut = colliders_.cut(),
                                    .before = before,
                                    .after = after,
                                    .step = stepLength(),
                                    .solidTravel = solidTravel_},
               count);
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

void Solver::sortAndP2g() {
  sort();
  if (const std::vector<ivec3> changes = tiles_.takeChanges(); !changes.empty() || colliders_.anyMoves()) {
    const Stage stage(*device_, "cut_cells");
    colliders_.cutAgain(changes);
  }
  p2g();
}

void Solver::setBisection(const Bisection& bisection) {
  tiles_.assign({}, {}, bisection);
  isBisectionSet_ = true;
}

void Solver::chooseTiles() {
  const TileNeeds needs{.hasWideHalo = settings_.cohesion.tension > 0,
                        .holdsAir = settings_.atmosphere > 0 || rooms() != nullptr};
  const std::vector<WetTile>& wet = particles_.allWetTiles();
  std::vector<ivec3> chosen =
      meniscus::chooseTiles(wet, colliders_.shapes().poses(), container(), needs, tiles_.whole());
  if (!device_->isSplit()) return tiles_.assign(std::move(chosen));

  // Particles that are about to leave need their tiles until then.
  std::vector<ivec3> held(particles_.wetTiles().size());
  std::ranges::transform(particles_.wetTiles(), held.begin(), &WetTile::tile);
  const Bisection before = tiles_.bisection();
  const Bisection next = std::exchange(isBisectionSet_, false) ? before : bisectionFor(before, wet, chosen);
  tiles_.assign(std::move(chosen), held, next);
  if (next != before) projection_.sharePressure();
}

void Solver::sort() {
  std::optional<Stage> stage(std::in_place, *device_, "sort");
  const auto gather = [&](const Permutation& permutation) {
    stage.emplace(*device_, "to_grid");
    sumIntoWindows(particles_.moved(), permutation);
    stage.emplace(*device_, "sort");
  };
  if (sharesWorkspace()) active_.clear(workspace_, workspaceFields);
  colliders_.followTiles();
  particles_.locate(sortFields());
  projection_.readBackResults();
  particles_.receiveCensus(gather);
  chooseTiles();
  particles_.sort(gather);
  particles_.dropRemoved(std::exchange(mergedInStep_, 0));
  resampler_.receiveCounts();
  particles_.fetchGhosts({2, thinTransfer_ ? 2 : 1});  // All that give weight to the low faces of own cells.
  particles_.selectActiveRows(active_);
}

P2gArgs Solver::p2gOf(const Particles& particles) const {
  return {.grid = grid(),
          .particles = particles,
          .bins = particles_.bins(),
          .wetSlots = particles_.wetSlots(),
          .wetTileCount = particles_.wetAndGhostTileCount().counter,
          .rows = active_.rows(),
          .affine = particles_.affine(),
          .order = particles_.order(),
          .sums = scratch(),
          .hasAffine = hasAffine()};
}

void Solver::sumIntoWindows(const Particles& particles, const Permutation& gather) {
  device_->reserve(windows_, std::size_t{3} * windowFaces * tiles_.table().size());
  device_->run(P2gIntoTilesArgs{.transfer = p2gOf(particles), .windows = windows_, .gather = gather},
               particles_.wetAndGhostTileCount(3 * workgroupSize));
}

void Solver::p2g() {
  const Stage stage(*device_, "to_grid");
  const P2gArgs transfer = p2gOf(particles_.sorted());
  const Floats openShare = colliders_.cut().openShare;
  if (device_->isHost()) {
    device_->run(transfer, active_.cellCount());
  } else {
    if (!particles_.sortsAhead()) sumIntoWindows(particles_.sorted(), {});
    const MergeP2gTilesArgs merge{.transfer = transfer, .windows = windows_};
    if (!device_->isSplit() && !thinTransfer_)
      return device_->run(FinishP2gTilesArgs{.merge = merge,
                                             .openShare = openShare,
                                             .fraction = fraction(),
                                             .velocity = transferredVelocity()},
                          active_.cellCount());
    device_->run(merge, active_.cellCount());
  }
  halo().share(scratch(3), 3, {0, 1});
  device_->run(MeasureFractionArgs{.grid = grid(),
                                   .rows = active_.rows(),
                                   .sums = scratch(),
                                   .openShare = openShare,
                                   .fraction = fraction()},
               active_.cellCount());
  if (thinTransfer_) thinTransfer_->correctP2g(transfer, fraction(), particles_.ghosts());
  device_->run(
      NormaliseP2gArgs{
          .grid = grid(), .rows = active_.rows(), .sums = scratch(), .velocity = transferredVelocity()},
      active_.cellCount());
  halo().share(fraction(), 1, 4);
  shareTransferredVelocity();
}

}  // namespace meniscus
