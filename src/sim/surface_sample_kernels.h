// The liquid at given points, and its surface on the vertical through each.
#ifndef MENISCUS_SIM_SURFACE_SAMPLE_KERNELS_H
#define MENISCUS_SIM_SURFACE_SAMPLE_KERNELS_H

#include "geometry/shape_sdf.h"
#include "liquid/particles/particles.h"
#include "surface/field.h"

BEGIN_KERNELS

const float noLevel = -farAway;

struct PointSample {
  uint isInside;
  float level;
  vec3 normal;
  vec3 velocity;
};
BUFFER(PointSamples, PointSample)

/// Upward from under the surface, or else downward. Between planes of nodes the field is linear in y.
inline float levelFrom(IN(Field) field, vec3 start, IN(Bounds) domain) {
  // Outside the stored bricks there is only air.
  float ceiling = domain.high.y;
  float bottom = max(float(field.storedLow.y * cellsPerBrick), domain.low.y);
  vec3 point = start;
  point.y = min(point.y, float(field.storedHigh.y * cellsPerBrick));
  float value = fieldAt(field, point);
  bool rises = value < 0.0f;
  while (rises ? point.y < ceiling : point.y > bottom) {
    float y = point.y;
    float plane = rises ? floor(y * nodesPerCell) + 1.0f : ceil(y * nodesPerCell) - 1.0f;
    point.y = min(plane / nodesPerCell, ceiling);
    float next = fieldAt(field, point);
    if ((next < 0.0f) != rises) return mix(y, point.y, value / (value - next));
    value = next;
  }
  return noLevel;
}

/// The mean of the particles within a cell of the point, the nearest counting most.
inline vec3 meanVelocityAround(IN(Particles) particles, IN(Bins) bins, vec3 point) {
  vec4 sum = vec4(0.0f);
  for (uint neighbour = 0u; neighbour < 27u; ++neighbour) {
    ParticleRange range = particlesIn(bins, ivec3(floor(point)) - 1 + cellOfBox(ivec3(3), neighbour));
    for (uint particle = range.begin; particle < range.end; ++particle) {
      vec3 nearness = max(1.0f - abs(positionOf(particles, particle) - point), vec3(0.0f));
      sum += nearness.x * nearness.y * nearness.z * vec4(velocityOf(particles, particle), 1.0f);
    }
  }
  return vec3(sum) / max(sum.w, 1e-20f);
}

struct SampleLiquidArgs {
  Field field;
  Particles particles;
  Bins bins;
  Shapes solids;
  Vec3s points;
  PointSamples samples;  ///< Zeroed.
  Bounds domain;
};

inline void sampleLiquid(IN(SampleLiquidArgs) args, uint item) {
  vec3 asked = args.points.at[item];
  vec3 point = clamp(asked, args.domain.low, args.domain.high);
  bool isUnder = fieldAt(args.field, point) < 0.0f;
  args.samples.at[item].level = noLevel;
  // Only from above does a point outside the domain see the surface.
  if (point.x != asked.x || point.z != asked.z || asked.y < point.y || (isUnder && asked.y > point.y)) return;

  float level = levelFrom(args.field, point, args.domain);
  vec3 onSurface = vec3(point.x, level, point.z);
  args.samples.at[item].level = level;
  args.samples.at[item].isInside = uint(isUnder && nearestShape(args.solids, point).distance >= 0.0f);
  if (level != noLevel) {
    vec3 gradient = smoothGradient(args.field, onSurface);
    args.samples.at[item].normal =
        dot(gradient, gradient) > 0.0f ? normalize(gradient) : vec3(0.0f, 1.0f, 0.0f);
  }
  if (isUnder || level != noLevel)
    args.samples.at[item].velocity =
        meanVelocityAround(args.particles, args.bins, isUnder ? point : onSurface);
}
KERNEL(sampleLiquid, SampleLiquidArgs, 2000)

END_KERNELS

#endif
