#pragma once

#include "io/export/host_liquid.h"
#include "meniscus/export.h"
#include "surface/mesher.h"

namespace meniscus {

/// `mesher` is on the world's device.
SurfaceMesh surfaceMeshOf(WorldState& world, const HostLiquid& liquid, Mesher& mesher);
/// One for each vertex.
void setTraits(const std::vector<Traits>& traits, bool hasColors, SurfaceMesh& mesh);

}  // namespace meniscus
