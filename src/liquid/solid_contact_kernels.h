// What solids do to the grid's velocity and to particles, in the frame of the solid.
#ifndef MENISCUS_LIQUID_SOLID_CONTACT_KERNELS_H
#define MENISCUS_LIQUID_SOLID_CONTACT_KERNELS_H

#include "liquid/cut_fields.h"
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
  CutFields cut;
  Uints rows;
  Floats target;
};

inline void slideAlongSolids(IN(SlideAlongSolidsArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  if (args.cut.solidDistance.at[index] > 1.0f) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  Bounds walls = wallsOf(args.cut.container);
  for (int axis = 0; axis < 3; ++axis) {
    bool isWall = float(cell[axis]) <= walls.low[axis] || float(cell[axis]) >= walls.high[axis];
    if (isWall || args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] > 0.0f) continue;
    vec3 face = faceCentre(cell, axis);
    NearestShape solid = nearestShape(args.cut.container.solids, face);
    if (solid.distance > 0.01f) continue;
    SolidMotion motion = args.cut.container.motions.at[solid.index];
    vec3 normal = shapeNormal(args.cut.container.solids, solid.index, face);
    vec3 relative = looseVelocityOnFace(args.flow, axis, index) - velocityAt(motion, face);
    float resisted = mix(relative[axis], dot(normal, relative) * normal[axis], motion.slip);
    storeFinalVelocity(args.flow, args.target, axis, index, mirroredShare(-solid.distance) * resisted);
  }
}
KERNEL(slideAlongSolids, SlideAlongSolidsArgs, 5)

/// Where a point that is fixed to a solid is after `duration`.
inline vec3 carriedBy(IN(SolidMotion) motion, vec3 point, float duration) {
  vec3 arm = point - motion.centre;
  float angle = length(motion.spin) * duration;
  vec3 axis = directionOrUp(motion.spin);
  vec3 sideways = cross(axis, arm);
  return point + duration * motion.velocity + sin(angle) * sideways +
         (1.0f - cos(angle)) * cross(axis, sideways);
}

inline vec3 velocityAfterContact(IN(SolidMotion) motion, vec3 point, vec3 normal, vec3 velocity) {
  vec3 relative = velocity - velocityAt(motion, point);
  float approach = -dot(relative, normal);
  if (approach <= 0.0f) return velocity;
  vec3 sliding = relative + approach * normal;
  float impulse = (1.0f + motion.restitution) * approach;
  float braked = min((1.0f - motion.slip) * motion.friction * impulse / max(length(sliding), 1e-10f), 1.0f);
  return velocity + impulse * normal - braked * sliding;
}

struct KeepOutOfSolidsArgs {
  CutFields cut;  ///< Its fields are of the step's start, and its shapes of the step's end.
  Particles before;
  Particles after;
  float duration;
  float solidTravel;  ///< The furthest that any point of a solid moves.
};

/// Sweeps each particle along its move, so that it cannot jump a solid, and slides it on contact.
inline void keepOutOfSolids(IN(KeepOutOfSolidsArgs) args, uint particle) {
  const int mostStrides = 24;
  vec3 position = positionOf(args.before, particle);
  vec3 target = positionOf(args.after, particle);
  uint cell = cellIndex(args.cut.grid, ivec3(position));
  float clearance = args.cut.solidDistance.at[cell] - 1.0f - args.solidTravel;
  if (clearance > 0.0f && clearance * clearance > dot(target - position, target - position)) return;

  // Seen from the nearest solid, the particle starts where that solid has carried its old place.
  Bounds room = growBounds(wallsOf(args.cut.container), -wallGap);
  if (args.solidTravel > 0.0f) {
    position =
        carriedBy(args.cut.container.motions.at[args.cut.nearestSolid.at[cell]], position, args.duration);
  }
  vec3 remaining = target - position;
  vec3 velocity = velocityOf(args.after, particle);
  float gap = nearestShape(args.cut.container.solids, position).distance;
  // One that was seeded closer than the usual gap is left there, or water at rest would stir.
  float leastGap = clamp(gap, 1e-3f, wallGap);
  for (int stride = 0; stride < mostStrides; ++stride) {
    // A stride may end a little inside, from where the way out is still the way it came.
    float share = min((max(gap, 0.0f) + 0.2f) / max(length(remaining), 1e-10f), 1.0f);
    vec3 next = position + share * remaining;
    remaining *= 1.0f - share;
    NearestShape solid = nearestShape(args.cut.container.solids, next);
    if (solid.distance < leastGap) {
      vec3 normal = shapeNormal(args.cut.container.solids, solid.index, next);
      float overlap = leastGap - solid.distance;
      next = clamp(next + (overlap + min(overlap, 0.2f)) * normal, room.low, room.high);
      remaining -= min(dot(remaining, normal), 0.0f) * normal;
      velocity = velocityAfterContact(args.cut.container.motions.at[solid.index], next, normal, velocity);
      solid = nearestShape(args.cut.container.solids, next);
      if (solid.distance < min(gap, 0.0f)) break;  // Wedged between two boundaries.
    }
    position = next;
    gap = solid.distance;
    if (share == 1.0f) break;
  }
  storeVector(args.after.position, args.after.stride, particle, clamp(position, room.low, room.high));
  storeVector(args.after.velocity, args.after.stride, particle, velocity);
}
KERNEL(keepOutOfSolids, KeepOutOfSolidsArgs, 10)

END_KERNELS

#endif
