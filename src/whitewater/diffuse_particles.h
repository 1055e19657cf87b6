// Diffuse particles (Ihmsen et al. 2012): each stands for many drops or bubbles. Lengths are in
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
  float age;
  float size;          ///< The radius of the largest of them.
  float crossSection;  ///< Of them all, to light.
};

struct DiffuseParticles {
  Particles particles;
  Uints kind;
  Floats life;
  Floats age;
  Floats size;
  Floats crossSection;
};

inline DiffuseParticle loadDiffuse(IN(DiffuseParticles) diffuse, uint place) {
  DiffuseParticle particle = {positionOf(diffuse.particles, place),
                              velocityOf(diffuse.particles, place),
                              diffuse.particles.id.at[place],
                              diffuse.kind.at[place],
                              diffuse.life.at[place],
                              diffuse.age.at[place],
                              diffuse.size.at[place],
                              diffuse.crossSection.at[place]};
  return particle;
}

inline void storeDiffuse(IN(DiffuseParticles) diffuse, uint place, IN(DiffuseParticle) particle) {
  storeVector(diffuse.particles.offset, diffuse.particles.stride, place, particle.position);
  storeVector(diffuse.particles.velocity, diffuse.particles.stride, place, particle.velocity);
  diffuse.particles.id.at[place] = particle.id;
  diffuse.kind.at[place] = particle.kind;
  diffuse.life.at[place] = particle.life;
  diffuse.age.at[place] = particle.age;
  diffuse.size.at[place] = particle.size;
  diffuse.crossSection.at[place] = particle.crossSection;
}

/// Sizes have the density r^(-10/3) of the bubbles in breaking waves (Deane and Stokes 2002), from this
/// radius up.
const float smallestSize = 0.035f;
const float largestSize = 0.3f;
const float usualSize = 0.05f;
/// Of one particle, while there is room for all.
const float usualCrossSection = 0.12f;

END_KERNELS

#endif
