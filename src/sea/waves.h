// Waves at one instant, as kernels see them; wave_motion.h evaluates them. Lengths are in cells, and angles
// in turns.
#ifndef MENISCUS_SEA_WAVES_H
#define MENISCUS_SEA_WAVES_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// See WaveComponent.
struct Harmonic {
  vec2 heading;
  float wavenumber;
  float frequency;
  float phase;
  float amplitude;
};
BUFFER(Harmonics, Harmonic)

/// See SolitaryWave. It is not laid out as Harmonic is, or spirv-opt would confuse their buffers.
struct Soliton {
  float place;
  vec2 heading;
  float height;
  float decay;
  float speed;
};
BUFFER(Solitons, Soliton)

BUFFER(DepthProfiles, vec2)

struct Waves {
  Harmonics harmonics;
  Solitons solitons;
  /// For every half cell of height from `firstRow`, each harmonic's level and vertical speed.
  DepthProfiles profiles;
  uint count;
  uint solitonCount;
  int firstRow;
  int rows;
  float level;
  float depth;
  float reach;  ///< See SeaState.
  /// Leapfrog keeps a velocity with the position of half a step earlier or later. So velocities are those
  /// that the water at a point will have after this time.
  float lead;
  vec3 current;
  uint unused;
};

END_KERNELS

#endif
