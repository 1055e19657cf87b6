#include "liquid/pressure/projection.h"

#include "liquid/pressure/fused_kernels.h"
#include "liquid/pressure/pressure_field.h"
#include "liquid/sea/side_density_kernels.h"
#include "liquid/thin_walls/thin_density_kernels.h"

namespace meniscus {
namespace {

AirFields airFields(const ProjectionFields& fields) {
  return {.density = fields.density,
          .unreleased = fields.unreleased,
          .released = fields.released,
          .fraction = fields.fraction};
}

}  // namespace

Projection::Projection(Device& device, Colliders& colliders, Span<StepState> state,
                       const TileArray& workspace, const ProjectionSettings& settings)
    : device_(&device),
      colliders_(&colliders),
      state_(state),
      step_(memberOf(state, &StepState::step)),
      poisson_(device, colliders.tiles(), workspace),
      pcg_(device, colliders.tiles(), {.tolerance = settings.tolerance, .mostIterations = 200},
           memberOf(state, &StepState::pressure)),
      bodies_(device, colliders) {
  configure(settings);
}

void Projection::configure(const ProjectionSettings& settings) {
  const ProjectionSettings before = std::exchange(settings_, settings);
  const Tiles& tiles = colliders_->tiles();
  const Cohesion& cohesion = settings.cohesion;
  pcg_.setTolerance(settings.tolerance);
  poisson_.setExtraTerm({});
  bodies_.followColliders();

  const float relaxationRate = 0.25f * gridFrequency(settings.gravity, cohesion);
  if (settings.atmosphere != before.atmosphere) air_.reset();
  if (settings.atmosphere > 0 && !air_)
    air_.emplace(*device_, tiles, step_, settings.atmosphere, relaxationRate);
  if (air_) air_->setRelaxationRate(relaxationRate);

  if (!settings.findsRooms) rooms_.reset();
  if (settings.findsRooms && !rooms_) rooms_.emplace(*device_, tiles);

  if (cohesion != before.cohesion) tension_.reset();
  if (cohesion.tension > 0 && !tension_)
    tension_.emplace(*device_, tiles, step_, cohesion.tension, cohesion.contactAngle);

  if (cohesion.viscosity != before.cohesion.viscosity || settings.floorSlip != before.floorSlip ||
      settings.anySolidMoves != before.anySolidMoves)
    viscosity_.reset();
  if (viscosity_) viscosity_->followColliders();
  if (cohesion.viscosity > 0 && !viscosity_)
    viscosity_.emplace(*device_, *colliders_, state_, cohesion.viscosity, settings.floorSlip);
  viscousResult_ = {};

  const bool isForced = tension_ || viscosity_ || settings.hasForcing;
  if (isForced != bool(forced_)) forced_ = isForced ? tiles.allocateField(3) : TileArray();
}

Floats Projection::forced(const ProjectionFields& fields) const {
  return forced_ ? forced_.floats() : fields.transferred;
}

void Projection::findAir(const RowSet& active, const ProjectionFields& fields, const Enclosure& enclosure) {
  const Stage stage(*device_, "air");
  const CutFields& cut = colliders_->cut();
  // Thick liquid does not slide, so air cannot creep in behind it.
  const FlagWallCellsArgs flag{.grid = cut.grid,
                               .rows = active.rows(),
                               .openArea = cut.openArea,
                               .unreleased = fields.unreleased,
                               .pressure = pressure(),
                               .flags = fields.released,
                               .fraction = fields.fraction,
                               .releases = !viscosity_};
  // Against noise, and for the meniscus that a gap under a cell wide holds.
  const float adhesion = 0.1f * length(settings_.gravity) + 2 * settings_.cohesion.tension;
  const ReleaseWallCellsArgs release{.cut = cut,
                                     .rows = active.rows(),
                                     .unreleased = fields.unreleased,
                                     .velocity = fields.transferred,
                                     .pressure = pressure(),
                                     .released = fields.released,
                                     .fraction = fields.fraction,
                                     .gravity = settings_.gravity,
                                     .adhesion = adhesion,
                                     .lids = enclosure.lids,
                                     .ceilingsVent = air_.has_value()};
  if (device_->isHost()) {
    device_->run(flag, active.cellCount());
    device_->run(release, active.rowCount());
  } else {
    device_->run(FlagAndReleaseArgs{.first = flag, .second = release}, active.cellCount());
  }

  if (air_) air_->find(cut, airFields(fields), enclosure, poisson_);
  halo().share(fields.fraction, 1, tension_ ? Tension::reach : 3);
  halo().share(fields.released, 1, 2);
  if (rooms_) rooms_->find(cut, fields.density, fields.fraction, enclosure);
}

void Projection::apply(const RowSet& active, const ProjectionFields& fields,
                       const ProjectionContext& context) {
  const std::span<FreeBody> bodies = context.bodies;
  const float kickDuration = context.kickDuration;
  earlierSolves_ = {};
  poisson_.multigrid().followTiles();
  findAir(active, fields, context.enclosure);
  if (forced_)
    device_->run(
        CopyFacesArgs{
            .grid = active.grid(), .rows = active.rows(), .source = fields.transferred, .target = forced_},
        active.cellCount());
  if (context.forcing) context.forcing(forced_);
  if (tension_) halo().share(forced_.floats(), 3, 1);
  if (tension_) tension_->pull(colliders_->cut(), active, fields.fraction, forced_);
  if (!viscosity_) return project(Pass::last, active, fields, context);

  // Viscosity must act on a flow in which pressure already balances gravity, or it would brake a fall that
  // never happens.

  project(Pass::beforeViscosity, active, fields, context);
  const ViscousFields viscous{.fraction = fields.fraction,
                              .transferred = fields.transferred,
                              .forced = forced_,
                              .projected = fields.velocity,
                              .change = fields.change};
  viscousResult_ =
      viscosity_->diffuse(active, viscous, *context.particles, *context.inlets, bodies, kickDuration);

  earlierSolves_ = result();
  project(Pass::last, active, fields, context);
  viscosity_->keepThinFlow(viscous);
}

SolveResult Projection::result() const {
  const SolveResult last = pcg_.result();
  return {earlierSolves_.iterations + last.iterations,
          std::max(earlierSolves_.relativeResidual, last.relativeResidual)};
}

void Projection::readBackResults() {
  if (!std::exchange(hasUnreadResults_, false)) return;
  pcg_.readBackResult();
  if (air_) air_->readBackSize();
  if (rooms_) rooms_->readBackSize();
}

FindShiftArgs Projection::shiftPass(const RowSet& active, Floats fraction, Floats shift) const {
  return {.grid = active.grid(),
          .rows = active.rows(),
          .fraction = fraction,
          .openArea = colliders_->cut().openArea,
          .potential = equation().solution,
          .shift = shift};
}

void Projection::findShift(const RowSet& active, Floats fraction, Floats shift) const {
  halo().share(equation().solution, 1, {1, 0});
  device_->run(shiftPass(active, fraction, shift), active.cellCount());
}

void Projection::sharePressure() const {
  halo().share(pressure(), 1, pressureReach);
  halo().share(equation().matrix.diagonal, 1, pressureReach);
  if (air_) halo().share(air_->compliance(), 1, pressureReach);
}

PressureField Projection::pressureField(Floats fraction) const {
  return {.cut = colliders_->cut(),
          .pressure = pressure(),
          .diagonal = equation().matrix.diagonal,
          .fraction = fraction,
          .pockets = air_ ? air_->compliance() : Floats{},
          .gravity = settings_.gravity,
          .hasPockets = air_.has_value()};
}

std::vector<SpatialVector> Projection::colliderWrenches(Floats fraction, Floats velocity) const {
  std::vector<SpatialVector> wrenches = bodies_.wrenches(pressureField(fraction), velocity);
  if (viscosity_) std::ranges::transform(wrenches, viscosity_->wrenches(), wrenches.begin(), std::plus());
  return wrenches;
}

void Projection::buildEquation(const ProjectionFields& fields, std::span<const FreeBody> bodies,
                               float kickDuration) {
  const Count cells = poisson_.items();
  const BuildPressureEquationArgs terms{.equation = equation(),
                                        .fraction = fields.fraction,
                                        .openArea = colliders_->cut().openArea,
                                        .transferred = fields.transferred,
                                        .velocity = forced(fields),
                                        .inletFlux = colliders_->inletFlux(),
                                        .step = step_,
                                        .gravity = settings_.gravity,
                                        .hasInletFlux = colliders_->inletFlux().at != nullptr};
  if (forced_) halo().share(forced_.floats(), 3, 1);
  air_ ? air_->buildEquation(terms, cells) : device_->run(terms, cells);
  halo().share(equation().matrix.couplings, 3, {0, 1});
  halo().share(equation().matrix.diagonal, 1, pressureReach);
  bodies_.addSlipFlux(equation(), cells, fields.transferred, fields.fraction, bodies, kickDuration);
  poisson_.setExtraTerm(bodies_.couple(equation(), cells, bodies, kickDuration));
  if (!rooms_) return;
  const CellRegion stored =
      overlapOf(colliders_->tiles().whole().cells(), cellsOf(colliders_->cut().container));
  rooms_->balance(equation().rightSide, pressure(), dot(abs(settings_.gravity), vec3(stored.size)));
}

void Projection::solve(bool waitsSoon) {
  pcg_.solve(air_ ? air_->constrain(poisson_) : poisson_);
  halo().share(pressure(), 1, pressureReach);
  if (waitsSoon) pcg_.readBackResult();
  hasUnreadResults_ = true;
}

void Projection::buildDensityEquation(const ProjectionFields& fields, const ProjectionContext& context) {
  const CutFields& cut = colliders_->cut();
  const RowSet& liquid = poisson_.rows();
  const float deepPressure = colliders_->anyMoves() ? 0 : 2 * length(settings_.gravity);
  const BuildDensityEquationArgs build{.equation = equation(),
                                       .fraction = fields.density,
                                       .openShare = cut.openShare,
                                       .openArea = cut.openArea,
                                       .pressure = pressure(),
                                       .deepPressure = deepPressure};
  const bool hasAir = air_ && air_->correctsDensity();
  if (hasAir && !colliders_->anyIsThin() && !context.resampler->correctsDensity()) {
    device_->runFused(
        BuildAndCorrectDensityArgs{.first = build, .second = air_->densityCorrection(build, fields.fraction)},
        liquid.cellCount());
  } else {
    device_->run(build, liquid.cellCount());
    if (colliders_->anyIsThin())
      device_->run(BuildDensityAtThinWallsArgs{.cut = cut,
                                               .equation = equation(),
                                               .homes = fields.homes,
                                               .fraction = fields.density,
                                               .pressure = pressure(),
                                               .gravity = settings_.gravity,
                                               .deepPressure = deepPressure},
                   liquid.cellCount());
    context.resampler->correctDensitySources(*context.particles, cut, equation(), fields.density);
    if (hasAir) device_->run(air_->densityCorrection(build, fields.fraction), liquid.cellCount());
  }
  if (const Container& container = cut.container; container.seaSides != 0)
    device_->run(
        ExemptSeaSidesArgs{.equation = equation(),
                           .inner = growBounds(wallsBut(container.domain, ~container.seaSides), -2.0f)},
        liquid.rowCount());
}

void Projection::project(Pass pass, const RowSet& active, const ProjectionFields& fields,
                         const ProjectionContext& context) {
  const std::span<FreeBody> bodies = context.bodies;
  const float kickDuration = context.kickDuration;
  const Stage stage(*device_, "pressure");
  const CutFields& cut = colliders_->cut();
  Multigrid& multigrid = poisson_.multigrid();

  const bool isMatrixNew = pass == Pass::beforeViscosity || !viscosity_;
  if (isMatrixNew) {
    device_->run(MarkLiquidRowsArgs{.activeRows = active.rows(),
                                    .fraction = fields.fraction,
                                    .marks = multigrid.finestRows().marks(),
                                    .leastFraction = surfaceFraction},
                 active.rowCount());
    multigrid.commitRows();
  }
  buildEquation(fields, bodies, kickDuration);
  if (isMatrixNew) multigrid.coarsen();
  solve(!bodies.empty() || pass == Pass::beforeViscosity);
  // After viscosity nothing would damp what a new correction does to a body.
  if (isMatrixNew && bodies_.renew(pressureField(fields.density), fields.transferred, bodies, kickDuration)) {
    earlierSolves_.iterations += pcg_.result().iterations;
    buildEquation(fields, bodies, kickDuration);
    solve(pass == Pass::beforeViscosity);
  }
  bodies_.applyPressure(pressure(), bodies, kickDuration);

  if (pass == Pass::last) {
    buildDensityEquation(fields, context);
    // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
    multigrid.cycle();
    poisson_.clearWorkspace();
  }

  const ApplyPressureArgs push{.grid = cut.grid,
                               .rows = active.rows(),
                               .fraction = fields.fraction,
                               .openArea = cut.openArea,
                               .pressure = pressure(),
                               .transferred = fields.transferred,
                               .forced = forced(fields),
                               .velocity = fields.velocity,
                               .change = fields.change,
                               .step = step_,
                               .gravity = settings_.gravity,
                               .hasChange = fields.change.at != nullptr};
  if (pass != Pass::last || fields.shift.at == nullptr) return device_->run(push, active.cellCount());
  device_->runFused(
      ApplyPressureAndShiftArgs{.first = push, .second = shiftPass(active, fields.fraction, fields.shift)},
      active.cellCount());
}

}  // namespace meniscus
