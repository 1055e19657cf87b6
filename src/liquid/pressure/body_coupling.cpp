#include "liquid/pressure/body_coupling.h"

#include "liquid/pressure/body_coupling_kernels.h"

namespace meniscus {
namespace {

bool isFree(const SolidMotion& motion) { return motion.inverseMass > 0; }

}  // namespace

BodyCoupling::BodyCoupling(Device& device, Colliders& colliders)
    : device_(&device),
      colliders_(&colliders),
      regions_(device.allocate<CellRegion>(colliders.count())),
      tallies_(device.allocate<Wrench>(std::size_t{colliders.count()} * talliesPerSolid)),
      wrenches_(device.allocate<Wrench>(colliders.count())) {}

bool BodyCoupling::anyIsFree() const { return std::ranges::any_of(colliders_->motions(), isFree); }

void BodyCoupling::chooseRegions(bool freeOnly) const {
  std::vector<CellRegion> regions(colliders_->count());
  for (uint id = 0; id < regions.size(); ++id) {
    if (!freeOnly || isFree(colliders_->motions()[id])) regions[id] = colliders_->regionOf(id, faceReach);
  }
  device_->upload(regions_.from(0), regions);
}

void BodyCoupling::sumWrenches(Floats pressure) const {
  device_->run(
      TallyPressureArgs{
          .cut = colliders_->cut(), .regions = regions_, .pressure = pressure, .tallies = tallies_},
      tallies_.size());
  device_->run(SumWrenchesArgs{.tallies = tallies_, .sums = wrenches_}, wrenches_.size());
}

ExtraTerm BodyCoupling::matrixTerm(const Laplacian& matrix, Count cells) const {
  if (!anyIsFree()) return {};
  chooseRegions(true);
  return [this, matrix, cells](Floats values, Floats sums) {
    sumWrenches(values);
    device_->run(
        AddBodyResponseArgs{.cut = colliders_->cut(), .matrix = matrix, .wrenches = wrenches_, .sums = sums},
        cells);
  };
}

void BodyCoupling::applyPressure(Floats pressure, float kickDuration) {
  if (!colliders_->anyMoves()) return;
  chooseRegions(false);
  sumWrenches(pressure);
  if (!anyIsFree()) return;

  const std::vector<Wrench> wrenches = device_->download(wrenches_);
  std::vector<SolidMotion> motions = colliders_->motions();
  for (uint id = 0; id < motions.size(); ++id)
    motions[id] = afterWrench(motions[id], wrenches[id], kickDuration);
  colliders_->correctMotions(std::move(motions));
}

std::vector<vec3> BodyCoupling::forces(Floats pressure) const {
  // Where colliders move, the cells have been cut again since the solve, but `applyPressure` has left the
  // sums.
  if (!colliders_->anyMoves()) {
    chooseRegions(false);
    sumWrenches(pressure);
  }
  std::vector<vec3> forces(wrenches_.size());
  std::ranges::transform(device_->download(wrenches_), forces.begin(), &Wrench::force);
  return forces;
}

}  // namespace meniscus
