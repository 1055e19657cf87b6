#pragma once

#include "io/export/geometry_files.h"

namespace meniscus {

struct WorldState;

/// Points about a cell apart on what can get wet, with their `wetness` and `solid`. The floor counts after
/// the solids.
Points wetPointsOf(const WorldState& world);

}  // namespace meniscus
