#pragma once

#include <cstdint>
#include <vector>

#include "sea/components.h"

namespace meniscus {

struct SeaSpectrum {
  double significantHeight = 0;
  double peakPeriod = 0;
  double spread = 0;  ///< The standard deviation of the directions at the peak, in radians.
  std::uint32_t seed = 0;
};

/// Linear waves about the x axis, from the longest to those of half a cell.
std::vector<WaveComponent> jonswapWaves(const SeaSpectrum& spectrum, const Basin& basin);

}  // namespace meniscus
