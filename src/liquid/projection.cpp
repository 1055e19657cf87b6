#include "liquid/projection.h"

#include "liquid/density_kernels.h"
#include "liquid/pressure_kernels.h"

namespace meniscus {

Projection::Projection(Device& device, const Grid& grid, vec3 gravity, float tolerance)
    : device_(&device), gravity_(gravity), tolerance_(tolerance), solver_(device, grid) {}

SolveResult Projection::apply(const RowSet& reached, const ProjectionFields& fields, Solids& solids,
                              float kickDuration) {
  const Stage stage(*device_, "pressure");
  const CutFields& cut = solids.cut();
  Multigrid& multigrid = solver_.multigrid();
  RowSet& liquid = multigrid.finestRows();

  device_->run(MarkLiquidRowsArgs{reached.rows(), fields.fraction, liquid.freshMarks()}, reached.rowCount());
  liquid.commit();
  device_->run(BuildPressureEquationArgs{equation(), fields.fraction, cut.openArea, fields.transferred,
                                         solids.flux(), gravity_, kickDuration, solids.flux().at != nullptr},
               liquid.cellCount());
  multigrid.coarsen();
  const SolveResult result =
      solver_.solve(tolerance_, solids.bodyResponse(equation().matrix, liquid.cellCount()));
  solids.takePressure(pressure(), kickDuration);

  // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
  device_->run(BuildDensityEquationArgs{equation(), fields.fraction, cut.openShare, cut.openArea},
               liquid.cellCount());
  multigrid.cycle();

  device_->run(ApplyPressureArgs{cut.grid, reached.rows(), fields.fraction, cut.openArea, pressure(),
                                 equation().solution, fields.transferred, fields.velocity, fields.change,
                                 fields.shift, gravity_, kickDuration, fields.change.at != nullptr},
               reached.cellCount());
  return result;
}

}  // namespace meniscus
