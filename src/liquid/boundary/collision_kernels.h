// Boundary conditions at colliders, for the grid's velocity and for particles.
//
// Inside a collider the extrapolated velocity u loses its normal part relative to the collider's own, (u −
// v)·n = 0, and with no slip its tangential part too (Bridson 2015, chapter 5). That alone lets fast
// particles through thin walls. So each particle's move is also sphere-traced against the colliders' SDFs, in
// each collider's own frame: continuous collision detection.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLISION_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_COLLISION_KERNELS_H

#include "geometry/shape_data.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/transfer/extrapolation_kernels.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

inline vec3 extrapolatedVelocityOnFace(IN(ExtrapolatedFlow) flow, int axis, uint cell) {
  uint behind = neighbourOf(flow.grid, cell, -axisStep(axis));
  vec3 velocity;
  for (int other = 0; other < 3; ++other) {
    uint next = neighbourOf(flow.grid, cell, axisStep(other));
    uint nextBehind = neighbourOf(flow.grid, behind, axisStep(other));
    velocity[other] = other == axis ? extrapolatedVelocity(flow, axis, cell)
                                    : 0.25f * (extrapolatedVelocity(flow, other, cell) +
                                               extrapolatedVelocity(flow, other, behind) +
                                               extrapolatedVelocity(flow, other, next) +
                                               extrapolatedVelocity(flow, other, nextBehind));
  }
  return velocity;
}

struct EnforceColliderVelocityArgs {
  ExtrapolatedFlow flow;
  CutFields cut;
  Uints rows;
  Floats target;
};

inline void enforceColliderVelocity(IN(EnforceColliderVelocityArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  if (args.cut.solidDistance.at[index] > 1.0f) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  Bounds walls = wallsOf(args.cut.container);
  for (int axis = 0; axis < 3; ++axis) {
    bool isWall = float(cell[axis]) <= walls.low[axis] || float(cell[axis]) >= walls.high[axis];
    if (isWall || args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] > 0.0f) continue;
    vec3 face = faceCentre(cell, axis);
    const float skin = 0.01f;
    ColliderSample solid = sampleCollider(args.cut.container.colliders, face, skin);
    if (solid.distance > skin) continue;

    vec3 relative = extrapolatedVelocityOnFace(args.flow, axis, index) - solid.velocity;
    float resisted = mix(relative[axis], dot(solid.normal, relative) * solid.normal[axis],
                         colliderSurface(args.cut.container.colliders, solid.id).slip);
    storeFinalVelocity(args.flow, args.target, axis, index, mirroredShare(-solid.distance) * resisted);
  }
}
KERNEL(enforceColliderVelocity, EnforceColliderVelocityArgs, 5)

/// Newton's restitution along the normal, and Coulomb friction across it.
inline vec3 velocityAfterContact(IN(ColliderSet) colliders, uint id, vec3 point, vec3 normal, vec3 velocity) {
  ColliderSurface surface = colliderSurface(colliders, id);
  vec3 relative = velocity - colliderVelocity(colliders, id, point);
  float approach = -dot(relative, normal);
  if (approach <= 0.0f) return velocity;
  vec3 sliding = relative + approach * normal;
  float impulse = (1.0f + surface.restitution) * approach;
  float braked = min((1.0f - surface.slip) * surface.friction * impulse / max(length(sliding), 1e-10f), 1.0f);
  return velocity + impulse * normal - braked * sliding;
}

struct CollideParticlesArgs {
  CutFields cut;  ///< Its fields are of the step's start, and its shapes of the step's end.
  Particles before;
  Particles after;

  Uints sweepOrder;  ///< Every solid, those that have moved first.
  uint movedCount;
  float solidTravel;  ///< The furthest that any point of a solid has moved.
};

/// Of the solids that have places `group.x` up to `group.y` in the sweep order.
inline NearestShape nearestInGroup(IN(CollideParticlesArgs) args, uvec2 group, vec3 point) {
  NearestShape nearest = {farAway, 0u};
  for (uint place = group.x; place < group.y; ++place)
    tryCollider(args.cut.container.colliders, args.sweepOrder.at[place], point, nearest);
  return nearest;
}

/// Goes from `start` towards `target`, sliding along what it meets, and returns where it ends.
inline vec3 sweep(IN(CollideParticlesArgs) args, uvec2 group, vec3 start, vec3 target, INOUT(vec3) velocity) {
  const int mostStrides = 32;
  vec3 position = start;
  vec3 remaining = target - start;
  float gap = nearestInGroup(args, group, start).distance;
  if (gap > length(remaining) + 0.2f) return target;

  Bounds room = growBounds(wallsOf(args.cut.container), -wallGap);
  // One that was seeded closer than the usual gap is left there, or water at rest would stir.
  float leastGap = clamp(gap, 1e-3f, wallGap);
  for (int stride = 0; stride < mostStrides; ++stride) {
    // A stride may end a little inside, from where the way out is still the way it came.
    float share = min((max(gap, 0.0f) + 0.2f) / max(length(remaining), 1e-10f), 1.0f);
    vec3 next = position + share * remaining;
    remaining *= 1.0f - share;
    NearestShape solid = nearestInGroup(args, group, next);
    if (solid.distance < leastGap) {
      vec3 normal = colliderNormal(args.cut.container.colliders, solid.index, next);
      float overlap = leastGap - solid.distance;
      next = clamp(next + (overlap + min(overlap, 0.2f)) * normal, room.low, room.high);
      remaining -= min(dot(remaining, normal), 0.0f) * normal;
      velocity = velocityAfterContact(args.cut.container.colliders, solid.index, next, normal, velocity);
      uint pusher = solid.index;
      solid = nearestInGroup(args, group, next);
      bool isWedged = solid.distance < (solid.index == pusher ? min(gap, 0.0f) : 0.0f);
      if (isWedged) break;
    }
    position = next;
    gap = solid.distance;
    if (share == 1.0f) break;
  }
  return clamp(position, room.low, room.high);
}

/// A particle that two boundaries have closed on has no way out along their normal, so it goes up to a cell
/// along the seam, towards the nearest opening. A way that leads deeper, or into another solid, might cross a
/// wall.
inline vec3 squeezedOut(IN(Container) container, vec3 position) {
  const int ways = 8;
  const float stride = 0.5f;
  IN(ColliderSet) colliders = container.colliders;
  NearestShape solid = nearestCollider(colliders, position);
  if (solid.distance >= 0.0f) return position;
  mat3 seam = frameAlongRay(colliderNormal(colliders, solid.index, position));
  Bounds room = growBounds(wallsOf(container), -wallGap);

  float shortest = 32.0f;
  vec3 result = position;
  for (int way = 0; way < ways; ++way) {
    float angle = 2.0f * pi * float(way) / float(ways);
    vec3 direction = seam * vec3(cos(angle), sin(angle), 0.0f);
    for (int strides = 1; float(strides) * stride < shortest; ++strides) {
      float along = float(strides) * stride;
      vec3 point = clamp(position + along * direction, room.low, room.high);
      bool isOpen = true;
      bool isBarred = false;
      for (uint other = 0u; other < colliderCount(colliders); ++other) {
        float gap = colliderDistance(colliders, other, point);
        isOpen = isOpen && gap >= 0.0f;
        isBarred = isBarred || gap < (other == solid.index ? solid.distance - 0.1f : 0.0f);
      }
      if (isBarred) break;
      if (!isOpen) continue;
      shortest = along;
      result = clamp(position + min(along, 1.0f) * direction, room.low, room.high);
    }
  }
  return result;
}

/// Each collider that moved is swept in turn, in its own frame. Those that stand still are swept together and
/// last, so that a body cannot push liquid through the vessel around it.
inline void collideParticles(IN(CollideParticlesArgs) args, uint particle) {
  IN(ColliderSet) colliders = args.cut.container.colliders;
  vec3 origin = positionOf(args.before, particle);
  vec3 position = positionOf(args.after, particle);
  float clearance =
      args.cut.solidDistance.at[cellIndex(args.cut.grid, ivec3(origin))] - 1.0f - args.solidTravel;
  if (clearance > 0.0f && clearance * clearance > dot(position - origin, position - origin)) return;

  vec3 velocity = velocityOf(args.after, particle);
  vec3 unhindered = position;
  for (uint place = 0u; place <= args.movedCount; ++place) {
    uvec2 group = uvec2(place, place < args.movedCount ? place + 1u : colliderCount(colliders));
    vec3 start =
        place < args.movedCount ? carriedByCollider(colliders, args.sweepOrder.at[place], origin) : origin;
    position = sweep(args, group, start, position, velocity);
  }
  if (position != unhindered) position = squeezedOut(args.cut.container, position);
  storeVector(args.after.position, args.after.stride, particle, position);
  storeVector(args.after.velocity, args.after.stride, particle, velocity);
}
KERNEL(collideParticles, CollideParticlesArgs, 10)

END_KERNELS

#endif
