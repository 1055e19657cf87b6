// Forces in regions. They act on the transferred velocity, where pressure can balance them, and on the
// particles' own, which is what FLIP and drops in flight go on from.
#ifndef MENISCUS_LIQUID_SOURCES_FORCE_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_FORCE_KERNELS_H

#include "geometry/shape_sdf.h"
#include "kernel/curl_noise.h"
#include "liquid/particles/particles.h"
#include "liquid/step_state.h"

BEGIN_KERNELS

/// Every kind of force is one of these terms.
struct ForceTerms {
  vec3 centre;
  vec3 uniformPart;
  vec3 swirl;  ///< Along the vortex's axis.
  float outward;
  float drag;
  vec3 wind;
  float airDensity;  ///< Over the liquid's, where there is a wind.
  float turbulence;
  float eddySize;
  float turnovers;  ///< Of an eddy, since time 0.
  uint seed;
};
BUFFER(ForceTermList, ForceTerms)

struct ForceFields {
  Grid grid;
  Floats fraction;
  Shapes regions;
  ForceTermList terms;
  StepLengths step;
};

/// The velocity becomes `kept` times itself, plus `added`.
struct Kick {
  float kept;
  vec3 added;
};

/// Two sizes of eddy drift through each other, so the pattern keeps changing.
inline vec3 turbulenceAt(IN(ForceTerms) terms, vec3 point) {
  vec3 place = point / terms.eddySize;
  vec3 drift = terms.turnovers * vec3(0.36f, 0.48f, 0.8f);
  return terms.turbulence *
         (0.8f * curlNoise(place + drift, terms.seed) + 0.6f * curlNoise(2.0f * place - drift, ~terms.seed));
}

/// The rate at which liquid takes on the wind's velocity, which is taken to be far above its own. Pressure
/// acts where there is less liquid upwind, which is within a cell of the windward side. Friction acts on the
/// whole surface.
inline float windRateAt(IN(ForceFields) forces, IN(ForceTerms) terms, vec3 point) {
  const float dragCoefficient = 1.0f;
  const float skinFriction = 0.003f;
  const float look = 1.5f;  // Upwind. Across a surface, the difference in fraction integrates to this.
  float here = clamp(sampleCells(forces.grid, forces.fraction, point), 0.01f, 1.0f);
  float upwind = sampleCells(forces.grid, forces.fraction, point - look * directionOrUp(terms.wind));
  float exposure = max(here - upwind, 0.0f) / (look * here);
  // The surface's cell is about a quarter empty, and uneven particles leave the bulk nearly full.
  float airiness = 5.0f * max(0.95f - here, 0.0f);
  return terms.airDensity * length(terms.wind) *
         (0.5f * dragCoefficient * exposure * min(airiness + 1.0f - upwind, 1.0f) + skinFriction * airiness);
}

/// The air's velocity. A wind is gusty by a fifth of its speed.
inline vec3 windAt(IN(ForceFields) forces, vec3 point, float time) {
  vec3 wind = vec3(0.0f);
  for (uint force = 0u; force < forces.regions.count; ++force) {
    ForceTerms terms = forces.terms.at[force];
    if (terms.airDensity > 0.0f && distanceToShape(forces.regions, force, point) <= 0.0f)
      wind += terms.wind +
              0.2f * length(terms.wind) * curlNoise((point - time * terms.wind) / terms.eddySize, force);
  }
  return wind;
}

inline Kick kickAt(IN(ForceFields) forces, vec3 point) {
  float duration = forces.step.at[0].kickDuration;
  Kick kick = {1.0f, vec3(0.0f)};
  for (uint force = 0u; force < forces.regions.count; ++force) {
    if (distanceToShape(forces.regions, force, point) > 0.0f) continue;
    ForceTerms terms = forces.terms.at[force];
    vec3 arm = point - terms.centre;
    vec3 axis = directionOrUp(terms.swirl);
    // Both fade out within a cell of the middle, where they have no direction.
    vec3 acceleration = terms.uniformPart + terms.outward * arm / max(length(arm), 1.0f) +
                        cross(terms.swirl, arm) / max(length(cross(axis, arm)), 1.0f);
    if (terms.turbulence != 0.0f) acceleration += turbulenceAt(terms, point);
    if (terms.airDensity > 0.0f) {
      float kept = exp(-windRateAt(forces, terms, point) * duration);
      kick.kept *= kept;
      kick.added += (1.0f - kept) * terms.wind;
    }
    kick.added += duration * acceleration;
    kick.kept *= exp(-terms.drag * duration);
  }
  return kick;
}

struct PushFacesArgs {
  ForceFields forces;
  Uints rows;
  Floats velocity;
};

inline void pushFaces(IN(PushFacesArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  for (int axis = 0; axis < 3; ++axis) {
    Kick kick = kickAt(args.forces, faceCentre(cellAt(args.forces.grid, index), axis));
    uint face = faceIndex(args.forces.grid, axis, index);
    args.velocity.at[face] = kick.kept * args.velocity.at[face] + kick.added[axis];
  }
}
KERNEL(pushFaces, PushFacesArgs, 60)

struct PushParticlesArgs {
  Particles particles;
  ForceFields forces;
};

inline void pushParticles(IN(PushParticlesArgs) args, uint particle) {
  Kick kick = kickAt(args.forces, positionOf(args.particles, particle));
  storeVector(args.particles.velocity, args.particles.stride, particle,
              kick.kept * velocityOf(args.particles, particle) + kick.added);
}
KERNEL(pushParticles, PushParticlesArgs, 20)

END_KERNELS

#endif
