// The elevation and the velocity of waves.
#if defined(MENISCUS_SEA_WAVE_MOTION_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_SEA_WAVE_MOTION_H
#undef MENISCUS_SEA_WAVE_MOTION_H
#else
#define MENISCUS_SEA_WAVE_MOTION_H
#endif

#include "kernel/lanes.h"
#include "sea/waves.h"

BEGIN_LANE_KERNELS

/// Good to 4e-6.
inline FloatN cosineOfTurns(FloatN turns) {
  FloatN angle = 2.0f * pi * (0.25f - abs(turns - floor(turns + 0.5f)));
  FloatN squared = angle * angle;
  return angle * (1.0f + squared * (-1.0f / 6.0f +
                                    squared * (1.0f / 120.0f +
                                               squared * (-1.0f / 5040.0f + squared * (1.0f / 362880.0f)))));
}

/// Of an exponent that is not negative.
inline FloatN decayBy(FloatN exponent) {
  FloatN part = min(exponent, FloatN(40.0f)) * (1.0f / 32.0f);
  FloatN value = 1.0f / (1.0f + part * (1.0f + part * (0.5f + part * (1.0f / 6.0f))));
  for (int squaring = 0; squaring < 5; ++squaring) value *= value;
  return value;
}

inline FloatN turnsOf(IN(Harmonic) harmonic, FloatN x, FloatN z) {
  return harmonic.wavenumber * harmonic.heading.x * x +
         (harmonic.wavenumber * harmonic.heading.y * z + harmonic.phase);
}

struct SolitonShape {
  FloatN elevation;
  FloatN slope;  ///< Along the heading.
};

inline SolitonShape shapeOfSoliton(IN(Soliton) soliton, FloatN x, FloatN z, float lead) {
  FloatN ahead = soliton.heading.x * x + soliton.heading.y * z - (soliton.place + lead * soliton.speed);
  FloatN fall = decayBy(2.0f * soliton.decay * abs(ahead));
  FloatN tangent = (1.0f - fall) / (1.0f + fall);
  SolitonShape shape;
  shape.elevation = soliton.height * (1.0f - tangent * tangent);
  shape.slope = 2.0f * soliton.decay * shape.elevation * where(ahead > 0.0f, -tangent, tangent);
  return shape;
}

/// The share of a wave that points `spacing` apart show: all of it from five to its length, and none
/// under 2.5.
inline FloatN shownShare(float wavenumber, FloatN spacing) {
  return clamp(2.0f - 5.0f * wavenumber * spacing, FloatN(0.0f), FloatN(1.0f));
}

/// Over the level.
inline FloatN elevationOf(IN(Waves) waves, FloatN x, FloatN z, FloatN spacing) {
  FloatN sum = 0.0f;
  for (uint index = 0u; index < waves.count; ++index) {
    Harmonic harmonic = waves.harmonics.at[index];
    FloatN shown = shownShare(harmonic.wavenumber, spacing);
    if (!inAllLanes(shown == 0.0f))
      sum += shown * harmonic.amplitude * cosineOfTurns(turnsOf(harmonic, x, z));
  }
  for (uint index = 0u; index < waves.solitonCount; ++index) {
    Soliton soliton = waves.solitons.at[index];
    sum += shownShare(soliton.decay / (2.0f * pi), spacing) * shapeOfSoliton(soliton, x, z, 0.0f).elevation;
  }
  return clamp(sum, FloatN(-waves.reach), FloatN(waves.reach));
}

/// Times `speedInRow`, a harmonic's velocity along an axis.
inline FloatN swingOf(IN(Waves) waves, uint index, int axis, FloatN x, FloatN z) {
  Harmonic harmonic = waves.harmonics.at[index];
  harmonic.phase -= waves.lead * harmonic.frequency + (axis == 1 ? 0.25f : 0.0f);
  return (axis == 1 ? 1.0f : harmonic.heading[axis / 2]) * cosineOfTurns(turnsOf(harmonic, x, z));
}

/// At a height of half of `row`.
inline float speedInRow(IN(Waves) waves, uint index, int axis, int row) {
  return waves.profiles
      .at[uint(clamp(row - waves.firstRow, 0, waves.rows - 1)) * waves.count + index][axis & 1];
}

/// The current and the solitary waves, whose velocity is even over the depth but for what keeps the volume.
inline FloatN longWaveVelocity(IN(Waves) waves, int axis, FloatN x, float y, FloatN z) {
  FloatN sum = waves.current[axis];
  for (uint index = 0u; index < waves.solitonCount; ++index) {
    Soliton soliton = waves.solitons.at[index];
    SolitonShape shape = shapeOfSoliton(soliton, x, z, waves.lead);
    FloatN depth = waves.depth + shape.elevation;
    sum += axis == 1
               ? (waves.level - waves.depth - y) * soliton.speed * waves.depth * shape.slope / (depth * depth)
               : soliton.heading[axis / 2] * soliton.speed * shape.elevation / depth;
  }
  return sum;
}

#ifndef MENISCUS_SIMD
inline vec3 waveVelocityAt(IN(Waves) waves, vec3 point) {
  int row = int(floor(2.0f * point.y));
  vec3 velocity;
  for (int axis = 0; axis < 3; ++axis) {
    float sum = longWaveVelocity(waves, axis, point.x, point.y, point.z);
    for (uint index = 0u; index < waves.count; ++index) {
      sum += swingOf(waves, index, axis, point.x, point.z) * mix(speedInRow(waves, index, axis, row),
                                                                 speedInRow(waves, index, axis, row + 1),
                                                                 fract(2.0f * point.y));
    }
    velocity[axis] = sum;
  }
  return velocity;
}
#endif

END_LANE_KERNELS

#endif
