#include "post/motion_blur.h"

#include "post/motion_blur_kernels.h"

namespace meniscus {

LiquidMotion::LiquidMotion(Device& device, const ParticleStore& particles)
    : device_(&device), particles_(&particles) {}

void LiquidMotion::update() {
  const Stage stage(*device_, "guides");
  device_->reserve(velocities_, particles_->count());
  device_->run(
      AverageCellVelocitiesArgs{.particles = particles_->sorted(), .cellVelocities = cellVelocities()},
      particles_->count());
}

Field LiquidMotion::drift(const Field& present, const Bounds& domain, float seconds) {
  const Stage stage(*device_, "drift");
  if (!drifted_) {
    tiles_.emplace(*device_);
    drifted_.emplace(*device_, domain);
  }
  drifted_->setDomain(domain);
  const CellShifts shifts{.particles = particles_->sorted(),
                          .cellVelocities = cellVelocities(),
                          .domain = cellsBetween(domain.low, domain.high),
                          .seconds = seconds};
  const TileTable& tiles = tiles_->find([&](const TileRequests& requests) {
    device_->run(RequestDriftedTilesArgs{.shifts = shifts, .tiles = requests}, particles_->count());
  });
  drifted_->layOut(tiles.tiles());
  device_->reserve(arrivals_, std::size_t{4} * tileCells * tiles.slotCount());
  const Arrivals arrivals{arrivals_, tiles.view(), shifts.domain};
  IndexSet& bricks = drifted_->detailedBricks();
  device_->clear(arrivals_);
  device_->run(SplatCellShiftsArgs{.shifts = shifts, .arrivals = arrivals}, particles_->count());
  device_->run(
      ChooseDriftedBricksArgs{
          .source = present, .target = drifted_->view(), .arrivals = arrivals, .marks = bricks.marks()},
      drifted_->brickCount());
  bricks.compact();
  device_->run(
      DriftNodesArgs{
          .source = present, .target = drifted_->view(), .arrivals = arrivals, .bricks = bricks.members()},
      bricks.count(brickNodes));
  drifted_->findCrossings();
  return drifted_->view();
}

}  // namespace meniscus
