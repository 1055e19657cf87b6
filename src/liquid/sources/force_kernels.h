// Forces in regions. They act on the transferred velocity, where pressure can balance them, and on the
// particles' own, which is what FLIP and drops in flight go on from.
#ifndef MENISCUS_LIQUID_SOURCES_FORCE_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_FORCE_KERNELS_H

#include "geometry/shape_sdf.h"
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
};
BUFFER(ForceTermList, ForceTerms)

struct ForceFields {
  Shapes regions;
  ForceTermList terms;
  StepLengths step;
};

/// The velocity becomes `kept` times itself, plus `added`.
struct Kick {
  float kept;
  vec3 added;
};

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
    kick.added += duration * acceleration;
    kick.kept *= exp(-terms.drag * duration);
  }
  return kick;
}

struct PushFacesArgs {
  Grid grid;
  ForceFields forces;
  Uints rows;
  Floats velocity;
};

inline void pushFaces(IN(PushFacesArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  for (int axis = 0; axis < 3; ++axis) {
    Kick kick = kickAt(args.forces, faceCentre(cellAt(args.grid, index), axis));
    uint face = faceIndex(args.grid, axis, index);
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
