// Laser beams, as a camera sees them by single scattering. Lengths are in cells.
#ifndef MENISCUS_RENDER_LIGHTS_BEAMS_H
#define MENISCUS_RENDER_LIGHTS_BEAMS_H

#include "render/scene/scene_view.h"

BEGIN_KERNELS

/// A straight stretch of a beam.
struct Leg {
  vec3 origin;
  vec3 direction;
  uint medium;
  vec3 moment;  ///< Origin × direction, by which most rays are seen to miss in one step.
  float radius;
  float span;
  vec3 glow;  ///< The intensity for a unit of length, at the origin.
  float extinction;
  float share;  ///< Of its trail's power, which falls from each leg to the next.
};
BUFFER(Legs, Leg)

const uint legsPerTrail = 24u;

/// A trail is the legs that one wavelength of one laser splits into.
struct Beams {
  Legs legs;
  Uints legCounts;
  uint trails;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

/// A beam is brightest on its axis, and falls as a parabola. `width` is at least its radius.
inline vec3 glowOfLeg(IN(Leg) leg, IN(Ray) ray, float distance, float skew, float width) {
  float cosine = dot(ray.direction, leg.direction);
  float sine = max(sqrt(max(1.0f - cosine * cosine, 0.0f)), 1e-4f);
  float miss = skew / (sine * width);
  if (miss >= 1.0f) return vec3(0.0f);
  vec3 apart = leg.origin - ray.origin;
  float alongRay = dot(apart, ray.direction - cosine * leg.direction) / (sine * sine);
  float alongLeg = alongRay * cosine - dot(apart, leg.direction);

  // The ray is in the beam for a chord, of which only the part within both their ends counts.
  float halfChord = width * sqrt(1.0f - miss * miss) / sine;
  vec2 legEnds = (vec2(0.0f, leg.span) - alongLeg) / (abs(cosine) < 1e-4f ? 1e-4f : cosine);
  float enter = max(max(-halfChord, -alongRay), min(legEnds.x, legEnds.y));
  float leave = min(min(halfChord, distance - alongRay), max(legEnds.x, legEnds.y));
  if (enter >= leave) return vec3(0.0f);
  float middle = 0.5f * (enter + leave);
  float travelled = alongRay + alongLeg + middle * (1.0f + cosine);
  float density = 4.0f / 3.0f * (1.0f - miss * miss) / (pi * width * width);
  return leg.glow * (density * (leave - enter) * exp(-leg.extinction * travelled));
}

/// The radiance along a ray. Beams thinner than `leastWidth` are widened, so that every pixel finds them.
OUT_OF_LINE vec3 beamRadiance(IN(Beams) beams, IN(Ray) ray, float distance, float leastWidth,
                              float leastShare) {
  vec3 moment = cross(ray.origin, ray.direction);
  vec3 radiance = vec3(0.0f);
  for (uint trail = 0u; trail < beams.trails; ++trail) {
    uint end = trail * legsPerTrail + beams.legCounts.at[trail];
    for (uint index = trail * legsPerTrail; index < end; ++index) {
      IN(Leg) leg = beams.legs.at[index];
      if (leg.share < leastShare) break;
      float skew = abs(dot(moment, leg.direction) + dot(leg.moment, ray.direction));
      float width = max(leg.radius, leastWidth);
      if (skew < width && leg.medium == ray.medium) radiance += glowOfLeg(leg, ray, distance, skew, width);
    }
  }
  return radiance;
}

END_RAY_CODE

#endif
