#include "liquid/viscosity/viscosity.h"

#include <utility>

#include "liquid/pressure/pressure_kernels.h"
#include "liquid/saved_state.h"
#include "liquid/viscosity/particle_viscosity_kernels.h"
#include "liquid/viscosity/viscous_boundary_kernels.h"
#include "liquid/viscosity/viscous_solve_kernels.h"

namespace meniscus {
namespace {

enum Field : uint {
  flowField = 0,
  inertiaField = 3,
  stiffnessField = 6,
  tiesField = 12,
  stressField = 15,  // Also scratch, outside the solve.
  directionField = 21,
  changeField = 24,
  multiplierField = 27,  // It is saved with the change.
  bulkField,
  viscosityField,
  fieldCount
};

/// The velocity is shared before, and the stress after.
void findSharedStress(Device& device, const FindStressArgs& args, const RowSet& rows) {
  rows.halo().share(args.velocity, 3, 1);
  device.run(args, rows.cellCount());
  rows.halo().share(args.system.stress, 6, 1);
}

class MultigridSystem final : public PcgSystem {
 public:
  /// The right side is that of the system's equations, plus the force of the stress that `stressOfFlow`
  /// finds.
  MultigridSystem(Device& device, const FindStressArgs& stressOfFlow, const RowSet& rows,
                  std::span<Multigrid> multigrids, const ViscousCoupling& bodies)
      : device_(&device),
        stressOfFlow_(stressOfFlow),
        system_(stressOfFlow.system),
        rows_(&rows),
        cells_(rows.cellCount()),
        multigrids_(multigrids),
        bodies_(&bodies) {}

  void start(const DotProduct& norm, const DotProduct& alongGuess) override {
    findSharedStress(*device_, stressOfFlow_, *rows_);
    device_->run(StartViscousSolveArgs{.system = system_, .products = norm.terms}, cells_);
    bodies_->start(stressOfFlow_.velocity, rows_->looseTerm(norm));
    rows_->sum(norm);

    device_->run(TakeViscousGuessArgs{.system = system_, .products = alongGuess.terms}, cells_);
    bodies_->takeGuess(rows_->looseTerm(alongGuess));
    rows_->sum(alongGuess);
  }

  void precondition(const DotProduct& dot) override {
    for (Multigrid& multigrid : multigrids_) multigrid.cycle();
    device_->run(MultiplyPreconditionedArgs{.system = system_, .products = dot.terms}, cells_);
    bodies_->precondition(rows_->looseTerm(dot));
    rows_->sum(dot);
  }

  void updateDirection(Quotient beta) override {
    device_->run(UpdateViscousDirectionArgs{.system = system_, .beta = beta}, cells_);
    bodies_->updateDirection(beta);
  }

  void applyMatrix(const DotProduct& dot) override {
    bodies_->moveFaces();
    findSharedStress(*device_, {.system = system_, .velocity = system_.direction}, *rows_);
    device_->run(
        ApplyViscousMatrixArgs{.system = system_, .products = dot.terms, .hasBodies = bodies_->anyIsFree()},
        cells_);
    bodies_->applyMatrix(rows_->looseTerm(dot));
    rows_->sum(dot);
  }

  void advance(const LineSearch& search, const DotProduct& dot) override {
    device_->run(AdvanceViscousArgs{.system = system_, .products = dot.terms, .search = search}, cells_);
    bodies_->advance(search, rows_->looseTerm(dot));
    rows_->sum(dot);
  }

 private:
  Device* device_;
  FindStressArgs stressOfFlow_;
  ViscousSystem system_;
  const RowSet* rows_;
  Count cells_;
  std::span<Multigrid> multigrids_;
  const ViscousCoupling* bodies_;
};

}  // namespace

Viscosity::Viscosity(Device& device, Colliders& colliders, Span<StepState> state, float viscosity,
                     float floorSlip)
    : device_(&device),
      colliders_(&colliders),
      step_(memberOf(state, &StepState::step)),
      viscosity_(viscosity),
      floorSlip_(floorSlip),
      rows_(device, colliders.tiles(), fieldCount),
      multigrids_{{{device, rows_.tiles(), 0}, {device, rows_.tiles(), 0}, {device, rows_.tiles(), 0}}},
      coupling_(device, colliders),
      // A body may creep at a small share of what gravity adds in a step.
      pcg_(device, rows_.tiles(),
           {.tolerance = colliders.anyMoves() ? tolerance / 5 : tolerance, .mostIterations = 500},
           memberOf(state, &StepState::viscosity)) {}

ViscousSystem Viscosity::system() const {
  return {.grid = rows_.grid(),
          .rows = rows_.rows(),
          .inertia = rows_.field(inertiaField),
          .stiffness = rows_.field(stiffnessField),
          .bulk = rows_.field(bulkField),
          .stress = rows_.field(stressField),
          .direction = rows_.field(directionField),
          .change = rows_.field(changeField),
          .equations = {multigrids_[0].finest(), multigrids_[1].finest(), multigrids_[2].finest()}};
}

void Viscosity::selectRows(const RowSet& active, Floats fraction, bool needsMultigrid) {
  const auto mark = [&](const RowSet& rows) {
    device_->run(MarkLiquidRowsArgs{.activeRows = active.rows(),
                                    .fraction = fraction,
                                    .marks = rows.marks(),
                                    .leastFraction = leastViscousFraction},
                 active.rowCount());
  };
  mark(rows_);
  rows_.commit();
  for (Multigrid& multigrid : multigrids_) {
    mark(multigrid.finestRows());
    needsMultigrid ? multigrid.commitRows() : multigrid.finestRows().commit();
  }
}

void Viscosity::findCellViscosities(const ParticleStore& particles) {
  constexpr float leastShare = 1e-4f;  // Bounds the matrix's condition, and the logarithm.
  const Floats sums = rows_.field(stressField);
  const bool isCarried = particles.viscosities().at != nullptr;
  if (isCarried)
    device_->run(SumCellViscosityArgs{.grid = rows_.grid(),
                                      .rows = rows_.rows(),
                                      .particles = particles.sorted(),
                                      .bins = particles.bins(),
                                      .viscosities = particles.viscosities(),
                                      .sums = sums,
                                      .least = leastShare * viscosity_},
                 rows_.cellCount());
  if (isCarried) rows_.halo().share(sums, 2, 1);
  device_->run(FindCellViscosityArgs{.grid = rows_.grid(),
                                     .rows = rows_.rows(),
                                     .sums = sums,
                                     .viscosity = rows_.field(viscosityField),
                                     .usual = isCarried ? leastShare * viscosity_ : viscosity_,
                                     .hasSums = isCarried},
               rows_.cellCount());
  rows_.halo().share(rows_.field(viscosityField), 1, 1);
}

void Viscosity::buildSystem(const ViscousFields& fields, const OpenInlets& inlets) {
  const Count cells = rows_.cellCount();
  const Floats flow = rows_.field(flowField);
  const Floats kick = spreadKick(fields.fraction, fields.transferred, fields.projected);
  device_->run(AddKickArgs{.grid = rows_.grid(),
                           .rows = rows_.rows(),
                           .before = fields.transferred,
                           .kick = kick,
                           .after = flow,
                           .step = step_,
                           .fallsIfUnknown = 1},
               cells);

  device_->replace(inlets_, inlets.list);
  const Floats grip = rows_.field(stressField);
  device_->run(HoldFacesArgs{.cut = colliders_->cut(),
                             .fraction = fields.fraction,
                             .system = system(),
                             .flow = flow,
                             .forced = fields.forced,
                             .grip = grip,
                             .ties = rows_.field(tiesField),
                             .viscosity = rows_.field(viscosityField),
                             .inlets = inlets_,
                             .emitterShapes = inlets.shapes,
                             .step = step_,
                             .inletCount = uint(inlets.list.size()),
                             .floorSlip = floorSlip_},
               cells);
  rows_.halo().share(grip, 3, 1);
  device_->run(WeighStiffnessArgs{.system = system(),
                                  .fraction = fields.fraction,
                                  .grip = grip,
                                  .viscosity = rows_.field(viscosityField),
                                  .step = step_},
               cells);
  static_assert(stiffnessField == inertiaField + 3);
  rows_.halo().share(system().inertia, 9, 1);
  device_->run(BuildComponentMatricesArgs{.system = system()}, cells);
}

SolveResult Viscosity::diffuse(const RowSet& active, const ViscousFields& fields,
                               const ParticleStore& particles, const OpenInlets& inlets,
                               std::span<FreeBody> bodies, float kickDuration) {
  const Stage stage(*device_, "viscosity");
  // Where a step diffuses less than a cell, the diagonal does as well for less. Its product is in the scratch
  // fields.
  const bool needsMultigrid = viscosity_ * kickDuration > 1;
  selectRows(active, fields.fraction, needsMultigrid);
  findCellViscosities(particles);
  const Count cells = rows_.cellCount();
  coupling_.begin(system(), cells, rows_.field(tiesField), bodies, viscosity_ * kickDuration);
  buildSystem(fields, inlets);

  const Floats flow = rows_.field(flowField);
  const Floats multiplier = rows_.field(multiplierField);
  FindStressArgs stressOfFlow{
      .system = system(), .velocity = flow, .multiplier = multiplier, .hasMultiplier = 1};
  const std::span<Multigrid> multigrids(multigrids_.data(), needsMultigrid ? 3 : 0);
  for (Multigrid& multigrid : multigrids) {
    rows_.halo().share(multigrid.finest().matrix.couplings, 3, 1);
    multigrid.coarsen(Multigrid::Dirichlet::mass);
  }
  for (Equation& equation : stressOfFlow.system.equations)
    equation.solution = needsMultigrid ? equation.solution : equation.scratch;
  MultigridSystem preconditioned(*device_, stressOfFlow, rows_, multigrids, coupling_);
  pcg_.solve(preconditioned);
  const SolveResult result = pcg_.result();

  for (const Floats target : {flow, fields.forced})
    device_->run(AddKickArgs{.grid = rows_.grid(),
                             .rows = rows_.rows(),
                             .before = target,
                             .kick = system().change,
                             .after = target,
                             .step = step_},
                 cells);
  if (colliders_->count() > 0) {
    findSharedStress(*device_, stressOfFlow, rows_);
  } else {
    rows_.halo().share(flow, 3, 1);
  }
  coupling_.finish(flow, bodies, kickDuration);
  device_->run(UpdateMultiplierArgs{.system = system(), .velocity = flow, .multiplier = multiplier}, cells);
  return result;
}

void Viscosity::save(Record& record) const {
  saveField(*device_, rows_, system().change, 4, "viscous", record);
  coupling_.save(record);
}

void Viscosity::restore(const Record& record) {
  restoreField(*device_, rows_, system().change, 4, "viscous", record);
  coupling_.restore(record);
}

void Viscosity::keepThinFlow(const ViscousFields& fields) {
  const Stage stage(*device_, "viscosity");
  const Floats flow = rows_.field(flowField);
  const Floats kick = spreadKick(fields.fraction, flow, fields.projected);
  device_->run(KeepThinFlowArgs{.system = system(),
                                .flow = flow,
                                .kick = kick,
                                .transferred = fields.transferred,
                                .velocity = fields.projected,
                                .change = fields.change,
                                .hasChange = fields.change.at != nullptr},
               rows_.cellCount());
}

/// What a projection did to `before`, carried out to the fringe of the liquid.
Floats Viscosity::spreadKick(Floats fraction, Floats before, Floats projected) {
  Floats kick = rows_.field(stressField);
  Floats spare = rows_.field(stressField + 3);
  device_->run(
      IsolateKickArgs{
          .grid = rows_.grid(), .rows = rows_.rows(), .before = before, .projected = projected, .kick = kick},
      rows_.cellCount());
  // In the fringe of a surface the fraction halves or more from cell to cell. Past the first layer,
  // anything fuller is a thread or a drop, which the pressure below must not hold up.
  for (const float leastFullness : {0.0f, 1.5f, 1.5f}) {
    rows_.halo().share(kick, 3, 1);
    device_->run(SpreadKickArgs{.grid = rows_.grid(),
                                .rows = rows_.rows(),
                                .fraction = fraction,
                                .before = kick,
                                .after = spare,
                                .leastFullness = leastFullness},
                 rows_.cellCount());
    std::swap(kick, spare);
  }
  return kick;
}

}  // namespace meniscus
