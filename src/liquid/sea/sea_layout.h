#pragma once

#include <array>

#include "geometry/bounds.h"

namespace meniscus {

/// Where a sea is simulated, and how its sides act. Lengths are in cells, and arrays by Side.
struct SeaLayout {
  Bounds domain{};  ///< At time 0. Over deep water its floor is above the scene's.
  uint sides = 0;   ///< A bit for each. The floor is one of them over deep water.
  std::array<float, 6> zoneWidths{};
  std::array<float, 6> levels{};
  bool isRiver = false;  ///< Its sides pass whatever flow holds their levels.
};

}  // namespace meniscus
