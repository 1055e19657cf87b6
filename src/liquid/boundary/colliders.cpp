#include "liquid/boundary/colliders.h"

#include "grid/grid_layout.h"
#include "liquid/boundary/flux_kernels.h"

namespace meniscus {
namespace {

std::vector<uint> movingFlags(const std::vector<ColliderSettings>& settings) {
  std::vector<uint> flags(settings.size());
  std::ranges::transform(settings, flags.begin(), &ColliderSettings::moves);
  return flags;
}

}  // namespace

Colliders::Colliders(Device& device, const Grid& grid, const Container& walls, const ShapeSet& shapes,
                     std::vector<ColliderSettings> settings, bool hasInlets)
    : device_(&device),
      shapes_(&shapes),
      settings_(std::move(settings)),
      cutPoses_(shapes.poses()),
      cutPosesOnDevice_(device.store(cutPoses_)),
      motionsOnDevice_(device.allocate<SolidMotion>(count())),
      cutCells_(device, grid,
                {.colliders = {shapes.view(), motionsOnDevice_, cutPosesOnDevice_},
                 .extent = walls.extent,
                 .openSides = walls.openSides},
                movingFlags(settings_)),
      flux_(anyMoves() || hasInlets ? allocateField(device, grid, 3) : Buffer<float>()) {
  noteMovingColliders();
  setMotions(std::vector<SolidMotion>(count()));
}

void Colliders::noteMovingColliders() {
  changed_.clear();
  for (uint id = 0; id < count(); ++id) {
    if (settings_[id].moves) changed_.push_back(regionAround(shapes_->bounds(id), solidHorizon));
  }
}

void Colliders::layOut(const Grid& grid) {
  cutCells_ = CutCells(*device_, grid, cut().container, movingFlags(settings_));
  if (flux_.size() > 0) flux_ = allocateField(*device_, grid, 3);
  noteMovingColliders();
}

void Colliders::setMotions(std::vector<SolidMotion> motions) {
  for (uint id = 0; id < motions.size(); ++id) motions[id].slip = settings_[id].slip;
  correctMotions(std::move(motions));
  for (const CellRegion& region : changed_)
    device_->run(FindColliderFluxArgs{.cut = cut(), .flux = flux_, .region = region}, volumeOf(region.size));
}

void Colliders::correctMotions(std::vector<SolidMotion> motions) {
  motions_ = std::move(motions);
  device_->upload(motionsOnDevice_.from(0), motions_);
}

bool Colliders::hasMoved(uint id) const {
  const PlacedShape& now = shapes_->poses()[id];
  return now.position != cutPoses_[id].position || now.worldFromShape != cutPoses_[id].worldFromShape;
}

float Colliders::furthestTravel(uint id) const {
  const CellRegion region = regionOf(id, 0);
  float furthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = region.low + region.size * cornerOfCube(corner);
    furthest = max(furthest,
                   distance(point, pointInWorld(shapes_->poses()[id], pointInShape(cutPoses_[id], point))));
  }
  return furthest;
}

void Colliders::followShapes() {
  changed_.clear();
  std::vector<CellRegion> recut;
  for (uint id = 0; id < count(); ++id) {
    if (!settings_[id].moves) continue;
    changed_.push_back(regionAround(mergeBounds(cutPoses_[id].bounds, shapes_->bounds(id)), solidHorizon));
    if (hasMoved(id)) recut.push_back(changed_.back());
  }
  cutPoses_ = shapes_->poses();
  device_->upload(cutPosesOnDevice_.from(0), cutPoses_);
  cutCells_.update(recut);
}

}  // namespace meniscus
