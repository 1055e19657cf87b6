#pragma once

#include <functional>

#include "sim/world_state.h"

namespace meniscus {

/// Adds `work` to the world's time spent rendering, but for what it spends on the surface. Returns its
/// stages.
std::vector<StageTime> timeFrame(WorldState& world, const std::function<void()>& work);

}  // namespace meniscus
