// Free slip along solids, for the grid's velocity and for particles.
#ifndef MENISCUS_LIQUID_SOLID_CONTACT_KERNELS_H
#define MENISCUS_LIQUID_SOLID_CONTACT_KERNELS_H

#include "liquid/container.h"
#include "liquid/extrapolation_kernels.h"
#include "liquid/to_particles_kernels.h"

BEGIN_KERNELS

inline vec3 looseVelocityOnFace(IN(LooseFlow) flow, int axis, uint cell) {
  uint behind = flow.grid.stride[axis];
  vec3 velocity;
  for (int other = 0; other < 3; ++other) {
    uint next = cell + flow.grid.stride[other];
    velocity[other] =
        other == axis
            ? looseVelocity(flow, axis, cell)
            : 0.25f * (looseVelocity(flow, other, cell) + looseVelocity(flow, other, cell - behind) +
                       looseVelocity(flow, other, next) + looseVelocity(flow, other, next - behind));
  }
  return velocity;
}

struct SlideAlongSolidsArgs {
  LooseFlow flow;
  Container container;
  Uints rows;
  Floats solidDistance;
  Floats openArea;
  Floats target;
};

inline void slideAlongSolids(IN(SlideAlongSolidsArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  if (args.solidDistance.at[index] > 1.0f) return;
  ivec3 cell = cellAt(args.flow.grid, index);
  for (int axis = 0; axis < 3; ++axis) {
    bool isWall = cell[axis] <= 0 || float(cell[axis]) >= args.container.extent[axis];
    if (isWall || args.openArea.at[faceIndex(args.flow.grid, axis, index)] > 0.0f) continue;
    vec3 face = faceCentre(cell, axis);
    NearestShape solid = nearestShape(args.container.solids, face);
    if (solid.distance > 0.01f) continue;
    vec3 normal = shapeNormal(args.container.solids, solid.index, face);
    float across = dot(normal, looseVelocityOnFace(args.flow, axis, index));
    storeFinalVelocity(args.flow, args.target, axis, index,
                       mirroredShare(-solid.distance) * across * normal[axis]);
  }
}
KERNEL(slideAlongSolids, SlideAlongSolidsArgs, 5)

struct KeepOutOfSolidsArgs {
  Grid grid;
  Container container;
  Particles before;
  Particles after;
  Floats solidDistance;
};

/// Sweeps each particle along its move, so that it cannot jump a thin solid, and slides it on contact.
inline void keepOutOfSolids(IN(KeepOutOfSolidsArgs) args, uint particle) {
  const int mostStrides = 16;
  vec3 position = positionOf(args.before, particle);
  vec3 remaining = positionOf(args.after, particle) - position;
  float clearance = args.solidDistance.at[cellIndex(args.grid, ivec3(position))] - 1.0f;
  if (clearance > 0.0f && clearance * clearance > dot(remaining, remaining)) return;

  vec3 velocity = velocityOf(args.after, particle);
  float gap = nearestShape(args.container.solids, position).distance;
  for (int stride = 0; stride < mostStrides && dot(remaining, remaining) > 0.0f; ++stride) {
    // A stride may end a little inside, from where the way out is still the way it came.
    vec3 move = remaining * min((max(gap, 0.0f) + 0.2f) / length(remaining), 1.0f);
    vec3 next = position + move;
    remaining -= move;
    NearestShape solid = nearestShape(args.container.solids, next);
    if (solid.distance < wallGap) {
      vec3 normal = shapeNormal(args.container.solids, solid.index, next);
      next = clamp(next + 2.0f * (wallGap - solid.distance) * normal, vec3(wallGap),
                   args.container.extent - wallGap);
      remaining -= min(dot(remaining, normal), 0.0f) * normal;
      velocity -= min(dot(velocity, normal), 0.0f) * normal;
      solid = nearestShape(args.container.solids, next);
      if (solid.distance < min(gap, 0.0f)) break;  // Wedged between two boundaries.
    }
    position = clamp(next, vec3(wallGap), args.container.extent - wallGap);
    gap = solid.distance;
  }
  storeVector(args.after.position, args.after.stride, particle, position);
  storeVector(args.after.velocity, args.after.stride, particle, velocity);
}
KERNEL(keepOutOfSolids, KeepOutOfSolidsArgs, 10)

END_KERNELS

#endif
