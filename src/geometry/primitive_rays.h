// Rays against the primitives, in their own frames. Each is convex, so a line crosses it in one chord.
#ifndef MENISCUS_GEOMETRY_PRIMITIVE_RAYS_H
#define MENISCUS_GEOMETRY_PRIMITIVE_RAYS_H

#include "geometry/shape_data.h"

BEGIN_RAY_CODE

/// The part of a line that is inside a solid: none when `enter` > `leave`. Normals are outward, not unit.
struct Chord {
  float enter;
  float leave;
  vec3 enterNormal;
  vec3 leaveNormal;
};

inline Chord wholeLineIf(bool inside) {
  Chord chord = {inside ? -farAway : farAway, inside ? farAway : -farAway, vec3(0), vec3(0)};
  return chord;
}

inline Chord chordOfBoth(IN(Chord) a, IN(Chord) b) {
  Chord chord = {max(a.enter, b.enter), min(a.leave, b.leave),
                 a.enter > b.enter ? a.enterNormal : b.enterNormal,
                 a.leave < b.leave ? a.leaveNormal : b.leaveNormal};
  if (chord.enter > chord.leave) return wholeLineIf(false);
  return chord;
}

/// For pieces of one convex solid.
inline Chord chordOfEither(IN(Chord) a, IN(Chord) b) {
  Chord chord = {min(a.enter, b.enter), max(a.leave, b.leave),
                 a.enter < b.enter ? a.enterNormal : b.enterNormal,
                 a.leave > b.leave ? a.leaveNormal : b.leaveNormal};
  return chord;
}

/// The solid lies between `low` and `high` along `axis`.
inline Chord slabChord(vec3 axis, float low, float high, vec3 origin, vec3 direction) {
  float start = dot(origin, axis);
  float speed = dot(direction, axis);
  if (abs(speed) < 1e-20f) return wholeLineIf(start >= low && start <= high);
  float toLow = (low - start) / speed;
  float toHigh = (high - start) / speed;
  vec3 ahead = speed > 0.0f ? axis : -axis;
  Chord chord = {min(toLow, toHigh), max(toLow, toHigh), -ahead, ahead};
  return chord;
}

inline Chord boxChord(vec3 halfSize, vec3 origin, vec3 direction) {
  vec3 reciprocal = reciprocalDirection(direction);
  vec3 ahead = mix(vec3(-1.0f), vec3(1.0f), greaterThan(reciprocal, vec3(0.0f)));
  vec3 enter = (-ahead * halfSize - origin) * reciprocal;
  vec3 leave = (ahead * halfSize - origin) * reciprocal;
  Chord chord = {mostOf(enter), leastOf(leave), vec3(0.0f), vec3(0.0f)};
  if (chord.enter > chord.leave) return wholeLineIf(false);
  // On an edge, the normal lies between those of the faces.
  chord.enterNormal = mix(vec3(0.0f), -ahead, equal(enter, vec3(chord.enter)));
  chord.leaveNormal = mix(vec3(0.0f), ahead, equal(leave, vec3(chord.leave)));
  return chord;
}

/// Works from the point of closest approach, which keeps its precision for a distant origin.
inline Chord sphereChord(float radius, vec3 origin, vec3 direction) {
  float squaredSpeed = dot(direction, direction);
  if (squaredSpeed < 1e-20f) return wholeLineIf(length(origin) <= radius);
  float middle = -dot(origin, direction) / squaredSpeed;
  vec3 closest = origin + middle * direction;
  float squaredReach = radius * radius - dot(closest, closest);
  if (squaredReach <= 0.0f) return wholeLineIf(false);
  float reach = sqrt(squaredReach / squaredSpeed);
  Chord chord = {middle - reach, middle + reach, closest - reach * direction, closest + reach * direction};
  return chord;
}

inline Chord primitiveChord(uint kind, vec3 halfSize, vec3 origin, vec3 direction) {
  if (kind == boxShape) return boxChord(halfSize, origin, direction);
  if (kind == sphereShape) return sphereChord(halfSize.x, origin, direction);
  vec3 up = vec3(0, 1, 0);
  if (kind == planeShape) return slabChord(up, -3.0f * farAway, 0.0f, origin, direction);

  Chord alongY = slabChord(up, -halfSize.y, halfSize.y, origin, direction);
  vec3 across = vec3(1, 0, 1);
  Chord cylinder = chordOfBoth(alongY, sphereChord(halfSize.x, origin * across, direction * across));
  if (kind == cylinderShape) return cylinder;
  return chordOfEither(cylinder, chordOfEither(sphereChord(halfSize.x, origin - halfSize.y * up, direction),
                                               sphereChord(halfSize.x, origin + halfSize.y * up, direction)));
}

END_RAY_CODE

#endif
