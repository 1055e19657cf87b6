// Random numbers keyed by what they are for, so that no thread's timing can change a picture.
#ifndef MENISCUS_RENDER_SAMPLING_H
#define MENISCUS_RENDER_SAMPLING_H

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

/// The `index`-th of `count` points that cover the unit square evenly, shifted at random by `key`.
inline vec2 latticePoint(uint key, uint index, uint count) {
  const uint goldenStep = 2654435769u;
  uint shift = scramble(key);
  return vec2(fract(toUnitInterval(shift) + float(index) / float(count)),
              toUnitInterval(scramble(shift) + index * goldenStep));
}

/// Its last column is `normal` (Duff et al. 2017).
inline mat3 basisAround(vec3 normal) {
  float side = normal.z < 0.0f ? -1.0f : 1.0f;
  float a = -1.0f / (side + normal.z);
  float b = normal.x * normal.y * a;
  return mat3(vec3(1.0f + side * normal.x * normal.x * a, side * b, -side * normal.x),
              vec3(b, side + normal.y * normal.y * a, -normal.y), normal);
}

inline vec3 cosineDirection(vec3 normal, vec2 random) {
  float radius = sqrt(random.x);
  float angle = 2.0f * pi * random.y;
  return basisAround(normal) * vec3(radius * cos(angle), radius * sin(angle), sqrt(1.0f - random.x));
}

END_KERNELS

#endif
