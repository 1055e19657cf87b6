// Continuous collision detection between particles and colliders, in each collider's own frame. A move is
// sphere-traced against the SDFs of thick colliders, and ray-cast against thin ones. No particle is deleted.
#ifndef MENISCUS_LIQUID_BOUNDARY_SWEEP_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_SWEEP_KERNELS_H

#include "liquid/boundary/collider_rays.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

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

/// Goes from `start` towards `target`, sliding along what it meets, and returns where it ends.
inline vec3 sweepThick(IN(Container) container, ColliderList group, vec3 start, vec3 target,
                       INOUT(vec3) velocity) {
  const int mostStrides = 32;
  IN(ColliderSet) colliders = container.colliders;
  vec3 position = start;
  vec3 remaining = target - start;
  float gap = nearestInList(colliders, group, start).distance;
  if (gap > length(remaining) + 2.0f * wallGap || group.first == group.end) return target;

  Bounds room = growBounds(wallsForParticles(container), -wallGap);
  // One that was seeded closer than the usual gap is left there, or water at rest would stir.
  float leastGap = clamp(gap, 1e-3f, wallGap);
  for (int stride = 0; stride < mostStrides; ++stride) {
    // A stride may end a little inside, from where the way out is still the way it came.
    float share = min((max(gap, 0.0f) + 0.2f) / max(length(remaining), 1e-10f), 1.0f);
    vec3 next = position + share * remaining;
    remaining *= 1.0f - share;
    NearestShape solid = nearestInList(colliders, group, next);
    if (solid.distance < leastGap) {
      vec3 normal = colliderNormal(colliders, solid.index, next);
      float overlap = leastGap - solid.distance;
      next = clamp(next + (overlap + min(overlap, 0.2f)) * normal, room.low, room.high);
      remaining -= min(dot(remaining, normal), 0.0f) * normal;
      velocity = velocityAfterContact(colliders, solid.index, next, normal, velocity);
      uint pusher = solid.index;
      solid = nearestInList(colliders, group, next);
      bool isWedged = solid.distance < (solid.index == pusher ? min(gap, 0.0f) : 0.0f);
      if (isWedged) break;
    }
    position = next;
    gap = solid.distance;
    if (share == 1.0f) break;
  }
  return clamp(position, room.low, room.high);
}

/// As sweepThick. It ends on the side that it started on, even if that is beyond the domain's walls.
inline vec3 sweepThin(IN(Container) container, ColliderList group, vec3 start, vec3 target,
                      INOUT(vec3) velocity) {
  const int mostBounces = 4;
  Bounds room = growBounds(wallsForParticles(container), -wallGap);
  vec3 position = start;
  for (int bounce = 0; bounce < mostBounces; ++bounce) {
    vec3 direction = directionOrUp(target - position);
    // It looks a little further, so that the move cannot end on the wall itself.
    ColliderHit hit = firstHit(container.colliders, group, position, direction,
                               length(target - position) + 0.2f * colliderSkin);
    if (!isEntry(hit, direction)) return target;
    float overlap = max(dot(position + hit.distance * direction - target, hit.normal), 0.0f);
    position += max(hit.distance + wallGap / dot(direction, hit.normal), 0.0f) * direction;
    target = clamp(target + (wallGap + overlap + min(overlap, 0.2f)) * hit.normal, room.low, room.high);
    velocity = velocityAfterContact(container.colliders, hit.id, position, hit.normal, velocity);
  }
  return position;
}

const int seamWays = 8;
const float longestSeam = 32.0f;
const float seamStride = 0.5f;

inline vec3 wayAlongSeam(vec3 normal, int way) {
  float angle = 2.0f * pi * float(way) / float(seamWays);
  return frameAlongRay(normal) * vec3(cos(angle), sin(angle), 0.0f);
}

/// Whether a thin collider other than `leftOut` lies between two points that are near each other.
inline bool isWalledOff(IN(ColliderSet) colliders, vec3 from, vec3 to, uint leftOut) {
  ColliderList walls = collidersNear(colliders, from, thinColliders);
  walls.leftOut = leftOut;
  return firstHitBetween(colliders, walls, from, to).distance < farAway;
}

/// A particle that a thick collider and another boundary have closed on has no way out along their normal, so
/// it goes up to a cell along the seam, towards the nearest opening. A way that leads deeper, or into another
/// solid, might cross a wall.
inline vec3 squeezedOut(IN(Container) container, vec3 position) {
  IN(ColliderSet) colliders = container.colliders;
  NearestShape solid = nearestThickCollider(colliders, position);
  if (solid.distance >= 0.0f) return position;
  vec3 normal = colliderNormal(colliders, solid.index, position);
  Bounds room = growBounds(wallsForParticles(container), -wallGap);

  float shortest = longestSeam;
  vec3 result = position;
  for (int way = 0; way < seamWays; ++way) {
    vec3 direction = wayAlongSeam(normal, way);
    vec3 last = position;
    for (int strides = 1; float(strides) * seamStride < shortest; ++strides) {
      float along = float(strides) * seamStride;
      vec3 point = clamp(position + along * direction, room.low, room.high);
      ColliderList others = collidersNear(colliders, point, thickColliders);
      others.leftOut = solid.index;
      float gap = colliderDistance(colliders, solid.index, point);
      if (gap < solid.distance - 0.1f || nearestInList(colliders, others, point).distance < 0.0f ||
          isWalledOff(colliders, last, point, noCollider))
        break;
      last = point;
      if (gap < 0.0f) continue;
      shortest = along;
      result = clamp(position + min(along, 1.0f) * direction, room.low, room.high);
    }
  }
  return result;
}

/// A particle that was pushed from `before` to `after`, through a thin collider, cannot wait inside it. So it
/// goes all the way along the seam, to where that collider is no longer between the two.
inline vec3 squeezedPast(IN(Container) container, IN(ColliderHit) wall, vec3 before, vec3 after) {
  IN(ColliderSet) colliders = container.colliders;
  Bounds room = growBounds(wallsForParticles(container), -wallGap);
  float shortest = longestSeam;
  vec3 result = after;
  for (int way = 0; way < seamWays; ++way) {
    vec3 last = after;
    for (int strides = 1; float(strides) * seamStride < shortest; ++strides) {
      vec3 point =
          clamp(after + float(strides) * seamStride * wayAlongSeam(wall.normal, way), room.low, room.high);
      if (nearestThickCollider(colliders, point).distance < 0.0f ||
          isWalledOff(colliders, last, point, wall.id))
        break;
      last = point;
      float depth = length(after - before) + wallGap;
      if (hitOnCollider(colliders, wall.id, point + depth * wall.normal, -wall.normal, depth + wallGap)
              .distance < farAway)
        continue;
      shortest = float(strides) * seamStride;
      result = point;
    }
  }
  return result;
}

/// A solid that is out of the liquid's reach may turn far in a step, and a move that is straight in its frame
/// could then seem to cross it.
inline bool mayHaveMet(IN(ColliderSet) colliders, uint id, vec3 from, vec3 to) {
  Bounds move = {min(from, to) - 1.0f, max(from, to) + 1.0f};
  return boundsOverlap(
      move, mergeBounds(colliders.shapes.placed.at[id].bounds, colliders.posesBefore.at[id].bounds));
}

struct CollideParticlesArgs {
  CutFields cut;  ///< Its fields are of the step's start, and its shapes of the step's end.
  Particles before;
  Particles after;
  StepLengths step;
  float solidTravel;  ///< The furthest that any point of a solid has moved.
};

/// Each collider that moved is swept in turn, in its own frame. Those that stand still are swept together and
/// last, so that a body cannot push liquid through the vessel around it.
inline vec3 sweepPart(IN(CollideParticlesArgs) args, vec3 origin, vec3 position, bool solidsMove,
                      INOUT(vec3) velocity) {
  IN(Container) container = args.cut.container;
  IN(ColliderSet) colliders = container.colliders;
  float reach = length(position - origin) + args.solidTravel;
  vec3 unhindered = position;
  Bounds room = growBounds(wallsForParticles(container), -wallGap);
  ColliderList near =
      narrowedTo(colliders, collidersNear(colliders, origin, allColliders), origin, 2.0f * reach + 1.0f);
  uint pusher = noCollider;
  vec3 besideThin = position;
  for (ColliderList group = near; group.first < near.end; group.first = group.end) {
    uint id = colliderAt(colliders, group.first);
    bool hasMoved = solidsMove && hasColliderMoved(colliders, id);
    group.end = hasMoved ? group.first + 1u : near.end;
    if (hasMoved && !mayHaveMet(colliders, id, origin, position)) continue;
    vec3 start = hasMoved ? carriedByCollider(colliders, id, origin, args.step.at[0].duration) : origin;
    position = sweepThick(container, ofKinds(group, thickColliders), start, position, velocity);
    if (args.cut.thin.exist == 0u) continue;
    vec3 swept = sweepThin(container, ofKinds(group, thinColliders), start, position, velocity);
    position = clamp(swept, room.low, room.high);
    // Of several thin ones, the first that pushed is the one that the others may have pushed it through.
    if (hasMoved && isThinCollider(colliders, id) && besideThin == unhindered) {
      pusher = id;
      besideThin = swept;
    }
  }
  if (pusher != noCollider && position != besideThin) {
    vec3 direction = directionOrUp(position - besideThin);
    ColliderHit wall = hitOnCollider(colliders, pusher, besideThin, direction,
                                     length(position - besideThin) + 0.2f * colliderSkin);
    if (isEntry(wall, direction)) position = squeezedPast(container, wall, besideThin, position);
  }
  if (position != unhindered) position = squeezedOut(container, position);
  if (args.cut.thin.exist != 0u) {
    // A grazing move can end so near a wall that rounding would put the next one's start behind it.
    const float leastGap = 0.5f * colliderSkin;
    ColliderHit wall = nearestThinWall(colliders, near, position, leastGap);
    if (wall.distance < leastGap)
      position = clamp(position + (colliderSkin - wall.distance) * wall.normal, room.low - 0.5f * wallGap,
                       room.high + 0.5f * wallGap);
  }
  return position;
}

inline bool staysClear(IN(CollideParticlesArgs) args, uint cell, float squaredMove) {
  float clearance = max(args.cut.solidDistance.at[cell] - 1.0f - args.solidTravel, 0.0f);
  return clearance * clearance > squaredMove;
}

/// A long move is swept in parts, since colliders are listed only so far. Solids make their own moves in the
/// first.
inline void collideParticles(IN(CollideParticlesArgs) args, uint particle) {
  const float longestPart = colliderReach - 1.0f;
  const float mostParts = 64.0f;
  vec3 start = offsetOf(args.before, particle);
  vec3 move = offsetOf(args.after, particle) - start;
  uint cell = args.before.hasCells != 0u ? args.before.cell.at[particle] : cellAround(args.cut.grid, start);
  if (staysClear(args, cell, dot(move, move))) return;

  vec3 position = positionOf(args.before, particle);
  vec3 target = positionOf(args.after, particle);

  Bounds room = growBounds(wallsForParticles(args.cut.container), -wallGap);
  vec3 unhindered = velocityOf(args.after, particle);
  vec3 velocity = unhindered;
  int parts = length(move) > longestPart ? int(min(ceil(length(move) / longestPart), mostParts)) : 1;
  bool isDeflected = false;
  for (int part = 1; part <= parts; ++part) {
    vec3 next = target - move * (float(parts - part) / float(parts));
    if (isDeflected)
      next = clamp(position + (move + args.step.at[0].duration * (velocity - unhindered)) / float(parts),
                   room.low, room.high);
    position = sweepPart(args, position, next, part == 1, velocity);
    isDeflected = isDeflected || position != next;
  }
  if (isDeflected) setPosition(args.after, particle, position);
  storeVector(args.after.velocity, args.after.stride, particle, velocity);
}
SIMD_KERNEL(collideParticles, CollideParticlesArgs, 10)

END_KERNELS

#endif
