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

enum Sum : uint { firstNorm, evenNorm, oddNorm, guessAlignment, quadraticForm, zero, sumCount };

constexpr uint mostIterations = 2000;
constexpr uint iterationsPerCheck = 4;  // A check waits for the device.

}  // namespace

Viscosity::Viscosity(Device& device, const Grid& grid, float viscosity)
    : device_(&device),
      viscosity_(viscosity),
      rows_(device, grid, fieldCount),
      products_(allocateField(device, grid, 2)),
      sums_(device.allocate<float>(sumCount)) {}

ViscousSystem Viscosity::system() const {
  return {rows_.grid(),
          rows_.rows(),
          rows_.field(inertiaField),
          rows_.field(stiffnessField),
          rows_.field(inverseDiagonalField),
          rows_.field(stressField),
          rows_.field(residualField),
          rows_.field(directionField),
          rows_.field(changeField),
          products_};
}

SolveResult Viscosity::diffuse(const CutFields& cut, const RowSet& active, const ViscousFields& fields,
                               const std::vector<Inlet>& inlets, vec3 gravity, float kickDuration) {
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
                           .kickIfUnknown = gravity * kickDuration},
               cells);

  if (inlets.size() > inlets_.size()) inlets_ = device_->allocate<Inlet>(inlets.size());
  device_->upload(inlets_.from(0), inlets);
  const Floats grip = rows_.field(stressField);
  const float diffusion = viscosity_ * kickDuration;
  device_->run(HoldFacesArgs{.cut = cut,
                             .fraction = fields.fraction,
                             .system = system(),
                             .flow = flow,
                             .forced = fields.forced,
                             .grip = grip,
                             .inlets = inlets_,
                             .inletCount = uint(inlets.size()),
                             .diffusion = diffusion},
               cells);
  device_->run(
      WeighStiffnessArgs{
          .system = system(), .fraction = fields.fraction, .grip = grip, .diffusion = diffusion},
      cells);
  const SolveResult result = solve();

  for (const Floats target : {flow, fields.forced})
    device_->run(AddKickArgs{.grid = cut.grid,
                             .rows = rows_.rows(),
                             .before = target,
                             .kick = system().change,
                             .after = target,
                             .kickIfUnknown = vec3(0)},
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

SolveResult Viscosity::solve() {
  const ViscousSystem matrix = system();
  const Count cells = rows_.cellCount();
  const auto sumProducts = [&](uint sum) {
    device_->reduce(Reduction::sum, products_, cells, sums_.from(sum));
  };
  const auto descend = [&](uint alignment, uint newNorm) {
    device_->run(FindStressArgs{.system = matrix, .velocity = matrix.direction}, cells);
    sumProducts(quadraticForm);
    device_->run(DescendViscousArgs{.system = matrix,
                                    .stepLength = {sums_.from(alignment), sums_.from(quadraticForm)}},
                 cells);
    sumProducts(newNorm);
  };

  const Floats alignments = products_.from(matrix.grid.fieldSize);
  device_->run(FindStressArgs{.system = matrix, .velocity = rows_.field(flowField)}, cells);
  device_->run(StartViscousSolveArgs{.system = matrix, .guessAlignments = alignments}, cells);
  sumProducts(firstNorm);
  device_->reduce(Reduction::sum, alignments, cells, sums_.from(guessAlignment));
  descend(guessAlignment, evenNorm);

  SolveResult result;
  for (uint norm = evenNorm, lastNorm = zero;; ++result.iterations) {
    if (result.iterations % iterationsPerCheck == 0) {
      const std::vector<float> sums = device_->download(sums_);
      result.relativeResidual = sums[firstNorm] == 0 ? 0 : sqrt(sums[norm] / sums[firstNorm]);
      if (!(result.relativeResidual > tolerance) || result.iterations >= mostIterations) return result;
    }
    device_->run(TurnViscousArgs{.system = matrix, .keptShare = {sums_.from(norm), sums_.from(lastNorm)}},
                 cells);
    lastNorm = std::exchange(norm, evenNorm + oddNorm - norm);
    descend(lastNorm, norm);
  }
}

}  // namespace meniscus
