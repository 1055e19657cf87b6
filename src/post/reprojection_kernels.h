// Finds each traced pixel in the frame before, and adds the ambient light that was gathered there.
#ifndef MENISCUS_POST_REPROJECTION_KERNELS_H
#define MENISCUS_POST_REPROJECTION_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

struct Recollection {
  vec4 ambient;  ///< As in Exposure, summed over frames that count less as they age.
  vec3 normal;
  float distance;
};
BUFFER(Recollections, Recollection)

struct RecallAmbientArgs {
  Exposures exposures;
  Guides guides;
  Recollections earlier;
  Recollections latest;
  Trails trails;
  Interval interval;
  ivec2 size;
  float keptShare;
  float heightsPerRadian;  ///< Of the picture, in its middle.
};

/// Through a clear surface, where the diffuse one behind it appears to be, which is what moves across the
/// picture when the camera does. Only that one's height is known, and the index is taken to be water's.
inline vec3 apparentPoint(IN(Guide) guide, vec3 eye, float heightSeen) {
  const float indexRatio = 0.75f;
  vec3 sight = (guide.point - eye) / max(guide.distance, 1e-6f);
  float cosine = guide.facing;
  float cosineBeyond = sqrt(max(1.0f - indexRatio * indexRatio * (1.0f - cosine * cosine), 0.0f));
  float climb = indexRatio * sight.y + (indexRatio * cosine - cosineBeyond) * guide.normal.y;
  float beyond = (heightSeen - guide.point.y) * climb / (climb * climb + 1e-3f);
  return guide.point + indexRatio * clamp(beyond, 0.0f, skyDistance) * sight;
}

/// From those of the four pixels around `place` that showed the same surface.
inline vec4 recollect(IN(RecallAmbientArgs) args, vec2 place, vec3 normal, float distance) {
  ivec2 corner = cornerAround(place);
  vec2 within = shareBeyondCorner(place, corner);
  vec4 sum = vec4(0.0f);
  UNROLL for (int tap = 0; tap < 4; ++tap) {
    ivec2 offset = ivec2(tap & 1, tap >> 1);
    vec2 shares = mix(1.0f - within, within, vec2(offset));
    Recollection past = args.earlier.at[pixelAt(args.size, corner + offset)];
    vec3 turn = past.normal - normal;
    bool isSame = dot(turn, turn) < 0.2f && abs(past.distance - distance) < 0.1f * distance;
    sum += past.ambient * (isSame ? shares.x * shares.y : 0.0f);
  }
  return sum;
}

inline void recallAmbient(IN(RecallAmbientArgs) args, uint pixel) {
  Exposure exposure = finiteOrDark(args.exposures.at[pixel]);
  args.exposures.at[pixel] = exposure;
  Guide guide = args.guides.at[pixel];
  float albedo = brightness(exposure.albedo);
  vec4 seen = albedo > 1e-6f ? exposure.guide / albedo : vec4(guide.normal, guide.point.y);
  vec3 point = guide.point;
  if (args.interval.isCameraMoving != 0u) point = apparentPoint(guide, args.interval.now.position, seen.w);
  vec3 velocity = guide.velocity;
  float stir = 0.0f;
  if (guide.brick != noBrick) {
    // Flow along the surface does not carry the floor that shows through it, and only hints at change within.
    const float shareAlongSurface = 0.1f;
    velocity = guide.normal * dot(guide.normal, guide.velocity);
    float speed = length(velocity) + shareAlongSurface * length(guide.velocity);
    stir = (args.interval.seconds * speed + args.interval.rippleTravel) / max(guide.distance, 1e-6f);
  }
  Trail trail = {motionOver(args.interval, point, velocity), stir * args.heightsPerRadian, guide.distance};
  args.trails.at[pixel] = trail;

  Recollection latest = {exposure.ambient, vec3(seen), guide.distance};
  vec2 place = vec2(placeOfPixel(args.size, pixel)) + 0.5f + trail.motion * vec2(args.size);
  if (args.keptShare > 0.0f && isInPicture(args.size, place)) {
    float distanceThen =
        length(guide.point - args.interval.seconds * velocity - args.interval.before.position);
    latest.ambient += args.keptShare * recollect(args, place, latest.normal, distanceThen);
  }
  args.latest.at[pixel] = latest;
  args.exposures.at[pixel].ambient = latest.ambient;
}
KERNEL(recallAmbient, RecallAmbientArgs, 40)

END_KERNELS

#endif
