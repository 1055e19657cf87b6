// The CPU's P2G scatters tile by tile. Tiles are coloured by the parity of their coordinates, and those
// that touch run in the order of their colours. So sums need no atomics, and their order is fixed.
#pragma once

#include <span>
#include "liquid/particles/particles.h"

namespace meniscus {

using TileBody = void (*)(const void* context, ParticleRange particles);

/// Calls `body` once for each tile that holds particles, on many threads. Of two tiles that touch, the one
/// of the lower parity colour is finished before the other is begun.
void scatterByColour(const Bins& bins, std::span<const uint> wetSlots, const void* context, TileBody body);

}  // namespace meniscus
