// Volume as a whole number, so that a sum of it does not depend on its order.
#ifndef MENISCUS_LIQUID_VOLUME_UNITS_H
#define MENISCUS_LIQUID_VOLUME_UNITS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Seeding makes only shares that are whole in this unit.
const uint unitsPerParticle = 160u;

/// For a value that is not negative. GLSL's `round` may take halves either way.
inline uint nearestUint(float value) {
  float raised = value + 0.5f;
  return uint(raised);
}

inline uint volumeUnitsOf(float share) { return nearestUint(share * float(unitsPerParticle)); }

/// To a number of 64 bits, held as its low and high word.
inline void atomicAddWide(Uints words, uint amount) {
  if (atomicAdd(words.at[0], amount) + amount < amount) atomicAdd(words.at[1], 1u);
}

END_KERNELS

#endif
