#include "liquid/conjugate_gradient.h"

#include "liquid/conjugate_gradient_kernels.h"
#include "liquid/grid_layout.h"

namespace meniscus {
namespace {

enum Scalar : uint {
  rightSideSquared,
  residualSquared,
  curvature,
  evenAlignment,
  oddAlignment,
  zero,
  scalarCount
};

constexpr uint mostIterations = 200;

}  // namespace

ConjugateGradient::ConjugateGradient(Device& device, const Grid& grid)
    : device_(&device),
      multigrid_(device, grid, 2),
      products_(allocateField(device, grid)),
      scalars_(device.allocate<float>(scalarCount)) {}

SolveResult ConjugateGradient::solve(float tolerance, const ExtraTerm& extra) {
  const Equation equation = multigrid_.finest();
  const Count cells = multigrid_.finestRows().cellCount();
  multiply(equation.rightSide, equation.rightSide, scalars_.from(rightSideSquared));

  // A line search along the last answer is never worse than starting from zero, even after an impact.
  device_->run(TakeGuessAsDirectionArgs{equation.matrix, unknown(), direction()}, cells);
  multiply(equation.rightSide, direction(), scalars_.from(evenAlignment));
  SolveResult result{0, descend(scalars_.from(evenAlignment), extra)};

  Floats lastAlignment = scalars_.from(zero);
  for (; result.relativeResidual > tolerance && result.iterations < mostIterations; ++result.iterations) {
    const Floats alignment = scalars_.from(evenAlignment + result.iterations % 2);
    multigrid_.cycle();
    multiply(equation.rightSide, equation.solution, alignment);
    device_->run(TurnDirectionArgs{equation, direction(), alignment, lastAlignment}, cells);
    result.relativeResidual = descend(alignment, extra);
    lastAlignment = alignment;
  }
  return result;
}

void ConjugateGradient::sumProducts(Floats result) {
  device_->reduce(Reduction::sum, products_, multigrid_.finestRows().cellCount(), result);
}

void ConjugateGradient::multiply(Floats left, Floats right, Floats result) {
  const RowSet& rows = multigrid_.finestRows();
  device_->run(MultiplyCellsArgs{rows.rows(), left, right, products_}, rows.cellCount());
  sumProducts(result);
}

/// Moves to the lowest point along the direction, and returns the relative residual there.
float ConjugateGradient::descend(Floats alignment, const ExtraTerm& extra) {
  const Equation equation = multigrid_.finest();
  const Count cells = multigrid_.finestRows().cellCount();
  device_->run(ApplyToDirectionArgs{equation, direction(), products_}, cells);
  if (extra) {
    extra(direction(), equation.scratch);
    multiply(direction(), equation.scratch, scalars_.from(curvature));
  } else {
    sumProducts(scalars_.from(curvature));
  }
  device_->run(DescendArgs{equation, direction(), unknown(), alignment, scalars_.from(curvature), products_},
               cells);
  sumProducts(scalars_.from(residualSquared));

  const std::vector<float> scalars = device_->download(scalars_);
  return scalars[rightSideSquared] == 0 ? 0 : sqrt(scalars[residualSquared] / scalars[rightSideSquared]);
}

}  // namespace meniscus
