#include "linear/conjugate_gradient.h"

#include "grid/grid_layout.h"
#include "linear/conjugate_gradient_kernels.h"

namespace meniscus {
namespace {

constexpr uint mostIterations = 200;

/// The squared residual after each descent follows that of the right side.
enum Scalar : uint { curvature, evenAlignment, oddAlignment, zero, rightSideSquared, residuals };

}  // namespace

ConjugateGradient::ConjugateGradient(Device& device, const Grid& grid)
    : device_(&device),
      multigrid_(device, grid, 2),
      products_(allocateField(device, grid)),
      scalars_(device.allocate<float>(residuals + mostIterations + 1)),
      isWaitingFree_(device.info().kind == DeviceKind::cpu) {}

SolveResult ConjugateGradient::solve(float tolerance, const ExtraTerm& extra) {
  const Equation equation = multigrid_.finest();
  const float toleranceSquared = tolerance * tolerance;
  multiply(equation.rightSide, equation.rightSide, scalars_.from(rightSideSquared));

  // A line search along the last answer is never worse than starting from zero, even after an impact.
  device_->run(
      TakeGuessAsDirectionArgs{.matrix = equation.matrix, .unknown = unknown(), .direction = direction()},
      cells());
  multiply(equation.rightSide, direction(), scalars_.from(evenAlignment));
  descend(0, scalars_.from(evenAlignment), toleranceSquared, extra);

  uint queued = 0;
  for (uint wanted = isWaitingFree_ ? 0 : lastIterations_;; ++wanted) {
    for (; queued < wanted; ++queued) iterate(queued, toleranceSquared, extra);
    const std::vector<float> squares = device_->download(scalars_.from(rightSideSquared), queued + 2);
    const auto isUnfinished = [&](float residual) {
      return isAboveTolerance(squares[0], residual, toleranceSquared);
    };
    const auto last = std::find_if_not(squares.begin() + 1, squares.end() - 1, isUnfinished);
    if (isUnfinished(*last) && queued < mostIterations) continue;
    lastIterations_ = last - (squares.begin() + 1);
    return {lastIterations_, squares[0] == 0 ? 0 : sqrt(*last / squares[0])};
  }
}

void ConjugateGradient::iterate(uint iteration, float toleranceSquared, const ExtraTerm& extra) {
  const Floats alignment = scalars_.from(evenAlignment + iteration % 2);
  const Floats lastAlignment = scalars_.from(iteration == 0 ? uint{zero} : oddAlignment - iteration % 2);
  multigrid_.cycle(products_);
  sumProducts(alignment);
  device_->run(TurnDirectionArgs{.equation = multigrid_.finest(),
                                 .direction = direction(),
                                 .alignment = alignment,
                                 .lastAlignment = lastAlignment},
               cells());
  descend(iteration + 1, alignment, toleranceSquared, extra);
}

void ConjugateGradient::sumProducts(Floats result) {
  device_->reduce(Reduction::sum, products_, cells(), result);
}

void ConjugateGradient::multiply(Floats left, Floats right, Floats result) {
  device_->run(
      MultiplyCellsArgs{
          .rows = multigrid_.finestRows().rows(), .left = left, .right = right, .products = products_},
      cells());
  sumProducts(result);
}

/// Moves to the lowest point along the direction, and sums the residual there.
void ConjugateGradient::descend(uint descent, Floats alignment, float toleranceSquared,
                                const ExtraTerm& extra) {
  const Equation equation = multigrid_.finest();
  device_->run(ApplyToDirectionArgs{.equation = equation, .direction = direction(), .products = products_},
               cells());
  if (extra) {
    extra(direction(), equation.scratch);
    multiply(direction(), equation.scratch, scalars_.from(curvature));
  } else {
    sumProducts(scalars_.from(curvature));
  }
  device_->run(DescendArgs{.equation = equation,
                           .direction = direction(),
                           .unknown = unknown(),
                           .alignment = alignment,
                           .curvature = scalars_.from(curvature),
                           .products = products_,
                           .rightSideSquared = scalars_.from(rightSideSquared),
                           .residualSquared = scalars_.from(rightSideSquared + descent),
                           .toleranceSquared = toleranceSquared},
               cells());
  sumProducts(scalars_.from(residuals + descent));
}

}  // namespace meniscus
