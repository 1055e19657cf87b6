// The CPU's P2G scatters brick by brick. Bricks are coloured by the parity of their coordinates, and those
// that touch run in the order of their colours. So sums need no atomics, and their order is fixed.
#pragma once

#include "liquid/particles/particles.h"

namespace meniscus {

using BrickBody = void (*)(const void* context, ParticleRange particles);

/// Calls `body` once for each brick that holds particles, on many threads. Of two bricks that touch, the one
/// of the lower parity colour is finished before the other is begun.
void scatterByColour(const Bins& bins, Uints occupiedBricks, const void* context, BrickBody body);

}  // namespace meniscus
