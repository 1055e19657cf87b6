// For the CPU's scatter: bricks take turns, so that sums need no atomics and have a fixed order.
#pragma once

#include "liquid/particles/particles.h"

namespace meniscus {

using BrickBody = void (*)(const void* context, ParticleRange particles);

/// Calls `body` once for each brick that holds particles, on many threads. Of two bricks that touch, the one
/// of the lower parity colour is finished before the other is begun.
void scatterByColour(const Bins& bins, Uints occupiedBricks, const void* context, BrickBody body);

}  // namespace meniscus
