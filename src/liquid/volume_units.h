// Volume as a whole number, so that a sum of it does not depend on its order.
#ifndef MENISCUS_LIQUID_VOLUME_UNITS_H
#define MENISCUS_LIQUID_VOLUME_UNITS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Seeding makes only shares that are whole in this unit.
const uint unitsPerParticle = 160u;

inline uint volumeUnitsOf(float share) { return uint(share * float(unitsPerParticle) + 0.5f); }

/// To a number of 64 bits, held as its low and high word.
inline void atomicAddWide(Uints words, uint amount) {
  if (atomicAdd(words.at[0], amount) + amount < amount) atomicAdd(words.at[1], 1u);
}

END_KERNELS

#endif
