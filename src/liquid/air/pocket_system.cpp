#include "liquid/air/pocket_system.h"

#include "liquid/air/pocket_group_kernels.h"
#include "liquid/air/pocket_kernels.h"

namespace meniscus {

void PocketSystem::start(const DotProduct& norm, const DotProduct& alongGuess) {
  average(equation().rightSide);
  poisson_->start(norm, alongGuess);
}

void PocketSystem::precondition(const DotProduct& dot) {
  poisson_->precondition(dot);
  average(equation().solution);
}

void PocketSystem::applyMatrix(const DotProduct& dot) {
  poisson_->applyMatrix(dot);
  average(equation().scratch);
}

void PocketSystem::average(Floats field) const {
  const Components set = labelling_->components();
  if (set.hasRuns != 0) {
    labelling_->sumField(field);
    device_->run(SpreadMeansArgs{.set = set, .compliance = compliance_, .field = field},
                 labelling_->rows().cellCount());
    return;
  }
  const uint workgroups = labelling_->rows().tileItems() / 16 + 1;
  device_->run(AveragePocketsArgs{.set = set,
                                  .compliance = compliance_,
                                  .field = field,
                                  .numberCount = labelling_->numberCount().counter,
                                  .workgroups = workgroups},
               workgroups);
}

}  // namespace meniscus
