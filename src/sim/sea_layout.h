#pragma once

#include "geometry/shape_set.h"
#include "liquid/sea/sea_layout.h"
#include "sea/sea_state.h"

namespace meniscus {

/// Sizes the zones, and the simulated layer, from the waves that the scene scatters. It does not depend on
/// the duration, which a bake may extend.
SeaLayout layOutSea(const Scene& scene, const SeaState& sea, const ShapeSet& solids, const ShapeSet& fills);

}  // namespace meniscus
