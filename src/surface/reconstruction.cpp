#include "surface/reconstruction.h"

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
  field_.layOut(solver.tiles().table().tiles());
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
  if (sea != nullptr) sea->apply(field_);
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

void Reconstruction::chooseBricks(const LiquidView& liquid) {
  IndexSet& bricks = field_.detailedBricks();
  device_->run(ClassifyBricksArgs{.liquid = liquid,
                                  .field = field_.view(),
                                  .isReached = isReached_,
                                  .marks = bricks.marks(),
                                  .margin = margin_},
               field_.brickCount());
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
    device_->run(
        SmoothBodyArgs{
            .liquid = liquid, .rows = active.rows(), .source = own, .target = other, .share = share},
        active.cellCount());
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
  device_->run(ShiftDropsArgs{.grid = liquid.grid,
                              .field = field_.view(),
                              .detailedBricks = bricks.members(),
                              .shifts = scratch_,
                              .isShifted = isReached_},
               bricks.count(brickNodeSide));
}

void Reconstruction::fillIsotropic(const LiquidView& liquid) {
  chooseBricks(liquid);
  const IndexSet& bricks = field_.detailedBricks();
  device_->run(
      FillIsotropicNodesArgs{.liquid = liquid, .field = field_.view(), .detailedBricks = bricks.members()},
      bricks.count(brickNodes));
  partAtThinWalls(liquid, {});
}

void Reconstruction::fillAnisotropic(const LiquidView& liquid) {
  const uint particles = solver_->particles().count();
  device_->reserve(thinShare_, particles);
  device_->reserve(ellipsoidSlots_, particles + 1);
  Ellipsoids ellipsoids{.thinShare = thinShare_, .slots = ellipsoidSlots_};
  device_->run(FindThinParticlesArgs{.liquid = liquid, .ellipsoids = ellipsoids}, particles);
  device_->scan(ellipsoidSlots_, ellipsoidSlots_, particles);

  // A GPU has room for every particle to be thin, since to count them would take a wait.

  const std::size_t most = isOnCpu_ ? device_->download(ellipsoidSlots_.from(particles), 1)[0] : particles;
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
  device_->run(
      SeparateBodyArgs{
          .liquid = liquid, .ellipsoids = ellipsoids, .rows = active.rows(), .bodyFraction = bodyFraction_},
      active.cellCount());
  smooth(liquid);
  device_->run(RestoreBulgesArgs{.liquid = liquid, .rows = active.rows(), .bodyFraction = bodyFraction_},
               active.cellCount());
  LiquidView body = liquid;
  body.fraction = bodyFraction_;
  device_->run(WeighEllipsoidsArgs{.body = body, .ellipsoids = ellipsoids},
               {ellipsoidSlots_.from(particles), 1, particles});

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
  restoreDrops(liquid);
}

}  // namespace meniscus
