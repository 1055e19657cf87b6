// The isotropic field, at two scales.
//
// On a body of liquid the surface is the solver's own level set, smoothed once more: it is flat at rest,
// encloses the right volume, and runs on into walls and solids. That level set cannot see anything thinner
// than a cell, so sheets and spray blend to the distance from the local mean of the particles (Zhu and
// Bridson 2005).
#ifndef MENISCUS_SURFACE_ISOTROPIC_KERNELS_H
#define MENISCUS_SURFACE_ISOTROPIC_KERNELS_H

#include "liquid/level_set/free_surface.h"
#include "surface/liquid_view.h"
#include "surface/particle_runs.h"

BEGIN_KERNELS

/// With this kernel the mean of a half-space lies 0.246 radii deep, so that is the particles' radius.
const float kernelRadius = 1.4f;
const float particleRadius = 0.246f * kernelRadius;

/// Of those that none of `walls` hides from `eye`.
inline float distanceToParticles(IN(LiquidView) liquid, vec3 point, ColliderList walls, vec3 eye) {
  vec4 sum = vec4(0.0f);
  Runs runs = runsBetween(point - kernelRadius, point + kernelRadius);
  while (nextRun(liquid.bins, runs)) {
    for (uint particle = runs.range.begin; particle < runs.range.end; ++particle) {
      vec3 offset = offsetOf(liquid.particles, particle) - (point - runs.corner);
      float closeness = max(1.0f - dot(offset, offset) / (kernelRadius * kernelRadius), 0.0f);
      if (walls.first < walls.end && closeness > 0.0f &&
          firstHitBetween(liquid.cut.container.colliders, walls, eye, point + offset).distance < farAway)
        continue;
      sum += closeness * closeness * closeness * vec4(offset, 1.0f);
    }
  }
  return sum.w > 1e-9f ? min(length(vec3(sum)) / sum.w - particleRadius, plainValue) : plainValue;
}

inline float isotropicValue(IN(LiquidView) liquid, IN(SmoothFraction) fraction, vec3 point,
                            ColliderList walls, vec3 eye) {
  if (fraction.value <= 0.004f) return plainValue;  // One particle at the kernel's edge gives more.
  // About 1 on the surface of a deep body, and the peak of the fraction in and around a thin one.
  float nearbyPeak = fraction.value + length(fraction.gradient);
  float bodyShare = smoothstep(0.3f, 0.75f, nearbyPeak);
  float value = -decidedDepthAt(fraction.value);
  return bodyShare < 1.0f ? mix(distanceToParticles(liquid, point, walls, eye), value, bodyShare) : value;
}

struct FillIsotropicNodesArgs {
  LiquidView liquid;
  Field field;
  Uints detailedBricks;
};

inline void fillIsotropicNodes(IN(FillIsotropicNodesArgs) args, uint item) {
  vec3 point = pointOnGrid(args.liquid, nodeOfItem(args.field, args.detailedBricks, item));
  ColliderList none = {0u, 0u, 0u, noCollider};
  args.field.nodes.at[item] =
      isotropicValue(args.liquid, smoothFractionAt(args.liquid, point), point, none, point);
}
KERNEL(fillIsotropicNodes, FillIsotropicNodesArgs, 150)

END_KERNELS

#endif
