// The solver's own data, drawn over a picture. Each pixel's ray walks the grid until it meets a particle, or
// a cell of liquid or of solid. It goes straight, and through whatever the solver does not know.
#ifndef MENISCUS_VIEW_OVERLAY_KERNELS_H
#define MENISCUS_VIEW_OVERLAY_KERNELS_H

#include "geometry/bounds.h"
#include "kernel/flags.h"
#include "liquid/boundary/collider_flux.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/particles/particles.h"
#include "view/screen_kernels.h"

BEGIN_KERNELS

// As in `Overlay`.
const uint showsParticles = 1u;
const uint showsVelocity = 2u;
const uint showsPressure = 3u;
const uint showsDivergence = 4u;
const uint showsCells = 5u;

struct FindHighestArgs {
  Floats values;
  Uints highest;  ///< A float that starts at zero. Positive ones are in the order of their bits.
};

inline void findHighest(IN(FindHighestArgs) args, uint item) {
  raiseMaximum(args.highest, 0u, args.values.at[item]);
}
KERNEL(findHighest, FindHighestArgs, 2)

struct DrawOverlayArgs {
  CutFields cut;
  Particles particles;
  Bins bins;
  Floats fraction;
  Floats velocity;
  Floats pressure;

  Uints pixels;
  Lens lens;
  ivec3 low;  ///< The cells from here up to `high` are drawn.
  ivec3 high;
  float fullScale;
  uint subject;
};

/// Dark blue, through green, to yellow.
inline vec3 risingColor(float share) {
  float at = 3.0f * clamp(share, 0.0f, 1.0f);
  vec3 color = mix(vec3(0.16f, 0.20f, 0.55f), vec3(0.10f, 0.60f, 0.80f), min(at, 1.0f));
  color = mix(color, vec3(0.40f, 0.85f, 0.45f), clamp(at - 1.0f, 0.0f, 1.0f));
  return mix(color, vec3(1.0f, 0.92f, 0.25f), max(at - 2.0f, 0.0f));
}

/// From -1 to 1: blue, white, red.
inline vec3 signedColor(float share) {
  vec3 end = share < 0.0f ? vec3(0.15f, 0.35f, 0.90f) : vec3(0.90f, 0.20f, 0.15f);
  return mix(vec3(0.90f), end, min(abs(share), 1.0f));
}

inline float emptiestNeighbour(IN(DrawOverlayArgs) args, uint index) {
  float least = 1.0f;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      bool isOpen = faceValue(args.cut.grid, args.cut.openArea, axis, index, side * axisStep(axis)) > 0.5f;
      if (isOpen) least = min(least, cellValue(args.cut.grid, args.fraction, index, acrossFace(axis, side)));
    }
  }
  return least;
}

inline float outflowOfCell(IN(DrawOverlayArgs) args, uint index) {
  float outflow = colliderOutflow(args.cut, args.cut.container.colliders.motions, index) +
                  deformationOutflow(args.cut, index);
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      uint face = faceIndex(args.cut.grid, axis, neighbourOf(args.cut.grid, index, side * axisStep(axis)));
      float flux = args.cut.openArea.at[face] * args.velocity.at[face];

      outflow += side == 0 ? -flux : flux;
    }
  }
  return outflow;
}

/// Speeds span orders of magnitude, so their colours go by the root.
inline float speedShare(IN(DrawOverlayArgs) args, vec3 velocity) {
  return sqrt(length(velocity) / args.fullScale);
}

/// `place` is on a cell's face across `axis`, from the face's middle. A needle there points downstream.
inline vec3 velocityColor(IN(DrawOverlayArgs) args, vec3 velocity, vec3 place, int axis, float pixelSide) {
  vec3 along = velocity;
  along[axis] = 0.0f;
  float speed = max(length(along), 1e-9f);
  vec3 tip = along * (min(1.2f * speedShare(args, along), 0.42f) / speed);
  float at = clamp(dot(place, tip) / max(dot(tip, tip), 1e-9f), -1.0f, 1.0f);
  float beyond = length(place - at * tip) - 0.05f * (1.0f - at);
  return mix(risingColor(speedShare(args, velocity)), vec3(1.0f),
             clamp(0.6f - beyond / pixelSide, 0.0f, 1.0f));
}

inline vec3 liquidColor(IN(DrawOverlayArgs) args, uint index, vec3 place, int axis, float pixelSide) {
  if (args.subject == showsVelocity)
    return velocityColor(args, vectorAtCentre(args.cut.grid, args.velocity, index), place, axis, pixelSide);
  if (args.subject == showsPressure) return risingColor(args.pressure.at[index] / args.fullScale);
  if (args.subject == showsDivergence) return signedColor(outflowOfCell(args, index) / args.fullScale);
  return emptiestNeighbour(args, index) > 0.5f ? vec3(0.15f, 0.35f, 0.90f) : vec3(0.45f, 0.85f, 1.0f);
}

/// Lit from above, with lines along the edges.
inline float faceShade(vec3 place, int axis, float pixelSide) {
  vec3 fromEdges = 0.5f - abs(place);
  float line = clamp(1.0f - min(fromEdges.x, min(fromEdges.y, fromEdges.z)) / pixelSide, 0.0f, 1.0f);
  return (axis == 1 ? 1.0f : axis == 2 ? 0.88f : 0.76f) * (1.0f - 0.3f * line);
}

/// The colour of the nearest of a cell's particles, and 1; or zeros.
inline vec4 particleSeen(IN(DrawOverlayArgs) args, ivec3 cell, vec3 entry, vec3 direction) {
  const float radius = 0.17f;
  vec4 seen = vec4(0.0f);
  float nearest = farAway;
  ParticleRange range = particlesIn(args.bins, cell);
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec3 toCentre = positionOf(args.particles, particle) - entry;
    float along = dot(toCentre, direction);
    float facing = 1.0f - (dot(toCentre, toCentre) - along * along) / (radius * radius);
    if (facing <= 0.0f || along >= nearest) continue;
    nearest = along;
    vec3 color = risingColor(speedShare(args, velocityOf(args.particles, particle)));
    seen = vec4((0.55f + 0.6f * facing) * color, 1.0f);
  }
  return seen;
}

inline int leastAxis(vec3 values) {
  return values.x <= min(values.y, values.z) ? 0 : values.y <= values.z ? 1 : 2;
}

inline vec4 overlaySeen(IN(DrawOverlayArgs) args, vec3 direction) {
  vec3 origin = args.lens.position;
  vec3 reciprocal = reciprocalDirection(direction);
  Bounds box = {vec3(args.low), vec3(args.high)};
  float travelled = rayEntersBounds(box, origin, reciprocal, farAway);
  if (travelled >= farAway) return vec4(0.0f);

  ivec3 isForward = ivec3(greaterThan(reciprocal, vec3(0.0f)));
  ivec3 cell = clamp(ivec3(floor(origin + travelled * direction)), args.low, args.high - 1);
  vec3 leave = (vec3(cell + isForward) - origin) * reciprocal;
  int axis = leastAxis(abs(reciprocal) - leave);
  while (isInBox(args.high - args.low, cell - args.low)) {
    vec3 entry = origin + travelled * direction;
    uint index = cellIndex(args.cut.grid, cell);
    bool isSolid = isStored(index) && args.cut.openShare.at[index] < 0.3f;
    if (args.subject == showsParticles) {
      vec4 seen = particleSeen(args, cell, entry, direction);
      if (seen.w > 0.0f || isSolid) return seen;
    } else if (isSolid || args.fraction.at[index] > 0.5f) {
      vec3 place = entry - cellCentre(cell);
      place[axis] = 0.0f;
      float pixelSide = max(travelled * length(args.lens.right), 1e-3f);
      vec3 color = isSolid ? vec3(0.5f) : liquidColor(args, index, place, axis, pixelSide);
      return vec4(faceShade(place, axis, pixelSide) * color, 1.0f);
    }
    axis = leastAxis(leave);
    travelled = leave[axis];
    leave[axis] += abs(reciprocal[axis]);
    cell[axis] += 2 * isForward[axis] - 1;
  }
  return vec4(0.0f);
}

inline void drawOverlay(IN(DrawOverlayArgs) args, uint pixel) {
  vec4 seen = overlaySeen(args, sightThrough(args.lens, vec2(placeOfPixel(args.lens.size, pixel)) + 0.5f));
  vec3 dimmed = 0.45f * vec3(bytesOfPixel(args.pixels.at[pixel]));
  args.pixels.at[pixel] = pixelOfBytes(mix(dimmed, 255.0f * vec3(seen), seen.w));
}
KERNEL(drawOverlay, DrawOverlayArgs, 200)

END_KERNELS

#endif
