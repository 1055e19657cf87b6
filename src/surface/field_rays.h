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

/// Coefficients from the constant up.
inline vec4 cubicAlong(IN(Corners) corners, vec3 origin, vec3 direction) {
  // Each stage of the interpolation multiplies by one linear coordinate.
  vec4 alongZ = corners.back - corners.front;
  vec4 constant = corners.front + alongZ * origin.z;
  vec4 linear = alongZ * direction.z;
  vec4 low = vec4(constant.x, linear.x, constant.z, linear.z);
  vec4 alongX = vec4(constant.y, linear.y, constant.w, linear.w) - low;
  vec4 level = low + alongX * origin.x;
  vec4 raised = alongX * direction.x;
  vec4 lowY = vec4(level.x, level.y, 0.0f, 0.0f) + vec4(0.0f, raised.x, raised.y, 0.0f);
  vec4 alongY = vec4(level.z, level.w, 0.0f, 0.0f) + vec4(0.0f, raised.z, raised.w, 0.0f) - lowY;
  return lowY + alongY * origin.y + vec4(alongY.w, alongY.x, alongY.y, alongY.z) * direction.y;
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
  vec3 rises = vec3(hull.y, hull.z, hull.w) - vec3(hull.x, hull.y, hull.z);
  bool staysAbove = bitsOf(lessThan(hull, vec4(touching))) == 0u;
  if (staysAbove || leastOf(rises) >= 0.0f) return farAway;
  bool onlyFalls = mostOf(rises) <= 0.0f;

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
  walk.cube = clamp(ivec3((ray.origin + distance * ray.direction) / side), low, high - 1);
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

END_RAY_CODE

#endif
