#include "liquid/boundary/colliders.h"

#include <numeric>
#include <utility>

#include "liquid/boundary/wrench_sums.h"

namespace meniscus {

ShapeBins binsOfColliders(Device& device, const ShapeSet& shapes, const Bounds& domain) {
  constexpr std::uint64_t fewSolids = 4;  // One list of them all is as quick.
  constexpr std::uint64_t mostEntries = 1 << 26;
  const std::uint64_t count = shapes.poses().size();
  std::vector<Bounds> bounds(count);
  for (uint id = 0; id < count; ++id) bounds[id] = shapes.isCollider(id) ? shapes.bounds(id) : emptyBounds();
  // The cubes lie where the solids start, with room for them to spread.
  Bounds all = emptyBounds();
  for (uint id = 0; id < count; ++id)
    all = mergeBounds(all, shapes.poses()[id].kind == planeShape ? all : bounds[id]);
  all = growBounds(all, all.low.x > all.high.x ? 0 : mostOf(all.high - all.low) + 64);
  ShapeBins bins(
      device, cellsBetween(clamp(all.low, domain.low, domain.high), clamp(all.high, domain.low, domain.high)),
      count <= fewSolids ? 1 : std::min(256 * count, mostEntries / count));
  bins.fill(bounds, colliderReach);
  return bins;
}

Colliders::Colliders(Device& device, const Tiles& tiles, const Container& walls, const ShapeSet& shapes,
                     std::vector<ColliderSettings> settings, bool hasInlets)
    : device_(&device),
      tiles_(&tiles),
      shapes_(&shapes),
      settings_(std::move(settings)),
      anyMoves_(std::ranges::any_of(settings_, &ColliderSettings::moves)),
      cutPoses_(shapes.poses()),
      cutPosesOnDevice_(device.store(cutPoses_)),
      motionsOnDevice_(device.allocate<SolidMotion>(count())),
      bins_(binsOfColliders(device, shapes, walls.domain)),
      cutCells_(device, tiles,
                {.colliders = view(),
                 .domain = walls.domain,
                 .openSides = walls.openSides,
                 .seaSides = walls.seaSides},
                std::ranges::any_of(cutPoses_, &PlacedShape::isThin)),
      inletFlux_(hasInlets ? tiles.allocateField(3) : TileArray()) {
  setMotions(std::vector<SolidMotion>(count()));
}

ColliderSet Colliders::view() const {
  return {shapes_->view(), motionsOnDevice_, cutPosesOnDevice_, count() > 0 ? bins_.view() : ShapeLists{}};
}

std::vector<Bounds> Colliders::changesSinceCut(const Origins& origins) const {
  std::vector<Bounds> changes;
  std::vector<bool> stays(cutPoses_.size());
  for (uint id = 0; id < origins.size(); ++id) {
    if (origins[id] && standAlike(shapes_->poses()[id], cutPoses_[*origins[id]])) {
      stays[*origins[id]] = true;
    } else {
      changes.push_back(shapes_->bounds(id));
    }
  }
  for (uint id = 0; id < stays.size(); ++id) {
    if (!stays[id]) changes.push_back(cutPoses_[id].bounds);
  }
  return changes;
}

void Colliders::assign(std::vector<ColliderSettings> settings, const Origins& origins, bool hasInlets) {
  for (const Bounds& change : changesSinceCut(origins))
    stirred_.push_back(regionAround(change, solidHorizon));
  std::vector<uint> numbers;
  for (const std::optional<uint> place : inverseOf(origins, count())) numbers.push_back(place.value_or(0));

  settings_ = std::move(settings);
  anyMoves_ = std::ranges::any_of(settings_, &ColliderSettings::moves);
  cutPoses_ = shapes_->poses();
  device_->replace(cutPosesOnDevice_, cutPoses_);
  device_->reserve(motionsOnDevice_, count());
  setMotions(std::vector<SolidMotion>(count()));
  Container container = cut().container;
  bins_ = binsOfColliders(*device_, *shapes_, container.domain);
  if (hasInlets != bool(inletFlux_)) inletFlux_ = hasInlets ? tiles_->allocateField(3) : TileArray();

  const bool hasThinWalls = std::ranges::any_of(cutPoses_, &PlacedShape::isThin);
  if (numbers.empty() == (count() == 0) && hasThinWalls == anyIsThin()) {
    cutCells_.setColliders(view(), numbers);
  } else {  // It needs other fields.
    container.colliders = view();
    cutCells_ = CutCells(*device_, *tiles_, container, hasThinWalls);
    stirred_.push_back(tiles_->table().cells());
  }
  cutAgain({});
}

void Colliders::setMotions(std::vector<SolidMotion> motions) {
  for (uint id = 0; id < motions.size(); ++id) {
    motions[id].slip = settings_[id].slip;
    motions[id].roughness = settings_[id].roughness;
  }
  motions_ = std::move(motions);
  device_->upload(motionsOnDevice_.from(0), motions_);
  isKicked_ = false;
}

void Colliders::setMobilities(std::span<const FreeBody> bodies) {
  std::vector<Mobility> mobilities(count(), {mat3(0), mat3(0), mat3(0)});
  for (const FreeBody& body : bodies) mobilities[body.solid] = onDevice(body.mobility());
  device_->replace(mobilities_, mobilities);
}

Mobilities Colliders::mobilities() const { return mobilities_; }

void Colliders::kick(Wrenches wrenches, float duration) {
  device_->run(
      KickBodiesArgs{
          .motions = motionsOnDevice_, .mobilities = mobilities_, .wrenches = wrenches, .duration = duration},
      count());
  isKicked_ = true;
  kickedMotions_.reset();
}

void Colliders::sendMotions() {
  if (!isKicked_ || kickedMotions_) return;
  kickedMotions_ = device_->readBack(motionsOnDevice_.from(0), count());
  device_->sendReadbacks();
}

const std::vector<SolidMotion>& Colliders::motions() {
  sendMotions();
  if (!std::exchange(isKicked_, false)) return motions_;
  motions_ = kickedMotions_.value().get();
  if (device_->isSplit()) setMotions(device_->ranks().fromFirst(motions_));
  return motions_;
}

bool Colliders::hasMoved(uint id) const {
  return shapes_->isCollider(id) && !standAlike(shapes_->poses()[id], cutPoses_[id]);
}

float Colliders::furthestTravel(uint id) const {
  // Only where there is liquid, or a plane would sweep the far end of a wide domain.
  const CellRegion region = overlapOf(regionOf(id, 0), tiles_->whole().cells());
  float furthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = region.low + region.size * cornerOfCube(corner);
    furthest = max(furthest,
                   distance(point, pointInWorld(shapes_->poses()[id], pointInShape(cutPoses_[id], point))));
  }
  return furthest +
         (shapes_->poses()[id].deformations != cutPoses_[id].deformations ? shapes_->lastStride(id) : 0);
}

float Colliders::listMovedShapes() {
  float travel = 0;
  std::vector<Bounds> bounds(count());
  std::vector<std::tuple<bool, bool, float>> stiffness(count());
  for (uint id = 0; id < count(); ++id) {
    bounds[id] =
        shapes_->isCollider(id) ? mergeBounds(cutPoses_[id].bounds, shapes_->bounds(id)) : emptyBounds();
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

void Colliders::moveDomain(const Bounds& domain) {
  const Bounds before = cut().container.domain;
  const Bounds both = growBounds(mergeBounds(before, domain), solidHorizon);
  for (int axis = 0; axis < 3; ++axis) {
    if (before.low[axis] == domain.low[axis]) continue;
    for (const float wall : {before.low[axis], before.high[axis], domain.low[axis], domain.high[axis]}) {
      Bounds slab = both;
      slab.low[axis] = wall - solidHorizon;
      slab.high[axis] = wall + solidHorizon;
      stirred_.push_back(cellsBetween(slab.low, slab.high));
    }
  }
  cutCells_.setDomain(domain);
}

void Colliders::cutAgain(std::span<const ivec3> changedTiles) {
  std::vector<CellRegion> stirred = std::exchange(stirred_, {});
  if (anyMoves_) {
    for (uint id = 0; id < count(); ++id) {
      if (!hasMoved(id)) continue;
      // After a restore its two poses may be far apart.
      const Bounds before = cutPoses_[id].bounds;
      const Bounds now = shapes_->bounds(id);
      const bool areNear = boundsOverlap(before, now);
      stirred.push_back(regionAround(areNear ? mergeBounds(before, now) : now, solidHorizon));
      if (!areNear) stirred.push_back(regionAround(before, solidHorizon));
    }
    cutPoses_ = shapes_->poses();
    device_->upload(cutPosesOnDevice_.from(0), cutPoses_);
  }
  cutCells_.update(changedTiles, stirred, cutPoses_);
}

}  // namespace meniscus
