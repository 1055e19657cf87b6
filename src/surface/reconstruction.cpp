#include "surface/reconstruction.h"

#include <numeric>

#include "surface/anisotropic_kernels.h"
#include "surface/brick_kernels.h"
#include "surface/bulge_kernels.h"
#include "surface/drop_kernels.h"
#include "surface/dye_kernels.h"
#include "surface/ellipsoid_kernels.h"
#include "surface/isotropic_kernels.h"
#include "surface/smoothing_kernels.h"
#include "surface/thin_wall_kernels.h"

namespace meniscus {

Reconstruction::Reconstruction(Device& device, const Solver& solver, SurfaceKernel kernel, float smoothing)
    : device_(&device),
      solver_(&solver),
      kernel_(kernel),
      smoothing_(smoothing),
      isOnCpu_(device.info().kind == DeviceKind::cpu),
      field_(device, solver.container().domain) {
  if (kernel == SurfaceKernel::anisotropic) bodyFraction_ = solver.tiles().allocateField();
}

UnitBytes Reconstruction::unitBytes(SurfaceKernel kernel) {
  const std::size_t ofField = sizeof(float) * 8 * (brickNodes + maskWords);
  if (kernel == SurfaceKernel::isotropic) return {0, ofField};
  return {sizeof(float) + sizeof(uint), ofField + 2 * tileCells * sizeof(float)};
}

void Reconstruction::update(const SeaDisplacement* sea) {
  const Solver& solver = *solver_;
  isDyeCurrent_ = false;
  margin_ = sea != nullptr ? sea->margin() : 0;
  field_.setDomain(solver.container().domain);
  // With the solver's slots, bricks are shared among ranks as cells are.
  const TileTable& table = solver.tiles().table();
  field_.layOut(table.tiles(), device_->isSplit() ? table.slots() : std::vector<uint>());
  solver.halo().share(solver.fraction(), 1, tileSide);
  solver.halo().share(solver.colliders().cut().openShare, 1, tileSide);
  device_->reserve(isReached_, field_.brickCount());
  const CellRegion domain = cellsOf(solver.container());
  const LiquidView liquid{.grid = solver.grid(),
                          .particles = solver.particles().sorted(),
                          .bins = solver.particles().bins(),
                          .fraction = solver.fraction(),
                          .openShare = solver.colliders().cut().openShare,
                          .cut = solver.colliders().cut(),
                          .low = domain.low,
                          .high = domain.low + domain.size};
  if (kernel_ == SurfaceKernel::isotropic) {
    fillIsotropic(liquid);
  } else {
    fillAnisotropic(liquid);
  }
  if (sea != nullptr) {
    sea->apply(field_);
    shareNodes();
  }
  field_.findCrossings();
}

DyeField Reconstruction::dye() {
  const ParticleStore& particles = solver_->particles();
  if ((particles.sourceStreams().carried & carriesDye) == 0) return {};
  if (!std::exchange(isDyeCurrent_, true)) {
    const Stage stage(*device_, "dye");
    device_->reserve(dyes_, solver_->grid().fieldSize);
    device_->clear(dyes_);
    device_->run(GatherDyeArgs{.cut = solver_->colliders().cut(),
                               .rows = solver_->activeRows().rows(),
                               .bins = particles.bins(),
                               .particles = particles.sorted(),
                               .streams = particles.sourceStreams(),
                               .cells = dyes_},
                 solver_->activeRows().cellCount());
  }
  return {.grid = solver_->grid(), .cells = dyes_, .exists = 1};
}

void Reconstruction::keepOwnBricks(Uints flags) const {
  const TileTable& table = solver_->tiles().table();
  std::vector<uint> all = device_->download(flags, field_.brickCount());
  std::vector<uint> own(all.size());
  for (const ivec3 tile : solver_->tiles().own()) {
    const std::size_t first = std::size_t{8} * table.slotOf(tile);
    std::copy_n(&all[first], 8, &own[first]);
  }
  device_->upload(flags, own);
  solver_->halo().shareByTile(flags, 8);
}

void Reconstruction::shareNodes() {
  if (!device_->isSplit()) return;
  const std::vector<uint> slots = device_->download(field_.detailedBricks().slots(), field_.brickCount() + 1);
  solver_->halo().shareItems(asWords(field_.view().nodes), brickNodes, [&](std::size_t tile) {
    std::vector<uint> detailed(slots[8 * tile + 8] - slots[8 * tile]);
    std::iota(detailed.begin(), detailed.end(), slots[8 * tile]);
    return detailed;
  });
}

void Reconstruction::chooseBricks(const LiquidView& liquid) {
  IndexSet& bricks = field_.detailedBricks();
  device_->run(ClassifyBricksArgs{.liquid = liquid,
                                  .field = field_.view(),
                                  .isReached = isReached_,
                                  .marks = bricks.marks(),
                                  .margin = margin_},
               field_.brickCount());
  if (device_->isSplit()) {
    keepOwnBricks(bricks.marks());
    keepOwnBricks(field_.view().isFull);
  }
  bricks.compact();
}

void Reconstruction::partAtThinWalls(const LiquidView& body, const Ellipsoids& ellipsoids) {
  if (!solver_->colliders().anyIsThin()) return;
  const IndexSet& bricks = field_.detailedBricks();
  device_->run(PartNodesAtThinWallsArgs{.body = body,
                                        .ellipsoids = ellipsoids,
                                        .field = field_.view(),
                                        .detailedBricks = bricks.members(),
                                        .isReached = isReached_,
                                        .hasEllipsoids = kernel_ == SurfaceKernel::anisotropic},
               bricks.count(brickNodes));
}

void Reconstruction::smooth(const LiquidView& liquid) {
  const float pairs = ceil(4 * smoothing_);
  if (pairs == 0) return;
  device_->reserve(scratch_, liquid.grid.fieldSize);
  device_->clear(scratch_);
  const Floats own = bodyFraction_;
  const Floats other{reinterpret_cast<float*>(scratch_.from(0).at)};
  const float share = 0.65f * sqrt(4 * smoothing_ / pairs);
  const RowSet& active = solver_->activeRows();
  for (int pair = 0; pair < int(pairs); ++pair) {
    active.halo().share(own, 1, 3);
    device_->run(
        SmoothBodyArgs{
            .liquid = liquid, .rows = active.rows(), .source = own, .target = other, .share = share},
        active.cellCount());
    active.halo().share(other, 1, 3);
    device_->run(
        SmoothBodyArgs{
            .liquid = liquid, .rows = active.rows(), .source = other, .target = own, .share = -share},
        active.cellCount());
  }
}

void Reconstruction::restoreDrops(const LiquidView& liquid) {
  device_->reserve(scratch_, liquid.grid.fieldSize);
  device_->clear(scratch_);
  device_->clear(isReached_);
  const RowSet& active = solver_->activeRows();
  const IndexSet& bricks = field_.detailedBricks();
  device_->run(MeasureDropsArgs{.liquid = liquid,
                                .field = field_.view(),
                                .rows = active.rows(),
                                .shifts = scratch_,
                                .isShifted = isReached_},
               active.cellCount());
  active.halo().collect(scratch_, 1, tileSide, maxWords);
  active.halo().share(scratch_.from(0), 1, 1);
  active.halo().collectFlags(isReached_, 8);
  device_->run(ShiftDropsArgs{.grid = liquid.grid,
                              .field = field_.view(),
                              .detailedBricks = bricks.members(),
                              .shifts = scratch_,
                              .isShifted = isReached_},
               bricks.count(brickNodeSide));
  shareNodes();
}

void Reconstruction::fillIsotropic(const LiquidView& liquid) {
  chooseBricks(liquid);
  const IndexSet& bricks = field_.detailedBricks();
  device_->run(
      FillIsotropicNodesArgs{.liquid = liquid, .field = field_.view(), .detailedBricks = bricks.members()},
      bricks.count(brickNodes));
  partAtThinWalls(liquid, {});
  shareNodes();
}

void Reconstruction::fillAnisotropic(const LiquidView& liquid) {
  const uint particles = solver_->particles().count();
  const GhostParticles& ghosts = solver_->particles().ghosts();
  const uint withGhosts = particles + ghosts.count();
  device_->reserve(thinShare_, withGhosts);
  device_->reserve(ellipsoidSlots_, withGhosts + 1);
  Ellipsoids ellipsoids{.thinShare = thinShare_, .slots = ellipsoidSlots_};
  device_->run(FindThinParticlesArgs{.liquid = liquid, .ellipsoids = ellipsoids}, particles);
  ghosts.share(asWords(thinShare_));
  ghosts.share(ellipsoidSlots_);
  device_->scan(ellipsoidSlots_, ellipsoidSlots_, withGhosts);

  // A GPU has room for every particle to be thin, since to count them would take a wait.
  const std::size_t most = isOnCpu_ ? device_->download(ellipsoidSlots_.from(withGhosts), 1)[0] : withGhosts;
  device_->reserve(ellipsoidStreams_, ellipsoidStreams * (most + 16));
  ellipsoids.streams = ellipsoidStreams_;
  ellipsoids.stride = ellipsoidStreams_.size() / ellipsoidStreams;

  device_->clear(isReached_);
  device_->run(ShapeEllipsoidsArgs{.liquid = liquid,
                                   .container = solver_->container(),
                                   .ellipsoids = ellipsoids,
                                   .field = field_.view(),
                                   .isReached = isReached_},
               particles);
  const RowSet& active = solver_->activeRows();
  const auto shareStreams = [&](uint first, uint end) {
    ghosts.share(wordsInStreams(asWords(ellipsoidStreams_.from(placeIn(ellipsoids, first, 0))), end - first,
                                ellipsoids.stride),
                 ellipsoidSlots_);
  };
  shareStreams(centreStream, drawnWeightStream);
  active.halo().collectFlags(isReached_, 8);

  device_->run(
      SeparateBodyArgs{
          .liquid = liquid, .ellipsoids = ellipsoids, .rows = active.rows(), .bodyFraction = bodyFraction_},
      active.cellCount());
  smooth(liquid);
  device_->run(RestoreBulgesArgs{.liquid = liquid, .rows = active.rows(), .bodyFraction = bodyFraction_},
               active.cellCount());
  active.halo().share(bodyFraction_.floats(), 1, 4);
  LiquidView body = liquid;
  body.fraction = bodyFraction_;
  device_->run(WeighEllipsoidsArgs{.body = body, .ellipsoids = ellipsoids},
               {ellipsoidSlots_.from(particles), 1, particles});
  shareStreams(drawnWeightStream, ellipsoidStreams);

  chooseBricks(liquid);
  const IndexSet& bricks = field_.detailedBricks();
  device_->run(FillAnisotropicNodesArgs{.body = body,
                                        .ellipsoids = ellipsoids,
                                        .field = field_.view(),
                                        .detailedBricks = bricks.members(),
                                        .isReached = isReached_},
               bricks.count(brickNodes));
  partAtThinWalls(body, ellipsoids);
  device_->run(ClearBodyArgs{.rows = active.rows(), .bodyFraction = bodyFraction_}, active.cellCount());
  shareNodes();
  restoreDrops(liquid);
}

}  // namespace meniscus
