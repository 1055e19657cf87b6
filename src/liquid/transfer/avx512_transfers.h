// The transfers' schedules for AVX-512, which the others hand over to where there is one.
#pragma once

#include "device/cpu/parallel.h"
#include "grid/bins.h"

namespace meniscus {

/// Null where they are not built.
extern const RangeBody g2pRangeWithAvx512;
extern void (*const scatterTileWithAvx512)(const void* args, ParticleRange particles);

}  // namespace meniscus
