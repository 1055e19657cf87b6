#include "linear/poisson.h"

#include "linear/poisson_group_kernels.h"

namespace meniscus {

template <class Fused, class Pass>
void PoissonSystem::runAndSum(const Pass& pass, Floats result) {
  if (rows().usesGroups())
    return device_->run(Fused{.pass = pass, .sum = rows().sumInto(result)}, rows().tileItems());
  device_->run(pass, items());
  rows().sum({pass.products, result});
}

void PoissonSystem::start(const DotProduct& norm, const DotProduct& alongGuess) {
  const Equation equation = multigrid_.finest();
  const MultiplyCellsArgs square{.rows = rows().rows(),
                                 .left = equation.rightSide,
                                 .right = equation.rightSide,
                                 .products = norm.terms,
                                 .discount = {discount_.first, discount_.second}};
  const TakePoissonGuessArgs guess{
      .equation = equation, .unknown = unknown(), .direction = direction(), .products = alongGuess.terms};
  if (rows().usesGroups())
    return device_->run(StartPoissonAndSumArgs{.norm = {.pass = square, .sum = rows().sumInto(norm.result)},
                                               .guess = guess,
                                               .alongGuess = rows().sumInto(alongGuess.result, 1)},
                        rows().tileItems());
  device_->run(square, items());
  rows().sum(norm);
  device_->run(guess, items());
  rows().sum(alongGuess);
}

void PoissonSystem::updateDirection(Quotient beta) {
  device_->run(
      UpdatePoissonDirectionArgs{.equation = multigrid_.finest(), .direction = direction(), .beta = beta},
      items());
}

void PoissonSystem::applyMatrix(const DotProduct& dot) {
  const Equation equation = multigrid_.finest();
  const auto passFrom = [&](uint row) {
    return ApplyPoissonMatrixArgs{
        .equation = fromRow(equation, row), .direction = direction(), .products = fromRow(dot.terms, row)};
  };
  if (!extraTerm_ && rows().usesGroups())
    return runAndSum<ApplyPoissonMatrixAndSumArgs>(passFrom(0), dot.result);
  rows().runBesideSharing(direction(), [&](uint row, Count cells) { device_->run(passFrom(row), cells); });
  if (!extraTerm_) return rows().sum(dot);
  extraTerm_(direction(), equation.scratch);
  runAndSum<MultiplyCellsAndSumArgs>(
      MultiplyCellsArgs{
          .rows = rows().rows(), .left = direction(), .right = equation.scratch, .products = dot.terms},
      dot.result);
}

void PoissonSystem::advance(const LineSearch& search, const DotProduct& dot) {
  // A GPU's V-cycle makes its first sweep itself.
  const bool sweeps = !rows().usesGroups() || search.iteration == 0;
  runAndSum<AdvancePoissonAndSumArgs>(AdvancePoissonArgs{.equation = multigrid_.finest(),
                                                         .direction = direction(),
                                                         .unknown = unknown(),
                                                         .products = dot.terms,
                                                         .search = search,
                                                         .discount = {discount_.first, discount_.second},
                                                         .sweeps = sweeps},
                                      dot.result);
}

}  // namespace meniscus
