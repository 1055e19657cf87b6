#include "liquid/viscosity/viscosity.h"

#include <utility>

#include "grid/grid_layout.h"
#include "liquid/viscosity/viscous_boundary_kernels.h"
#include "liquid/viscosity/viscous_solve_kernels.h"

namespace meniscus {
namespace {

enum Field : uint {
  flowField = 0,
  inertiaField = 3,
  stiffnessField = 6,
  inverseDiagonalField = 12,
  stressField = 15,  // Also scratch, outside the solve.
  residualField = 21,
  directionField = 24,
  changeField = 27,
  fieldCount = 30
};

class JacobiSystem final : public PcgSystem {
 public:
  /// The right side is the system's residual, plus the viscous force of `flow`.
  JacobiSystem(Device& device, const ViscousSystem& system, Count cells, Floats flow)
      : device_(&device), system_(system), cells_(cells), flow_(flow) {}

  Count items() const override { return cells_; }

  void start(Floats products) override {
    device_->run(FindStressArgs{.system = system_, .velocity = flow_, .products = products}, cells_);
    device_->run(StartViscousSolveArgs{.system = system_, .products = products}, cells_);
  }

  void takeGuess(Floats products) override {
    device_->run(TakeViscousGuessArgs{.system = system_, .products = products}, cells_);
  }

  void precondition(Floats /*products*/) override {}  // `advance` has left r·z there, as the residual's norm.

  void updateDirection(Quotient beta) override {
    device_->run(UpdateViscousDirectionArgs{.system = system_, .beta = beta}, cells_);
  }

  void applyMatrix(Floats products) override {
    device_->run(FindStressArgs{.system = system_, .velocity = system_.direction, .products = products},
                 cells_);
  }

  void advance(const LineSearch& search, Floats products) override {
    device_->run(AdvanceViscousArgs{.system = system_, .products = products, .search = search}, cells_);
  }

 private:
  Device* device_;
  ViscousSystem system_;
  Count cells_;
  Floats flow_;
};

}  // namespace

Viscosity::Viscosity(Device& device, const Grid& grid, Span<StepState> state, float viscosity)
    : device_(&device),
      step_(memberOf(state, &StepState::step)),
      viscosity_(viscosity),
      rows_(device, grid, fieldCount),
      pcg_(device, grid.fieldSize, {.tolerance = tolerance, .mostIterations = 2000, .iterationsPerCheck = 4},
           memberOf(state, &StepState::viscosity)) {}

ViscousSystem Viscosity::system() const {
  return {.grid = rows_.grid(),
          .rows = rows_.rows(),
          .inertia = rows_.field(inertiaField),
          .stiffness = rows_.field(stiffnessField),
          .inverseDiagonal = rows_.field(inverseDiagonalField),
          .stress = rows_.field(stressField),
          .residual = rows_.field(residualField),
          .direction = rows_.field(directionField),
          .change = rows_.field(changeField)};
}

SolveResult Viscosity::diffuse(const CutFields& cut, const RowSet& active, const ViscousFields& fields,
                               const std::vector<Inlet>& inlets) {
  const Stage stage(*device_, "viscosity");
  device_->run(
      MarkViscousRowsArgs{.activeRows = active.rows(), .fraction = fields.fraction, .marks = rows_.marks()},
      active.cellCount());
  rows_.commit(active.region());
  const Count cells = rows_.cellCount();
  const Floats flow = rows_.field(flowField);
  const Floats kick = spreadKick(fields.fraction, fields.transferred, fields.projected);
  device_->run(AddKickArgs{.grid = cut.grid,
                           .rows = rows_.rows(),
                           .before = fields.transferred,
                           .kick = kick,
                           .after = flow,
                           .step = step_,
                           .fallsIfUnknown = 1},
               cells);

  if (inlets.size() > inlets_.size()) inlets_ = device_->allocate<Inlet>(inlets.size());
  device_->upload(inlets_.from(0), inlets);
  const Floats grip = rows_.field(stressField);

  device_->run(HoldFacesArgs{.cut = cut,
                             .fraction = fields.fraction,
                             .system = system(),
                             .flow = flow,
                             .forced = fields.forced,
                             .grip = grip,
                             .inlets = inlets_,
                             .step = step_,
                             .inletCount = uint(inlets.size()),
                             .viscosity = viscosity_},
               cells);
  device_->run(WeighStiffnessArgs{.system = system(),
                                  .fraction = fields.fraction,
                                  .grip = grip,
                                  .step = step_,
                                  .viscosity = viscosity_},
               cells);
  JacobiSystem preconditioned(*device_, system(), cells, flow);
  const SolveResult result = pcg_.solve(preconditioned);

  for (const Floats target : {flow, fields.forced})
    device_->run(AddKickArgs{.grid = cut.grid,
                             .rows = rows_.rows(),
                             .before = target,
                             .kick = system().change,
                             .after = target,
                             .step = step_},
                 cells);
  return result;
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
