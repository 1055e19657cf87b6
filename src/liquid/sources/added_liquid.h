#pragma once

#include <vector>

#include "liquid/solver.h"
#include "liquid/sources/seeding.h"
#include "liquid/sources/source_kernels.h"

namespace meniscus {

/// The particles of one fill, but for those that fall where the solver has liquid already.
std::vector<Birth> birthsInEmptySpace(Device& device, const Seeding& seeding, const FillSettings& fill,
                                      uint seed, const Solver& solver);

}  // namespace meniscus
