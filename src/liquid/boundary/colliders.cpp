#include "liquid/boundary/colliders.h"

#include <numeric>

#include "grid/grid_layout.h"

namespace meniscus {

ShapeBins binsOfColliders(Device& device, const ShapeSet& shapes, vec3 extent) {
  constexpr std::uint64_t fewSolids = 4;  // One list of them all is as quick.
  constexpr std::uint64_t mostEntries = 1 << 26;
  const std::uint64_t count = shapes.poses().size();
  ShapeBins bins(device, {ivec3(0), cellsCovering(extent)},
                 count <= fewSolids ? 1 : std::min(256 * count, mostEntries / count));
  std::vector<Bounds> bounds(count);
  std::ranges::transform(shapes.poses(), bounds.begin(), &PlacedShape::bounds);
  bins.fill(bounds, colliderReach);
  return bins;
}

Colliders::Colliders(Device& device, const Grid& grid, const Container& walls, const ShapeSet& shapes,
                     std::vector<ColliderSettings> settings, bool hasInlets)
    : device_(&device),
      shapes_(&shapes),
      settings_(std::move(settings)),
      anyMoves_(std::ranges::any_of(settings_, &ColliderSettings::moves)),
      cutPoses_(shapes.poses()),
      cutPosesOnDevice_(device.store(cutPoses_)),
      motionsOnDevice_(device.allocate<SolidMotion>(count())),
      bins_(binsOfColliders(device, shapes, walls.extent)),
      cutCells_(device, grid,
                {.colliders = {shapes.view(), motionsOnDevice_, cutPosesOnDevice_,
                               count() > 0 ? bins_.view() : ShapeLists{}},
                 .extent = walls.extent,
                 .openSides = walls.openSides},
                std::ranges::any_of(cutPoses_, &PlacedShape::isThin)),
      inletFlux_(hasInlets ? allocateField(device, grid, 3) : Buffer<float>()) {
  setMotions(std::vector<SolidMotion>(count()));
}

void Colliders::layOut(const Grid& grid) {
  cutCells_ = CutCells(*device_, grid, cut().container, anyIsThin());
  if (inletFlux_.size() > 0) inletFlux_ = allocateField(*device_, grid, 3);
}

void Colliders::setMotions(std::vector<SolidMotion> motions) {
  for (uint id = 0; id < motions.size(); ++id) {
    motions[id].slip = settings_[id].slip;
    motions[id].roughness = settings_[id].roughness;
  }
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

float Colliders::listMovedShapes() {
  float travel = 0;
  std::vector<Bounds> bounds(count());
  std::vector<std::tuple<bool, bool, float>> stiffness(count());
  for (uint id = 0; id < count(); ++id) {
    bounds[id] = mergeBounds(cutPoses_[id].bounds, shapes_->bounds(id));
    stiffness[id] = {!hasMoved(id), cutPoses_[id].isThin != 0, -motions_[id].inverseMass};
    if (hasMoved(id)) travel = max(travel, furthestTravel(id));
  }
  std::vector<uint> order(count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint id) { return stiffness[id]; });
  bins_.fill(bounds, colliderReach, order);
  cutCells_.setLists(bins_.view());
  return travel;
}

void Colliders::followShapes(const Bins& bins, const CellRegion& enclosing) {
  std::vector<CellRegion> changed;
  for (uint id = 0; id < count(); ++id) {
    const CellRegion region =
        regionAround(mergeBounds(cutPoses_[id].bounds, shapes_->bounds(id)), solidHorizon);
    if (hasMoved(id) && volumeOf(region.size) > 0) changed.push_back(region);
  }
  cutPoses_ = shapes_->poses();
  device_->upload(cutPosesOnDevice_.from(0), cutPoses_);
  cutCells_.update(changed, bins, enclosing);
}

}  // namespace meniscus
