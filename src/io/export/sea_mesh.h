#pragma once

#include "geometry/bounds.h"
#include "meniscus/export.h"
#include "sea/sea_state.h"

namespace meniscus {

/// The undisturbed sea as an open sheet around `hole`, which is in cells. Its quads grow with the distance.
SurfaceMesh seaMeshOf(const SeaState& sea, const Bounds& hole, double time, double cell);

}  // namespace meniscus
