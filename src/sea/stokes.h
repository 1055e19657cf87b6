#pragma once

#include <vector>

#include "sea/components.h"

namespace meniscus {

/// The harmonics of a steady wave along x, with a crest at zero and no mean flow below its troughs. There are
/// as many as its steepness needs. Empty if the wave is too close to breaking.
std::vector<WaveComponent> stokesWave(double height, double period, const Basin& basin);

}  // namespace meniscus
