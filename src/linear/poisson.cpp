#include "linear/poisson.h"

#include "linear/poisson_kernels.h"

namespace meniscus {

void PoissonSystem::start(Floats products) {
  const Floats rightSide = multigrid_.finest().rightSide;
  multiply(rightSide, rightSide, products);
}

void PoissonSystem::takeGuess(Floats products) {
  device_->run(TakePoissonGuessArgs{.equation = multigrid_.finest(),
                                    .unknown = unknown(),
                                    .direction = direction(),
                                    .products = products},
               items());
}

void PoissonSystem::updateDirection(Quotient beta) {
  device_->run(
      UpdatePoissonDirectionArgs{.equation = multigrid_.finest(), .direction = direction(), .beta = beta},
      items());
}

void PoissonSystem::applyMatrix(Floats products) {
  const Equation equation = multigrid_.finest();
  device_->run(ApplyPoissonMatrixArgs{.equation = equation, .direction = direction(), .products = products},
               items());
  if (!extraTerm_) return;
  extraTerm_(direction(), equation.scratch);
  multiply(direction(), equation.scratch, products);
}

void PoissonSystem::advance(const LineSearch& search, Floats products) {
  device_->run(AdvancePoissonArgs{.equation = multigrid_.finest(),
                                  .direction = direction(),
                                  .unknown = unknown(),
                                  .products = products,
                                  .search = search},
               items());
}

void PoissonSystem::multiply(Floats left, Floats right, Floats products) {
  device_->run(
      MultiplyCellsArgs{
          .rows = multigrid_.finestRows().rows(), .left = left, .right = right, .products = products},
      items());
}

}  // namespace meniscus
