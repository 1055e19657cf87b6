#include "liquid/sources/forces.h"

#include "core/vectors.h"
#include "liquid/sources/force_kernels.h"
#include "liquid/sources/frame_kernels.h"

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

void Forces::apply(const Solver& solver, const RotatingFrame& frame) const {
  if (frame.spin == vec3(0) && frame.angularAcceleration == vec3(0)) return;
  const Stage stage(*device_, "forces");
  const RowSet& rows = solver.activeRows();
  for (int axis = 0; axis < 3; ++axis) {
    device_->run(TurnFacesArgs{.grid = solver.grid(),
                               .rows = rows.rows(),
                               .velocity = solver.transferredVelocity(),
                               .step = solver.stepLength(),
                               .frame = frame,
                               .axis = axis},
                 rows.cellCount());
  }
  device_->run(
      TurnParticlesArgs{
          .particles = solver.particles().sorted(), .step = solver.stepLength(), .frame = frame},
      solver.particles().count());
}

}  // namespace meniscus
