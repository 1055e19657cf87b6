// How whitewater is stored. A speck is one drop of spray, fleck of foam or bubble. Lengths are in cells.
#ifndef MENISCUS_WHITEWATER_DIFFUSE_PARTICLES_H
#define MENISCUS_WHITEWATER_DIFFUSE_PARTICLES_H

#include "kernel/random.h"
#include "liquid/particles/particles.h"

BEGIN_KERNELS

const uint foamKind = 0u;
const uint sprayKind = 1u;
const uint bubbleKind = 2u;

struct Speck {
  vec3 position;
  vec3 velocity;
  uint id;
  uint kind;
  float life;  ///< Mean lifetimes left.
};

struct Specks {
  Particles particles;
  Uints kind;
  Floats life;
};

inline Speck loadSpeck(IN(Specks) specks, uint place) {
  Speck speck = {positionOf(specks.particles, place), velocityOf(specks.particles, place),
                 specks.particles.id.at[place], specks.kind.at[place], specks.life.at[place]};
  return speck;
}

inline void storeSpeck(IN(Specks) specks, uint place, IN(Speck) speck) {
  storeVector(specks.particles.position, specks.particles.stride, place, speck.position);
  storeVector(specks.particles.velocity, specks.particles.stride, place, speck.velocity);
  specks.particles.id.at[place] = speck.id;
  specks.kind.at[place] = speck.kind;
  specks.life.at[place] = speck.life;
}

/// From 0.5 to 1.5 times the mean. Specks of one size would rise in sheets.
inline float relativeSize(uint id) { return 0.5f + toUnitInterval(scramble(id)); }

END_KERNELS

#endif
