#include "post/motion_blur.h"

#include "grid/grid_layout.h"
#include "post/motion_blur_kernels.h"

namespace meniscus {

LiquidMotion::LiquidMotion(Device& device, const ParticleStore& particles, vec3 extent)
    : device_(&device),
      particles_(&particles),
      extent_(extent),
      velocities_(device.allocate<vec3>(particles.capacity())) {}

void LiquidMotion::update() {
  const Stage stage(*device_, "guides");
  device_->run(
      AverageCellVelocitiesArgs{.particles = particles_->sorted(), .cellVelocities = cellVelocities()},
      particles_->count());
}

Field LiquidMotion::drift(const Field& present, float seconds) {
  const Stage stage(*device_, "drift");
  const ivec3 cells = cellsCovering(extent_);
  if (!drifted_) {
    arrivals_ = device_->allocate<uint>(std::size_t{4} * volumeOf(cells));
    drifted_.emplace(*device_, extent_);
  }
  const Arrivals arrivals{arrivals_, cells};
  IndexSet& bricks = drifted_->detailedBricks();
  device_->clear(arrivals_);
  device_->run(SplatCellShiftsArgs{.particles = particles_->sorted(),
                                   .cellVelocities = cellVelocities(),
                                   .arrivals = arrivals,
                                   .seconds = seconds},
               particles_->count());
  device_->run(
      ChooseDriftedBricksArgs{
          .source = present, .target = drifted_->view(), .arrivals = arrivals, .marks = bricks.marks()},
      bricks.capacity());
  bricks.compact();
  device_->run(
      DriftNodesArgs{
          .source = present, .target = drifted_->view(), .arrivals = arrivals, .bricks = bricks.members()},
      bricks.count(brickNodes));
  drifted_->findCrossings();
  return drifted_->view();
}

}  // namespace meniscus
