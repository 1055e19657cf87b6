#include "liquid/pressure/projection.h"

#include "grid/grid_layout.h"
#include "liquid/pressure/density_kernels.h"
#include "liquid/pressure/pressure_field.h"
#include "liquid/pressure/pressure_kernels.h"
#include "liquid/thin_walls/thin_density_kernels.h"

namespace meniscus {

Projection::Projection(Device& device, Colliders& colliders, Span<StepState> state, vec3 gravity,
                       float tolerance, const Cohesion& cohesion)
    : device_(&device),
      colliders_(&colliders),
      step_(memberOf(state, &StepState::step)),
      gravity_(gravity),
      poisson_(device, colliders.cut().grid),
      pcg_(device, colliders.cut().grid.fieldSize, {.tolerance = tolerance, .mostIterations = 200},
           memberOf(state, &StepState::pressure)),
      bodies_(device, colliders) {
  const Grid& grid = colliders.cut().grid;
  if (cohesion.tension > 0) tension_.emplace(device, grid, step_, cohesion.tension, cohesion.contactAngle);
  if (cohesion.viscosity > 0) viscosity_.emplace(device, grid, state, cohesion.viscosity);
  if (tension_ || viscosity_) forced_ = allocateField(device, grid, 3);
}

void Projection::layOut(const Grid& strip) {
  poisson_.multigrid().layOut(strip);
  if (tension_) tension_->layOut(strip);
  if (viscosity_) viscosity_->layOut(strip);
}

Floats Projection::forced(const ProjectionFields& fields) const {
  return forced_.size() > 0 ? forced_ : fields.transferred;
}

SolveResult Projection::apply(const RowSet& active, const ProjectionFields& fields,
                              const std::vector<Inlet>& inlets, std::span<FreeBody> bodies,
                              float kickDuration) {
  if (forced_.size() > 0)
    device_->run(
        CopyFacesArgs{
            .grid = active.grid(), .rows = active.rows(), .source = fields.transferred, .target = forced_},
        active.cellCount());
  if (tension_) tension_->pull(colliders_->cut(), active, fields.fraction, forced_);
  if (!viscosity_) return project(Pass::last, active, fields, bodies, kickDuration);

  // Viscosity must act on a flow in which pressure already balances gravity, or it would brake a fall that
  // never happens.

  const SolveResult first = project(Pass::beforeViscosity, active, fields, bodies, kickDuration);
  if (!std::isfinite(first.relativeResidual)) return first;
  const ViscousFields viscous{.fraction = fields.fraction,
                              .transferred = fields.transferred,
                              .forced = forced_,
                              .projected = fields.velocity,
                              .change = fields.change};
  viscousResult_ = viscosity_->diffuse(colliders_->cut(), active, viscous, inlets);

  const SolveResult last = project(Pass::last, active, fields, bodies, kickDuration);
  viscosity_->keepThinFlow(viscous);
  return {first.iterations + last.iterations, std::max(last.relativeResidual, first.relativeResidual)};
}

PressureField Projection::pressureField(Floats fraction) const {
  return {.cut = colliders_->cut(),
          .pressure = pressure(),
          .diagonal = equation().matrix.diagonal,
          .fraction = fraction,
          .gravity = gravity_};
}

std::vector<SpatialVector> Projection::colliderWrenches(Floats fraction, Floats velocity) const {
  return bodies_.wrenches(pressureField(fraction), velocity);
}

void Projection::buildEquation(const ProjectionFields& fields, std::span<const FreeBody> bodies,
                               float kickDuration) {
  const Count cells = poisson_.items();
  device_->run(BuildPressureEquationArgs{.equation = equation(),
                                         .fraction = fields.fraction,
                                         .openArea = colliders_->cut().openArea,
                                         .velocity = forced(fields),
                                         .inletFlux = colliders_->inletFlux(),
                                         .step = step_,
                                         .gravity = gravity_,
                                         .hasInletFlux = colliders_->inletFlux().at != nullptr},
               cells);
  bodies_.addSlipFlux(equation(), cells, fields.transferred, bodies, kickDuration);
  poisson_.setExtraTerm(bodies_.couple(equation(), cells, bodies, kickDuration));
}

SolveResult Projection::project(Pass pass, const RowSet& active, const ProjectionFields& fields,
                                std::span<FreeBody> bodies, float kickDuration) {
  const Stage stage(*device_, "pressure");
  const CutFields& cut = colliders_->cut();
  Multigrid& multigrid = poisson_.multigrid();
  RowSet& liquid = multigrid.finestRows();

  const bool isMatrixNew = pass == Pass::beforeViscosity || !viscosity_;
  if (isMatrixNew) {
    device_->run(
        MarkLiquidRowsArgs{.activeRows = active.rows(), .fraction = fields.fraction, .marks = liquid.marks()},
        active.rowCount());
    liquid.commit(active.region());
  }
  buildEquation(fields, bodies, kickDuration);
  if (isMatrixNew) multigrid.coarsen();
  SolveResult result = pcg_.solve(poisson_);
  if (std::isfinite(result.relativeResidual) &&
      bodies_.renew(pressureField(fields.density), fields.transferred, bodies, kickDuration)) {
    buildEquation(fields, bodies, kickDuration);
    const SolveResult again = pcg_.solve(poisson_);
    result = {result.iterations + again.iterations, again.relativeResidual};
  }
  bodies_.applyPressure(pressureField(fields.density), bodies, kickDuration);

  if (pass == Pass::last) {
    // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
    device_->run(BuildDensityEquationArgs{.equation = equation(),
                                          .fraction = fields.density,
                                          .openShare = cut.openShare,
                                          .openArea = cut.openArea,
                                          .solidsMove = colliders_->anyMoves()},
                 liquid.cellCount());
    if (colliders_->anyIsThin())
      device_->run(BuildDensityAtThinWallsArgs{.cut = cut,
                                               .equation = equation(),
                                               .homes = fields.homes,
                                               .fraction = fields.density,
                                               .gravity = gravity_,
                                               .solidsMove = colliders_->anyMoves()},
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
                                 .step = step_,
                                 .gravity = gravity_,
                                 .hasChange = fields.change.at != nullptr},
               active.cellCount());
  return result;
}

}  // namespace meniscus
