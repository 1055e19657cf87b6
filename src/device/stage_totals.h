#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "device/device.h"

namespace meniscus {

inline void addStageTime(std::vector<StageSeconds>& totals, std::string_view name, double seconds) {
  auto stage = std::ranges::find(totals, name, &StageSeconds::name);
  if (stage == totals.end()) stage = totals.insert(stage, {std::string(name)});
  stage->seconds += seconds;
}

}  // namespace meniscus
