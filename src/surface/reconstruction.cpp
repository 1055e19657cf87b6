#include "surface/reconstruction.h"

#include "grid/grid_layout.h"
#include "surface/anisotropic_kernels.h"
#include "surface/brick_kernels.h"
#include "surface/bulge_kernels.h"
#include "surface/ellipsoid_kernels.h"
#include "surface/isotropic_kernels.h"
#include "surface/thin_wall_kernels.h"

namespace meniscus {

Reconstruction::Reconstruction(Device& device, const Solver& solver, SurfaceKernel kernel)
    : device_(&device),
      solver_(&solver),
      kernel_(kernel),
      field_(device, solver.container().extent),
      isReached_(device.allocate<uint>(field_.detailedBricks().capacity())) {
  if (kernel == SurfaceKernel::isotropic) return;
  const ParticleStore& particles = solver.particles();
  thinShare_ = device.allocate<float>(particles.capacity());
  ellipsoidSlots_ = device.allocate<uint>(particles.capacity() + 1);
  ellipsoidStreams_ = device.allocate<float>(std::size_t{ellipsoidStreams} * particles.sorted().stride);
  bodyFraction_ = allocateField(device, solver.grid());
}

void Reconstruction::update() {
  const Solver& solver = *solver_;
  const LiquidView liquid{.grid = solver.grid(),
                          .particles = solver.particles().sorted(),
                          .bins = solver.particles().bins(),
                          .fraction = solver.fraction(),
                          .openShare = solver.colliders().cut().openShare,
                          .cut = solver.colliders().cut(),
                          .cells = cellsCovering(solver.container().extent)};
  if (kernel_ == SurfaceKernel::isotropic) {
    fillIsotropic(liquid);
  } else {
    fillAnisotropic(liquid);
  }
  field_.findCrossings();
}

void Reconstruction::chooseBricks(const LiquidView& liquid) {
  IndexSet& bricks = field_.detailedBricks();
  device_->run(
      ClassifyBricksArgs{
          .liquid = liquid, .field = field_.view(), .isReached = isReached_, .marks = bricks.marks()},
      bricks.capacity());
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
  const Ellipsoids ellipsoids{.thinShare = thinShare_,
                              .slots = ellipsoidSlots_,
                              .streams = ellipsoidStreams_,
                              .stride = liquid.particles.stride};
  device_->run(FindThinParticlesArgs{.liquid = liquid, .ellipsoids = ellipsoids}, particles);
  device_->scan(ellipsoidSlots_, ellipsoidSlots_, particles);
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
}

}  // namespace meniscus
