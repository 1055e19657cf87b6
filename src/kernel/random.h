// Random numbers keyed by what they are for, so that no thread's timing can change a result.
#ifndef MENISCUS_KERNEL_RANDOM_H
#define MENISCUS_KERNEL_RANDOM_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// The PCG hash (Jarzynski and Olano 2020).
inline uint scramble(uint value) {
  uint state = value * 747796405u + 2891336453u;
  uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

inline float toUnitInterval(uint bits) { return float(bits >> 8u) * (1.0f / 16777216.0f); }

inline float nextRandom(INOUT(uint) state) {
  state = scramble(state);
  return toUnitInterval(state);
}

inline vec2 nextRandomPair(INOUT(uint) state) {
  float first = nextRandom(state);
  return vec2(first, nextRandom(state));
}

END_KERNELS

#endif
