#pragma once

#include "io/export/host_liquid.h"
#include "meniscus/export.h"

namespace meniscus {

/// `cell` is in metres.
SurfaceMesh surfaceMeshOf(const HostLiquid& liquid, float cell);
/// Of one more vertex.
void addTraits(const Traits& traits, bool hasColors, SurfaceMesh& mesh);

}  // namespace meniscus
