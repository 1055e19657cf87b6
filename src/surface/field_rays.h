// Rays against the field itself: walk the bricks, clip to the crossed cells of each, walk those, and solve
// the cubic that a trilinear function is along a line (after Marmitt et al. 2004).
//
// A ray looks for a crossing in one direction only, into the liquid or out of it. So one that starts on
// the surface needs no offset, and a crossing on a cell's boundary cannot fall between two cells.
#ifndef MENISCUS_SURFACE_FIELD_RAYS_H
#define MENISCUS_SURFACE_FIELD_RAYS_H

#include "geometry/bounds.h"
#include "surface/field.h"

BEGIN_KERNELS

/// Coefficients from the constant up.
inline vec4 cubicAlong(IN(Corners) corners, vec3 origin, vec3 direction) {
  // Each stage of the interpolation multiplies by one linear coordinate.
  vec4 slope = corners.back - corners.front;
  vec4 constant = corners.front + slope * origin.z;
  vec4 linear = slope * direction.z;
  vec3 lowY = vec3(constant.x, linear.x, 0.0f);
  vec3 highY = vec3(constant.z, linear.z, 0.0f);
  vec2 lowRise = vec2(constant.y - constant.x, linear.y - linear.x);
  vec2 highRise = vec2(constant.w - constant.z, linear.w - linear.z);
  lowY += vec3(lowRise, 0.0f) * origin.x + vec3(0.0f, lowRise) * direction.x;
  highY += vec3(highRise, 0.0f) * origin.x + vec3(0.0f, highRise) * direction.x;
  return vec4(lowY, 0.0f) + vec4(highY - lowY, 0.0f) * origin.y + vec4(0.0f, highY - lowY) * direction.y;
}

inline float cubicAt(vec4 cubic, float t) { return cubic.x + t * (cubic.y + t * (cubic.z + t * cubic.w)); }

/// Where the cubic's slope is zero, in order and clamped to [0, span].
inline vec2 turningPoints(vec4 cubic, float span) {
  float discriminant = cubic.z * cubic.z - 3.0f * cubic.w * cubic.y;
  if (discriminant <= 0.0f) return vec2(span);
  // This form stays accurate as the cubic term vanishes, which it does on any flat surface.
  float q = -(cubic.z + (cubic.z < 0.0f ? -1.0f : 1.0f) * sqrt(discriminant));
  float first = cubic.y / q;
  float second = abs(cubic.w) > 1e-20f ? q / (3.0f * cubic.w) : span;
  return clamp(vec2(min(first, second), max(first, second)), 0.0f, span);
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

/// The first place in [0, span] where the cubic falls to zero, or farAway.
inline float firstFall(vec4 cubic, float span) {
  const float touching = 1e-5f;
  // The cubic stays within the range of its Bézier points, and is monotonic if they are. That settles
  // most cells without a square root.
  float third = span / 3.0f;
  vec4 hull = vec4(cubic.x, cubic.x + third * cubic.y, cubic.x + third * (2.0f * cubic.y + span * cubic.z),
                   cubicAt(cubic, span));
  vec3 rises = vec3(hull.y - hull.x, hull.z - hull.y, hull.w - hull.z);
  bool staysAbove = min(min(hull.x, hull.y), min(hull.z, hull.w)) >= touching;
  if (staysAbove || min(rises.x, min(rises.y, rises.z)) >= 0.0f) return farAway;
  bool onlyFalls = max(rises.x, max(rises.y, rises.z)) <= 0.0f;

  vec3 ends = onlyFalls ? vec3(span) : vec3(turningPoints(cubic, span), span);
  float low = 0.0f;
  float atLow = cubic.x;
  for (int piece = 0; piece < 3; ++piece) {
    float high = ends[piece];
    float atHigh = cubicAt(cubic, high);
    if (atHigh < touching && atHigh < atLow) {
      if (atLow <= 0.0f) return low;
      return atHigh >= 0.0f ? high : refineRoot(cubic, vec2(low, high), vec2(atLow, atHigh));
    }
    low = high;
    atLow = atHigh;
  }
  return farAway;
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
  vec3 enter = min(toLow, toHigh);
  vec3 leave = max(toLow, toHigh);
  return vec2(max(max(enter.x, enter.y), max(enter.z, range.x)),
              min(min(leave.x, leave.y), min(leave.z, range.y)));
}

/// A walk through cubes of one size (Amanatides and Woo 1987).
struct Walk {
  ivec3 cube;
  ivec3 last;  ///< On each axis, the cube after which the walk would leave its box.
  ivec3 step;
  vec3 leave;  ///< The distance to the cube's far side on each axis.
  vec3 stride;
};

inline Walk startWalk(IN(FieldRay) ray, float distance, float side, ivec3 low, ivec3 high) {
  ivec3 isForward = ivec3(greaterThan(ray.reciprocal, vec3(0.0f)));
  Walk walk;
  walk.cube = clamp(ivec3((ray.origin + distance * ray.direction) / side), low, high - 1);
  walk.last = low + isForward * (high - 1 - low);
  walk.step = 2 * isForward - 1;
  walk.leave = (vec3(walk.cube + isForward) * side - ray.origin) * ray.reciprocal;
  walk.stride = abs(ray.reciprocal) * side;
  return walk;
}

inline float leavingDistance(IN(Walk) walk) { return min(walk.leave.x, min(walk.leave.y, walk.leave.z)); }

/// False when the walk has left its box.
inline bool advance(INOUT(Walk) walk) {
  float nearest = leavingDistance(walk);
  bool isInside = true;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    bool isCrossing = walk.leave[axis] == nearest;
    isInside = isInside && !(isCrossing && walk.cube[axis] == walk.last[axis]);
    walk.cube[axis] += isCrossing ? walk.step[axis] : 0;
    walk.leave[axis] += isCrossing ? walk.stride[axis] : 0.0f;
  }
  return isInside;
}

struct FieldHit {
  float distance;  ///< farAway for a miss.
  vec3 gradient;   ///< Of the cell that was hit.
};

inline FieldHit intersectBrick(IN(Field) field, IN(FieldRay) ray, ivec3 brick, uint packedBox, vec2 range) {
  FieldHit hit = {farAway, vec3(0.0f)};
  CellBox box = unpackBox(packedBox);
  ivec3 low = brick * brickSide + box.low;
  ivec3 high = brick * brickSide + box.high;
  vec2 inside = clipToBox(ray.origin, ray.reciprocal, vec3(low), vec3(high), range);
  if (inside.x > inside.y) return hit;

  uint slot = field.slots.at[numberInBox(field.bricks, brick)];
  Walk walk = startWalk(ray, inside.x, 1.0f, low, high);
  float enter = inside.x;
  do {
    float leave = min(leavingDistance(walk), inside.y);
    uint bit = cellInBrick(walk.cube);
    if ((field.masks.at[slot * maskWords + bit / 32u] >> (bit % 32u) & 1u) != 0u) {
      Corners corners = cornersOf(field, slot, walk.cube & 7);
      vec3 within = ray.origin + enter * ray.direction - vec3(walk.cube);
      float fall = firstFall(ray.side * cubicAlong(corners, within, ray.direction), max(leave - enter, 0.0f));
      if (fall < farAway) {
        hit.distance = enter + fall;
        hit.gradient = gradientOf(corners, within + fall * ray.direction);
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
  vec2 inside =
      clipToBox(ray.origin, ray.reciprocal, vec3(0.0f), vec3(field.bricks * brickSide), range * nodesPerCell);
  if (inside.x > inside.y) return hit;

  Walk walk = startWalk(ray, inside.x, float(brickSide), ivec3(0), field.bricks);
  do {
    uint packedBox = field.crossed.at[numberInBox(field.bricks, walk.cube)];
    if (packedBox != 0u) hit = intersectBrick(field, ray, walk.cube, packedBox, inside);
  } while (hit.distance == farAway && leavingDistance(walk) < inside.y && advance(walk));
  if (hit.distance < farAway) hit.distance /= nodesPerCell;
  return hit;
}

END_KERNELS

#endif
