#include "liquid/boundary/colliders.h"

#include <numeric>
#include <utility>

#include "grid/grid_layout.h"
#include "liquid/boundary/collision_kernels.h"
#include "liquid/pressure/body_coupling_kernels.h"

namespace meniscus {
namespace {

std::vector<uint> movingFlags(const std::vector<ColliderSettings>& settings) {
  std::vector<uint> flags(settings.size());
  std::ranges::transform(settings, flags.begin(), &ColliderSettings::moves);
  return flags;
}

std::vector<uint> numbersBelow(std::size_t end) {
  std::vector<uint> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

bool isFree(const SolidMotion& motion) { return motion.inverseMass > 0; }

/// With a spare entry: lavapipe 26 reads the one past the end for an empty group, and follows it.
std::vector<uint> firstSweepOrder(std::size_t solids) {
  std::vector<uint> order = numbersBelow(solids);
  order.push_back(0);
  return order;
}

}  // namespace

Colliders::Colliders(Device& device, const Grid& grid, Container container, const ShapeSet& shapes,
                     std::vector<ColliderSettings> settings, bool hasInlets)
    : device_(&device),
      shapes_(&shapes),
      settings_(std::move(settings)),
      cutPoses_(shapes.poses()),
      posesBefore_(device.store(cutPoses_)),
      sweepOrder_(device.store(firstSweepOrder(settings_.size()))),
      motionsOnDevice_(device.allocate<SolidMotion>(settings_.size())),
      cutCells_(device, grid, {container.solids, container.extent, container.openSides, motionsOnDevice_},
                movingFlags(settings_)),
      flux_(anyMoves() || hasInlets ? allocateField(device, grid, 3) : Buffer<float>()),
      regions_(device.allocate<CellRegion>(settings_.size())),
      tallies_(device.allocate<Wrench>(settings_.size() * talliesPerSolid)),
      wrenches_(device.allocate<Wrench>(settings_.size())) {
  noteMovingSolids();
  setMotions(std::vector<SolidMotion>(settings_.size()));
}

void Colliders::noteMovingSolids() {
  changed_.clear();
  for (uint solid = 0; solid < settings_.size(); ++solid) {
    if (settings_[solid].moves)
      changed_.push_back(cutCells_.regionAround(shapes_->bounds(solid), solidHorizon));
  }
}

void Colliders::layOut(const Grid& grid) {
  cutCells_ = CutCells(*device_, grid, cut().container, movingFlags(settings_));
  if (flux_.size() > 0) flux_ = allocateField(*device_, grid, 3);
  noteMovingSolids();
}

void Colliders::setMotions(std::vector<SolidMotion> motions) {
  motions_ = std::move(motions);
  for (uint solid = 0; solid < motions_.size(); ++solid) motions_[solid].slip = settings_[solid].slip;
  device_->upload(motionsOnDevice_.from(0), motions_);
  for (const CellRegion& region : changed_)
    device_->run(FindColliderFluxArgs{.cut = cut(), .flux = flux_, .region = region}, volumeOf(region.size));
}

bool Colliders::hasMoved(uint solid) const {
  const PlacedShape& now = shapes_->poses()[solid];
  return now.position != cutPoses_[solid].position || now.worldFromShape != cutPoses_[solid].worldFromShape;
}

float Colliders::travel(uint solid) const {
  const CellRegion region = cutCells_.regionAround(cutPoses_[solid].bounds, 0);
  float furthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = region.low + region.size * cornerOfCube(corner);
    furthest =
        max(furthest,
            distance(point, pointInWorld(shapes_->poses()[solid], pointInShape(cutPoses_[solid], point))));
  }
  return furthest;
}

Colliders::Sweep Colliders::planSweep() const {
  // Those that yield most easily come first, and free bodies by their mass.
  std::vector<uint> order = numbersBelow(settings_.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](uint solid) { return hasMoved(solid) ? motions_[solid].inverseMass : -1; });
  Sweep sweep;
  for (; sweep.moved < order.size() && hasMoved(order[sweep.moved]); ++sweep.moved)
    sweep.furthest = max(sweep.furthest, travel(order[sweep.moved]));
  device_->upload(sweepOrder_.from(0), order);
  device_->upload(posesBefore_.from(0), cutPoses_);
  return sweep;
}

void Colliders::keepOut(const Particles& before, const Particles& after, Count count) const {
  const Sweep sweep = anyMoves() ? planSweep() : Sweep{};
  device_->run(CollideParticlesArgs{.cut = cut(),
                                    .before = before,
                                    .after = after,
                                    .posesBefore = posesBefore_,
                                    .sweepOrder = sweepOrder_,
                                    .movedCount = sweep.moved,
                                    .solidTravel = sweep.furthest},
               count);
}

std::vector<CellRegion> Colliders::regionsOfSolids(bool freeOnly) const {
  std::vector<CellRegion> regions(motions_.size());
  for (uint solid = 0; solid < regions.size(); ++solid) {
    if (!freeOnly || isFree(motions_[solid]))
      regions[solid] = cutCells_.regionAround(cutPoses_[solid].bounds, faceReach);
  }
  return regions;
}

void Colliders::sumWrenches(Floats pressure) {
  device_->run(
      TallyPressureArgs{.cut = cut(), .regions = regions_, .pressure = pressure, .tallies = tallies_},
      tallies_.size());
  device_->run(SumWrenchesArgs{.tallies = tallies_, .sums = wrenches_}, wrenches_.size());
}

ExtraTerm Colliders::bodyResponse(const Laplacian& matrix, Count cells) {
  if (std::ranges::none_of(motions_, isFree)) return {};
  device_->upload(regions_.from(0), regionsOfSolids(true));
  return [this, matrix, cells](Floats values, Floats sums) {
    sumWrenches(values);
    device_->run(AddBodyResponseArgs{.cut = cut(), .matrix = matrix, .wrenches = wrenches_, .sums = sums},
                 cells);
  };
}

void Colliders::takePressure(Floats pressure, float kickDuration) {
  if (!anyMoves()) return;
  device_->upload(regions_.from(0), regionsOfSolids(false));
  sumWrenches(pressure);
  if (std::ranges::none_of(motions_, isFree)) return;
  const std::vector<Wrench> wrenches = device_->download(wrenches_);
  for (uint solid = 0; solid < motions_.size(); ++solid)
    motions_[solid] = afterWrench(motions_[solid], wrenches[solid], kickDuration);
  device_->upload(motionsOnDevice_.from(0), motions_);
}

std::vector<vec3> Colliders::forces(Floats pressure) {
  // Where solids move, the cells have been cut again since the solve, but `takePressure` has left the sums.
  if (!anyMoves()) {
    device_->upload(regions_.from(0), regionsOfSolids(false));
    sumWrenches(pressure);
  }
  std::vector<vec3> forces(wrenches_.size());
  std::ranges::transform(device_->download(wrenches_), forces.begin(), &Wrench::force);
  return forces;
}

void Colliders::followShapes() {
  changed_.clear();
  std::vector<CellRegion> recut;
  for (uint solid = 0; solid < settings_.size(); ++solid) {
    if (!settings_[solid].moves) continue;
    changed_.push_back(
        cutCells_.regionAround(mergeBounds(cutPoses_[solid].bounds, shapes_->bounds(solid)), solidHorizon));
    if (hasMoved(solid)) recut.push_back(changed_.back());
  }
  cutPoses_ = shapes_->poses();
  cutCells_.update(recut);
}

}  // namespace meniscus
