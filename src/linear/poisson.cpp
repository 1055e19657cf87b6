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

void PoissonSystem::start(const DotProduct& dot) {
  const Floats rightSide = multigrid_.finest().rightSide;
  runAndSum<MultiplyCellsAndSumArgs>(MultiplyCellsArgs{.rows = rows().rows(),
                                                       .left = rightSide,
                                                       .right = rightSide,
                                                       .products = dot.terms,
                                                       .discount = {discount_.first, discount_.second}},
                                     dot.result);
}

void PoissonSystem::takeGuess(const DotProduct& dot) {
  runAndSum<TakePoissonGuessAndSumArgs>(TakePoissonGuessArgs{.equation = multigrid_.finest(),
                                                             .unknown = unknown(),
                                                             .direction = direction(),
                                                             .products = dot.terms},
                                        dot.result);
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
  runAndSum<AdvancePoissonAndSumArgs>(AdvancePoissonArgs{.equation = multigrid_.finest(),
                                                         .direction = direction(),
                                                         .unknown = unknown(),
                                                         .products = dot.terms,
                                                         .search = search,
                                                         .discount = {discount_.first, discount_.second}},
                                      dot.result);
}

}  // namespace meniscus
