#include "liquid/pressure/projection.h"

#include "grid/grid_layout.h"
#include "liquid/pressure/density_kernels.h"
#include "liquid/pressure/pressure_kernels.h"

namespace meniscus {

Projection::Projection(Device& device, const Grid& grid, vec3 gravity, float tolerance,
                       const Cohesion& cohesion)
    : device_(&device), gravity_(gravity), tolerance_(tolerance), solver_(device, grid) {
  if (cohesion.tension > 0) tension_.emplace(device, grid, cohesion.tension, cohesion.contactAngle);
  if (cohesion.viscosity > 0) viscosity_.emplace(device, grid, cohesion.viscosity);
  if (tension_ || viscosity_) forced_ = allocateField(device, grid, 3);
}

void Projection::layOut(const Grid& strip) {
  solver_.multigrid().layOut(strip);
  if (tension_) tension_->layOut(strip);
  if (viscosity_) viscosity_->layOut(strip);
}

Floats Projection::forced(const ProjectionFields& fields) const {
  return forced_.size() > 0 ? forced_ : fields.transferred;
}

SolveResult Projection::apply(const RowSet& active, const ProjectionFields& fields, Colliders& colliders,
                              const std::vector<Inlet>& inlets, float kickDuration) {
  if (forced_.size() > 0)
    device_->run(
        CopyFacesArgs{
            .grid = active.grid(), .rows = active.rows(), .source = fields.transferred, .target = forced_},
        active.cellCount());
  if (tension_) tension_->pull(colliders.cut(), active, fields.fraction, forced_, kickDuration);
  if (!viscosity_) return project(Pass::last, active, fields, colliders, kickDuration);

  // Viscosity must see liquid and free bodies that pressure already holds up. Both then take pressure anew.
  const std::vector<SolidMotion> motions = colliders.motions();
  const SolveResult first = project(Pass::beforeViscosity, active, fields, colliders, kickDuration);
  if (!std::isfinite(first.relativeResidual)) return first;
  const ViscousFields viscous{.fraction = fields.fraction,
                              .transferred = fields.transferred,
                              .forced = forced_,
                              .projected = fields.velocity,
                              .change = fields.change};
  viscousResult_ = viscosity_->diffuse(colliders.cut(), active, viscous, inlets, gravity_, kickDuration);
  if (colliders.anyMoves()) colliders.setMotions(motions);
  const SolveResult last = project(Pass::last, active, fields, colliders, kickDuration);
  viscosity_->keepThinFlow(viscous);
  return {first.iterations + last.iterations, std::max(last.relativeResidual, first.relativeResidual)};
}

SolveResult Projection::project(Pass pass, const RowSet& active, const ProjectionFields& fields,
                                Colliders& colliders, float kickDuration) {
  const Stage stage(*device_, "pressure");
  const CutFields& cut = colliders.cut();
  Multigrid& multigrid = solver_.multigrid();
  RowSet& liquid = multigrid.finestRows();

  const bool isMatrixNew = pass == Pass::beforeViscosity || !viscosity_;
  if (isMatrixNew) {
    device_->run(
        MarkLiquidRowsArgs{.activeRows = active.rows(), .fraction = fields.fraction, .marks = liquid.marks()},
        active.rowCount());
    liquid.commit(active.region());
  }
  device_->run(BuildPressureEquationArgs{.equation = equation(),
                                         .fraction = fields.fraction,
                                         .openArea = cut.openArea,
                                         .velocity = forced(fields),
                                         .colliderFlux = colliders.flux(),
                                         .gravity = gravity_,
                                         .kickDuration = kickDuration,
                                         .hasColliderFlux = colliders.flux().at != nullptr},
               liquid.cellCount());
  if (isMatrixNew) multigrid.coarsen();
  const SolveResult result =
      solver_.solve(tolerance_, colliders.bodyResponse(equation().matrix, liquid.cellCount()));
  colliders.takePressure(pressure(), kickDuration);

  if (pass == Pass::last) {
    // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
    device_->run(BuildDensityEquationArgs{.equation = equation(),
                                          .fraction = fields.density,
                                          .openShare = cut.openShare,
                                          .openArea = cut.openArea,
                                          .solidsMove = colliders.anyMoves()},
                 liquid.cellCount());
    multigrid.cycle();
  }

  device_->run(ApplyPressureArgs{.grid = cut.grid,
                                 .rows = active.rows(),
                                 .fraction = fields.fraction,
                                 .openArea = cut.openArea,
                                 .pressure = pressure(),
                                 .shiftPotential = equation().solution,
                                 .transferred = fields.transferred,
                                 .forced = forced(fields),
                                 .velocity = fields.velocity,
                                 .change = fields.change,
                                 .shift = fields.shift,
                                 .gravity = gravity_,
                                 .kickDuration = kickDuration,
                                 .hasChange = fields.change.at != nullptr},
               active.cellCount());
  return result;
}

}  // namespace meniscus
