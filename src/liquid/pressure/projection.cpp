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
  if (tension_ || viscosity_) pushed_ = allocateField(device, grid, 3);
}

void Projection::layOut(const Grid& strip) {
  solver_.multigrid().layOut(strip);
  if (tension_) tension_->layOut(strip);
  if (viscosity_) viscosity_->layOut(strip);
}

Floats Projection::pushed(const ProjectionFields& fields) const {
  return pushed_.size() > 0 ? pushed_ : fields.transferred;
}

SolveResult Projection::apply(const RowSet& reached, const ProjectionFields& fields, Solids& solids,
                              const std::vector<Inlet>& inlets, float kickDuration) {
  if (pushed_.size() > 0)
    device_->run(CopyFacesArgs{reached.grid(), reached.rows(), fields.transferred, pushed_},
                 reached.cellCount());
  if (tension_) tension_->pull(solids.cut(), reached, fields.fraction, pushed_, kickDuration);
  if (!viscosity_) return project(Pass::last, reached, fields, solids, kickDuration);

  // Viscosity must see liquid and free bodies that pressure already holds up. Both then take pressure anew.
  const std::vector<SolidMotion> motions = solids.motions();
  const SolveResult first = project(Pass::beforeViscosity, reached, fields, solids, kickDuration);
  if (!std::isfinite(first.relativeResidual)) return first;
  const ViscousFields viscous{fields.fraction, fields.transferred, pushed_, fields.velocity, fields.change};
  viscousResult_ = viscosity_->diffuse(solids.cut(), reached, viscous, inlets, gravity_, kickDuration);
  if (solids.anyMoves()) solids.setMotions(motions);
  const SolveResult last = project(Pass::last, reached, fields, solids, kickDuration);
  viscosity_->keepThinFlow(viscous);
  return {first.iterations + last.iterations, std::max(last.relativeResidual, first.relativeResidual)};
}

SolveResult Projection::project(Pass pass, const RowSet& reached, const ProjectionFields& fields,
                                Solids& solids, float kickDuration) {
  const Stage stage(*device_, "pressure");
  const CutFields& cut = solids.cut();
  Multigrid& multigrid = solver_.multigrid();
  RowSet& liquid = multigrid.finestRows();

  const bool isMatrixNew = pass == Pass::beforeViscosity || !viscosity_;
  if (isMatrixNew) {
    device_->run(MarkLiquidRowsArgs{reached.rows(), fields.fraction, liquid.marks()}, reached.rowCount());
    liquid.commit(reached.region());
  }
  device_->run(BuildPressureEquationArgs{equation(), fields.fraction, cut.openArea, pushed(fields),
                                         solids.flux(), gravity_, kickDuration, solids.flux().at != nullptr},
               liquid.cellCount());
  if (isMatrixNew) multigrid.coarsen();
  const SolveResult result =
      solver_.solve(tolerance_, solids.bodyResponse(equation().matrix, liquid.cellCount()));
  solids.takePressure(pressure(), kickDuration);

  if (pass == Pass::last) {
    // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
    device_->run(
        BuildDensityEquationArgs{equation(), fields.density, cut.openShare, cut.openArea, solids.anyMoves()},
        liquid.cellCount());
    multigrid.cycle();
  }

  device_->run(
      ApplyPressureArgs{cut.grid, reached.rows(), fields.fraction, cut.openArea, pressure(),
                        equation().solution, fields.transferred, pushed(fields), fields.velocity,
                        fields.change, fields.shift, gravity_, kickDuration, fields.change.at != nullptr},
      reached.cellCount());
  return result;
}

}  // namespace meniscus
