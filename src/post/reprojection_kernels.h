// Temporal accumulation of indirect light (Schied et al. 2017). Each pixel is reprojected into the frame
// before by its motion vector, and takes what was gathered there if the normal and the depth agree.
#ifndef MENISCUS_POST_REPROJECTION_KERNELS_H
#define MENISCUS_POST_REPROJECTION_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

struct HistoryTexel {
  vec4 indirect;  ///< As in Exposure, summed over frames that count less as they age.
  vec3 normal;
  float distance;
};
BUFFER(HistoryTexels, HistoryTexel)

struct ReprojectIndirectArgs {
  Film film;
  GBuffer gbuffer;
  HistoryTexels earlier;
  HistoryTexels latest;
  PixelMotions motions;
  Interval interval;
  ivec2 size;
  float keptShare;
  float heightsPerRadian;  ///< Of the picture, in its middle.
};

/// Through a clear surface, where the diffuse one behind it appears to be, which is what moves across the
/// picture when the camera does. Only that one's height is known, and the index is taken to be water's.
inline vec3 apparentPoint(IN(GBufferTexel) texel, vec3 eye, float heightSeen) {
  const float indexRatio = 0.75f;
  vec3 sight = (texel.point - eye) / max(texel.distance, 1e-6f);
  float cosine = texel.facing;
  float cosineBeyond = sqrt(max(1.0f - indexRatio * indexRatio * (1.0f - cosine * cosine), 0.0f));
  float climb = indexRatio * sight.y + (indexRatio * cosine - cosineBeyond) * texel.normal.y;
  float beyond = (heightSeen - texel.point.y) * climb / (climb * climb + 1e-3f);
  return texel.point + indexRatio * clamp(beyond, 0.0f, skyDistance) * sight;
}

/// From those of the four pixels around `place` that showed the same surface.
inline vec4 sampleHistory(IN(ReprojectIndirectArgs) args, vec2 place, vec3 normal, float distance) {
  ivec2 corner = cornerAround(place);
  vec2 within = shareBeyondCorner(place, corner);
  vec4 sum = vec4(0.0f);
  UNROLL for (int tap = 0; tap < 4; ++tap) {
    ivec2 offset = ivec2(tap & 1, tap >> 1);
    vec2 shares = mix(1.0f - within, within, vec2(offset));
    HistoryTexel past = args.earlier.at[pixelAt(args.size, corner + offset)];
    vec3 turn = past.normal - normal;
    bool isSame = dot(turn, turn) < 0.2f && abs(past.distance - distance) < 0.1f * distance;
    sum += past.indirect * (isSame ? shares.x * shares.y : 0.0f);
  }
  return sum;
}

inline void reprojectIndirect(IN(ReprojectIndirectArgs) args, uint pixel) {
  FilmPixel filmPixel = finiteOrDark(args.film.at[pixel]);
  args.film.at[pixel] = filmPixel;
  GBufferTexel texel = args.gbuffer.at[pixel];
  float albedo = brightness(filmPixel.albedo);
  vec4 seen = albedo > 1e-6f ? filmPixel.feature / albedo : vec4(texel.normal, texel.point.y);
  vec3 point = texel.point;
  if (args.interval.isCameraMoving != 0u || texel.velocityBehind != vec3(0.0f))
    point = apparentPoint(texel, args.interval.now.position, seen.w);
  vec3 velocity = texel.velocity;
  float stir = 0.0f;
  if (texel.brick != noBrick) {
    // Flow along the surface does not carry the floor that shows through it, and only hints at change within.
    const float shareAlongSurface = 0.1f;
    velocity = texel.normal * dot(texel.normal, texel.velocity);
    float speed = length(velocity) + shareAlongSurface * length(texel.velocity);
    stir = (args.interval.seconds * speed + args.interval.rippleTravel) / max(texel.distance, 1e-6f);
  }
  PixelMotion motion = {motionOver(args.interval, point, velocity + texel.velocityBehind),
                        stir * args.heightsPerRadian, texel.distance};
  args.motions.at[pixel] = motion;

  HistoryTexel latest = {filmPixel.indirect, vec3(seen), texel.distance};
  vec2 place = vec2(placeOfPixel(args.size, pixel)) + 0.5f + motion.motion * vec2(args.size);
  if (args.keptShare > 0.0f && isInPicture(args.size, place)) {
    float distanceThen =
        length(texel.point - args.interval.seconds * velocity - args.interval.before.position);
    latest.indirect += args.keptShare * sampleHistory(args, place, latest.normal, distanceThen);
  }
  args.latest.at[pixel] = latest;
  args.film.at[pixel].indirect = latest.indirect;
}
KERNEL(reprojectIndirect, ReprojectIndirectArgs, 40)

END_KERNELS

#endif
