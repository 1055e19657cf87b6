// Rays against the field itself: walk the bricks, clip to the crossed cells of each, walk those, and solve
// the cubic that a trilinear function is along a line (after Marmitt et al. 2004).
//
// A ray looks for a crossing in one direction only, into the liquid or out of it. So one that starts on
// the surface needs no offset, and a crossing on a cell's boundary cannot fall between two cells.
#ifndef MENISCUS_SURFACE_FIELD_RAYS_H
#define MENISCUS_SURFACE_FIELD_RAYS_H

#include "geometry/bounds.h"
#include "surface/field.h"

BEGIN_RAY_CODE

/// The Bézier points of a cell's cubic from one point to another. They are means of the field at the corners
/// of the box between the two, by how many coordinates a corner takes from the second.
inline vec4 bezierBetween(IN(Corners) corners, vec3 from, vec3 to) {
  vec4 alongZ = corners.back - corners.front;
  vec4 nearZ = corners.front + alongZ * from.z;
  vec4 farZ = corners.front + alongZ * to.z;
  vec4 lowY = vec4(nearZ.x, nearZ.y, farZ.x, farZ.y);
  vec4 alongY = vec4(nearZ.z, nearZ.w, farZ.z, farZ.w) - lowY;
  vec4 nearY = lowY + alongY * from.y;
  vec4 farY = lowY + alongY * to.y;
  vec4 lowX = vec4(nearY.x, nearY.z, farY.x, farY.z);
  vec4 alongX = vec4(nearY.y, nearY.w, farY.y, farY.w) - lowX;
  vec4 near = lowX + alongX * from.x;
  vec4 far = lowX + alongX * to.x;
  return (vec4(near.x, near.y, far.y, far.w) + vec4(near.x, near.z, far.z, far.w) +
          vec4(near.x, far.x, near.w, far.w)) *
         (1.0f / 3.0f);
}

/// Coefficients are from the constant up.
inline float cubicAt(vec4 cubic, float t) { return cubic.x + t * (cubic.y + t * (cubic.z + t * cubic.w)); }

/// Where the cubic's slope is zero, in order and clamped to [0, 1].
inline vec2 turningPoints(vec4 cubic) {
  float discriminant = cubic.z * cubic.z - 3.0f * cubic.w * cubic.y;
  if (discriminant <= 0.0f) return vec2(1.0f);
  // This form stays accurate as the cubic term vanishes, which it does on any flat surface.
  float q = -(cubic.z + (cubic.z < 0.0f ? -1.0f : 1.0f) * sqrt(discriminant));
  float first = cubic.y / q;
  float second = abs(cubic.w) > 1e-20f ? q / (3.0f * cubic.w) : 1.0f;
  return clamp(vec2(min(first, second), max(first, second)), 0.0f, 1.0f);
}

/// The root in a range over which the cubic falls through zero: Newton's method from the chord's root,
/// with bisection where a step would leave the range.
inline float refineRoot(vec4 cubic, vec2 range, vec2 values) {
  const float closeEnough = 1e-3f;  // The error after a Newton step is about the square of the step.
  float t = mix(range.x, range.y, values.x / (values.x - values.y));
  for (int refinement = 0; refinement < 12; ++refinement) {
    float value = cubicAt(cubic, t);
    float step = -value / min(cubic.y + t * (2.0f * cubic.z + 3.0f * t * cubic.w), -1e-20f);
    if (abs(step) < closeEnough) return clamp(t + step, range.x, range.y);
    range = value > 0.0f ? vec2(t, range.y) : vec2(range.x, t);
    t = t + step > range.x && t + step < range.y ? t + step : 0.5f * (range.x + range.y);
  }
  return t;
}

/// The first place in [0, 1] where the cubic with these Bézier points falls to zero, or farAway.
inline float firstFall(vec4 hull) {
  const float touching = 1e-5f;
  // The cubic stays within the range of its Bézier points, and is monotonic if they are. That settles
  // most cells without a square root.
  vec4 next = vec4(hull.y, hull.z, hull.w, hull.w);
  if (bitsOf(lessThan(hull, vec4(touching))) == 0u || bitsOf(lessThan(next, hull)) == 0u) return farAway;
  vec4 rises = next - hull;
  vec4 cubic = vec4(hull.x, 3.0f * rises.x, 3.0f * (rises.y - rises.x), rises.x + rises.z - 2.0f * rises.y);

  vec2 range = vec2(0.0f, 1.0f);
  vec2 values = vec2(hull.x, hull.w);
  if (bitsOf(lessThan(hull, next)) != 0u) {
    vec3 ends = vec3(turningPoints(cubic), 1.0f);
    for (int piece = 0;; ++piece) {
      range.y = ends[piece];
      values.y = cubicAt(cubic, range.y);
      if (values.y < touching && values.y < values.x) break;
      if (piece == 2) return farAway;
      range.x = range.y;
      values.x = values.y;
    }
  }
  if (values.x <= 0.0f) return range.x;
  return values.y >= 0.0f ? range.y : refineRoot(cubic, range, values);
}

/// In field cells, so that distances along it are twice those in solver cells.
struct FieldRay {
  vec3 origin;
  vec3 direction;
  vec3 reciprocal;
  float side;  ///< 1 from the air, -1 from the liquid.
};

/// The distances at which a ray enters and leaves a box, within `range`.
inline vec2 clipToBox(vec3 origin, vec3 reciprocal, vec3 low, vec3 high, vec2 range) {
  vec3 toLow = (low - origin) * reciprocal;
  vec3 toHigh = (high - origin) * reciprocal;
  return vec2(max(mostOf(min(toLow, toHigh)), range.x), min(leastOf(max(toLow, toHigh)), range.y));
}

/// A walk through cubes of one size (Amanatides and Woo 1987).
struct Walk {
  ivec3 cube;
  ivec3 end;  ///< On each axis, the first cube beyond the walk's box.
  ivec3 step;
  vec3 leave;  ///< The distance to the cube's far side on each axis.
  vec3 stride;
};

inline Walk startWalk(IN(FieldRay) ray, float distance, float side, ivec3 low, ivec3 high) {
  bvec3 isForward = greaterThan(ray.reciprocal, vec3(0.0f));
  Walk walk;
  walk.cube = clamp(ivec3(floor((ray.origin + distance * ray.direction) / side)), low, high - 1);
  walk.end = mix(low - 1, high, isForward);
  walk.step = mix(ivec3(-1), ivec3(1), isForward);
  walk.leave = (vec3(walk.cube + ivec3(isForward)) * side - ray.origin) * ray.reciprocal;
  walk.stride = abs(ray.reciprocal) * side;
  return walk;
}

inline float leavingDistance(IN(Walk) walk) { return leastOf(walk.leave); }

/// False when the walk has left its box.
inline bool advance(INOUT(Walk) walk) {
  bvec3 isCrossing = equal(walk.leave, vec3(leavingDistance(walk)));
  walk.cube = mix(walk.cube, walk.cube + walk.step, isCrossing);
  walk.leave = mix(walk.leave, walk.leave + walk.stride, isCrossing);
  return !any(equal(walk.cube, walk.end));
}

struct FieldHit {
  float distance;  ///< farAway for a miss.
  vec3 gradient;   ///< Of the cell that was hit.
};

inline FieldHit intersectBrick(IN(Field) field, IN(FieldRay) ray, ivec3 place, uint brick, vec2 range) {
  FieldHit hit = {farAway, vec3(0.0f)};
  CellBox box = unpackBox(field.crossed.at[brick]);
  ivec3 low = place * brickSide + box.low;
  ivec3 high = place * brickSide + box.high;
  vec2 inside = clipToBox(ray.origin, ray.reciprocal, vec3(low), vec3(high), range);
  if (inside.x > inside.y) return hit;

  uint slot = field.slots.at[brick];
  Walk walk = startWalk(ray, inside.x, 1.0f, low, high);
  float enter = inside.x;
  do {
    float leave = min(leavingDistance(walk), inside.y);
    uint bit = cellInBrick(walk.cube);
    if ((field.masks.at[slot * maskWords + bit / 32u] >> (bit % 32u) & 1u) != 0u) {
      Corners corners = cornersOf(field, slot, walk.cube & 7);
      vec3 origin = ray.origin - vec3(walk.cube);
      vec3 from = origin + enter * ray.direction;
      float span = max(leave - enter, 0.0f);
      float fall = firstFall(ray.side * bezierBetween(corners, from, from + span * ray.direction));
      if (fall < farAway) {
        hit.distance = enter + fall * span;
        hit.gradient = gradientOf(corners, origin + hit.distance * ray.direction);
        return hit;
      }
    }
    enter = max(enter, leave);
  } while (enter < inside.y && advance(walk));
  return hit;
}

/// The first crossing within `range` along a unit direction. Lengths are in solver cells.
inline FieldHit intersectField(IN(Field) field, vec3 origin, vec3 direction, vec2 range, bool isFromLiquid) {
  FieldRay ray = {origin * nodesPerCell, direction, reciprocalDirection(direction),
                  isFromLiquid ? -1.0f : 1.0f};
  FieldHit hit = {farAway, vec3(0.0f)};
  vec2 inside = clipToBox(ray.origin, ray.reciprocal, vec3(field.storedLow * brickSide),
                          vec3(field.storedHigh * brickSide), range * nodesPerCell);
  if (inside.x > inside.y || field.brickCount <= 8u) return hit;

  Walk walk = startWalk(ray, inside.x, float(brickSide), field.storedLow, field.storedHigh);
  do {
    uint brick = brickAt(field, walk.cube);
    if (field.crossed.at[brick] != 0u) hit = intersectBrick(field, ray, walk.cube, brick, inside);
  } while (hit.distance == farAway && leavingDistance(walk) < inside.y && advance(walk));
  if (hit.distance < farAway) hit.distance /= nodesPerCell;
  return hit;
}

END_RAY_CODE

#endif
