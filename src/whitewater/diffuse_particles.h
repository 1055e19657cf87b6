// Diffuse particles (Ihmsen et al. 2012): each is one drop of spray, fleck of foam or bubble. Lengths are in
// cells.
#ifndef MENISCUS_WHITEWATER_DIFFUSE_PARTICLES_H
#define MENISCUS_WHITEWATER_DIFFUSE_PARTICLES_H

#include "kernel/random.h"
#include "liquid/particles/particles.h"
#include "whitewater/kinds.h"

BEGIN_KERNELS

struct DiffuseParticle {
  vec3 position;
  vec3 velocity;
  uint id;
  uint kind;
  float life;  ///< Mean lifetimes left.
};

struct DiffuseParticles {
  Particles particles;
  Uints kind;
  Floats life;
};

inline DiffuseParticle loadDiffuse(IN(DiffuseParticles) diffuse, uint place) {
  DiffuseParticle particle = {positionOf(diffuse.particles, place), velocityOf(diffuse.particles, place),
                              diffuse.particles.id.at[place], diffuse.kind.at[place], diffuse.life.at[place]};
  return particle;
}

inline void storeDiffuse(IN(DiffuseParticles) diffuse, uint place, IN(DiffuseParticle) particle) {
  storeVector(diffuse.particles.offset, diffuse.particles.stride, place, particle.position);
  storeVector(diffuse.particles.velocity, diffuse.particles.stride, place, particle.velocity);
  diffuse.particles.id.at[place] = particle.id;
  diffuse.kind.at[place] = particle.kind;
  diffuse.life.at[place] = particle.life;
}

/// From 0.5 to 1.5 times the mean. Bubbles of one size would rise in sheets.
inline float relativeSize(uint id) { return 0.5f + toUnitInterval(scramble(id)); }

END_KERNELS

#endif
