#include "liquid/friction/wall_friction.h"

#include <limits>
#include "liquid/friction/wall_law_kernels.h"

namespace meniscus {

WallFriction::WallFriction(Device& device, Colliders& colliders, StepLengths step, float viscosity,
                           float floorRoughness)
    : device_(&device),
      colliders_(&colliders),
      step_(step),
      viscosity_(viscosity),
      floorRoughness_(floorRoughness),
      sums_(device, colliders.count()) {}

WallFlow WallFriction::flowOf(Floats fraction, Floats velocity) const {
  return {.cut = colliders_->cut(),
          .fraction = fraction,
          .velocity = velocity,
          .step = step_,
          .viscosity = viscosity_,
          .floorRoughness = floorRoughness_};
}

void WallFriction::sumImpulses(const WallFlow& flow) const {
  device_->run(TallyFrictionArgs{.flow = flow, .parts = sums_.parts(), .tallies = sums_.buffers().tallies},
               sums_.tallyCount());
  sums_.sum();
}

std::vector<SpatialVector> WallFriction::impulses(Floats fraction, Floats velocity) const {
  sums_.chooseAll(*colliders_, faceReach);
  sumImpulses(flowOf(fraction, velocity));
  return sums_.download();
}

void WallFriction::apply(const RowSet& active, const FrictionFields& fields, const ParticleStore& particles,
                         std::span<const FreeBody> bodies) {
  const Stage stage(*device_, "friction");
  const WallFlow flow = flowOf(fields.fraction, fields.velocity);
  const uint hasSolids = colliders_->count() > 0;
  const int floor = cellsOf(flow.cut.container).low.y;
  const int highestBraked = hasSolids != 0 ? std::numeric_limits<int>::max() : floor + wallLayerCells;
  const Uints impulses = asWords(fields.scratch);
  // The floor's layers go straight up, and so stay within a rank.
  active.halo().share(fields.velocity, 3, hasSolids != 0 ? Reach(wallLayerCells) : Reach(0, 1));
  if (hasSolids != 0) active.halo().clearGhosts(impulses, 3);
  device_->run(FindFrictionArgs{.flow = flow,
                                .rows = active.rows(),
                                .particles = particles.sorted(),
                                .bins = particles.bins(),
                                .impulses = impulses},
               active.rowCount());
  if (hasSolids != 0) active.halo().collect(impulses, 3, wallLayerCells - 1, addWords);
  if (!bodies.empty()) {
    sums_.chooseBodies(*colliders_, bodies, faceReach);
    sumImpulses(flow);
    colliders_->kick(sums_.buffers().sums, 1);
  }
  active.halo().share(impulses, 3, {1, 0});
  const uint hasChange = fields.change.at != nullptr;
  device_->run(SpreadImpulsesArgs{.grid = active.grid(),
                                  .rows = active.rows(),
                                  .openArea = flow.cut.openArea,
                                  .impulses = fields.scratch,
                                  .velocity = fields.velocity,
                                  .change = fields.change,
                                  .step = step_,
                                  .hasChange = hasChange,
                                  .highestBraked = highestBraked},
               active.cellCount());

  device_->run(MixAboveBedArgs{.grid = active.grid(),
                               .openArea = flow.cut.openArea,
                               .fraction = fields.fraction,
                               .pressure = fields.pressure,
                               .impulses = fields.scratch,
                               .velocity = fields.velocity,
                               .change = fields.change,
                               .step = step_,
                               .slots = active.tiles().order(),
                               .floor = floor,
                               .hasChange = hasChange,
                               .hasSolids = hasSolids},
               active.tiles().count(tileSide * tileSide));
}

}  // namespace meniscus
