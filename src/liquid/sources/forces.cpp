#include "liquid/sources/forces.h"

#include "core/vectors.h"
#include "liquid/sources/force_kernels.h"

namespace meniscus {

Forces::Forces(Device& device, const std::vector<Force>& forces, const Shapes& regions, double cell)
    : device_(&device), regions_(regions) {
  std::vector<ForceTerms> list;
  for (const Force& force : forces) {
    const double strength = force.strength / cell;
    const vec3 directed = strength * normalize(toVector(force.direction));
    ForceTerms& terms = list.emplace_back(ForceTerms{.centre = toVector(force.shape.position) / cell});
    if (force.kind == ForceKind::uniform) terms.uniformPart = directed;
    if (force.kind == ForceKind::vortex) terms.swirl = directed;
    if (force.kind == ForceKind::radial) terms.outward = strength;
    if (force.kind == ForceKind::drag) {
      terms.drag = force.strength;
    } else {
      strongest_ = std::max(strongest_, std::abs(strength));
    }
  }
  terms_ = device.store(list);
}

void Forces::apply(const Solver& solver) const {
  if (regions_.count == 0) return;
  const Stage stage(*device_, "forces");
  const ForceFields fields{.regions = regions_, .terms = terms_, .step = solver.stepLength()};
  const RowSet& rows = solver.activeRows();
  device_->run(PushFacesArgs{.grid = solver.grid(),
                             .forces = fields,
                             .rows = rows.rows(),
                             .velocity = solver.transferredVelocity()},
               rows.cellCount());
  device_->run(PushParticlesArgs{.particles = solver.particles().sorted(), .forces = fields},
               solver.particles().count());
}

}  // namespace meniscus
