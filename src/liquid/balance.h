// When to move the borders between ranks.
#pragma once

#include "grid/bisection.h"
#include "liquid/particles/particle_store.h"

namespace meniscus {

/// The `present` one, unless another shares the work clearly better. Both lists are in order.
Bisection bisectionFor(const Bisection& present, std::span<const WetTile> wet, std::span<const ivec3> tiles);

}  // namespace meniscus
