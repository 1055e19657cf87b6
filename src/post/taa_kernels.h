// Temporal antialiasing (TAA) and upscaling (after Karis 2014). Each frame is traced at another place in its
// pixels, and a pixel of the picture keeps the weighted mean of the samples that fell near it.
//
// What running water shows is bent by its surface and follows no motion vector. So a history is kept only for
// as many frames as the liquid takes to cross a pixel, and never outside the colours now traced around it.
#ifndef MENISCUS_POST_TAA_KERNELS_H
#define MENISCUS_POST_TAA_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

/// Of a traced pixel and the eight around it.
struct PixelNeighbourhood {
  vec3 darkest;
  vec3 brightest;
  vec2 motion;  ///< Of the nearest, so that an outline moves with its object.
  float stir;   ///< The most.
  vec2 swings;  ///< The mean rise and the mean fall, a frame, in the brightness of the two bounds together.
};
BUFFER(PixelNeighbourhoods, PixelNeighbourhood)

struct BoundNeighbourhoodArgs {
  Vec3s traced;
  PixelMotions motions;
  PixelNeighbourhoods earlier;
  PixelNeighbourhoods neighbourhoods;
  ivec2 size;
  uint hasEarlier;
};

inline vec2 swingsSince(IN(PixelNeighbourhood) earlier, IN(PixelNeighbourhood) latest) {
  const float framesAveraged = 12.0f;
  float rise = brightness(latest.darkest + latest.brightest - earlier.darkest - earlier.brightest);
  return mix(earlier.swings, max(vec2(rise, -rise), 0.0f), 1.0f / framesAveraged);
}

inline void boundNeighbourhood(IN(BoundNeighbourhoodArgs) args, uint pixel) {
  ivec2 place = placeOfPixel(args.size, pixel);
  PixelNeighbourhood neighbourhood = {vec3(farAway), vec3(-farAway), vec2(0.0f), 0.0f, vec2(0.0f)};
  uint nearest = pixel;
  float leastDistance = args.motions.at[pixel].distance;
  UNROLL for (int row = -1; row <= 1; ++row) {
    UNROLL for (int column = -1; column <= 1; ++column) {
      uint neighbour = pixelAt(args.size, place + ivec2(column, row));
      neighbourhood.darkest = min(neighbourhood.darkest, args.traced.at[neighbour]);
      neighbourhood.brightest = max(neighbourhood.brightest, args.traced.at[neighbour]);
      neighbourhood.stir = max(neighbourhood.stir, args.motions.at[neighbour].stir);
      bool isInFront = args.motions.at[neighbour].distance < leastDistance;
      nearest = isInFront ? neighbour : nearest;
      leastDistance = isInFront ? args.motions.at[neighbour].distance : leastDistance;
    }
  }
  neighbourhood.motion = args.motions.at[nearest].motion;
  if (args.hasEarlier != 0u) {
    vec2 then = vec2(place) + 0.5f + neighbourhood.motion * vec2(args.size);
    neighbourhood.swings = swingsSince(args.earlier.at[pixelAt(args.size, ivec2(then))], neighbourhood);
  }
  args.neighbourhoods.at[pixel] = neighbourhood;
}
KERNEL(boundNeighbourhood, BoundNeighbourhoodArgs, 25)

struct AccumulatePictureArgs {
  Vec3s traced;
  PixelNeighbourhoods neighbourhoods;
  Vec4s earlier;  ///< Radiance, and the weight of the samples in it.
  Vec4s latest;
  Vec3s radiance;
  ivec2 tracedSize;
  ivec2 size;
  vec2 placeInPixel;
  float longestHistory;  ///< Frames.
  uint trustsHistory;    ///< Nothing has moved for so long that it holds no ghost.
};

/// In pixels of the picture. It blurs about as much as the square pixel of an offline frame.
const float sampleReach = 0.9f;

/// `frameWeight` is what a frame adds on average.
inline vec4 keptHistory(IN(AccumulatePictureArgs) args, uint pixel, vec2 place,
                        IN(PixelNeighbourhood) neighbourhood, float frameWeight) {
  const float shortestHistory = 2.0f;
  const float longestResampled = 10.0f;  // Each resampling blurs a little.
  vec2 shift = neighbourhood.motion * vec2(args.size);
  if (args.longestHistory == 0.0f || !isInPicture(args.size, place + shift)) return vec4(0.0f);

  bool isMoving = dot(shift, shift) > 1e-4f;
  vec4 history = isMoving ? sampleBicubic(args.earlier, args.size, place + shift) : args.earlier.at[pixel];
  float framesToCrossPixel = 1.0f / max(neighbourhood.stir * float(args.size.y), 1e-6f);
  if (args.trustsHistory == 0u) {
    // A line thinner than a traced pixel blinks, and must outlast the frames that miss it. A passing edge
    // only rises or only falls.
    float calm = clamp(1.0f - 4.0f * max(length(shift), 1.0f / framesToCrossPixel), 0.0f, 1.0f);
    float slack = 2.0f * calm * min(neighbourhood.swings.x, neighbourhood.swings.y);
    history =
        vec4(clamp(vec3(history), neighbourhood.darkest - slack, neighbourhood.brightest + slack), history.w);
  }
  float frames =
      min(max(framesToCrossPixel, shortestHistory), isMoving ? longestResampled : args.longestHistory);
  history.w = clamp(history.w, 0.0f, frames * frameWeight);
  return history;
}

inline void accumulatePicture(IN(AccumulatePictureArgs) args, uint pixel) {
  vec2 place = vec2(placeOfPixel(args.size, pixel)) + 0.5f;
  vec2 scale = vec2(args.tracedSize) / vec2(args.size);
  vec2 inTraced = place * scale + (0.5f - args.placeInPixel);
  ivec2 corner = cornerAround(inTraced);
  vec2 within = shareBeyondCorner(inTraced, corner);
  vec2 reachesPerSample = 1.0f / (sampleReach * scale);

  vec4 sum = vec4(0.0f);
  vec3 stretched = vec3(0.0f);
  UNROLL for (int tap = 0; tap < 4; ++tap) {
    ivec2 offset = ivec2(tap & 1, tap >> 1);
    vec3 color = args.traced.at[pixelAt(args.tracedSize, corner + offset)];
    vec2 apart = abs(vec2(offset) - within);
    vec2 inReaches = apart * reachesPerSample;
    float nearness = max(1.0f - dot(inReaches, inReaches), 0.0f);
    sum += nearness * nearness * vec4(color, 1.0f);
    stretched += (1.0f - apart.x) * (1.0f - apart.y) * color;
  }

  float frameWeight = pi / 3.0f * sampleReach * sampleReach * scale.x * scale.y;
  PixelNeighbourhood neighbourhood = args.neighbourhoods.at[pixelAt(args.tracedSize, ivec2(inTraced))];
  vec4 history = keptHistory(args, pixel, place, neighbourhood, frameWeight);
  // Until a pixel has had a sample or two of its own, the stretched frame stands in.
  float maturity = min(history.w / 1.5f, 1.0f);
  sum = mix(frameWeight * vec4(stretched, 1.0f), sum, maturity * maturity);
  sum += history.w * vec4(vec3(history), 1.0f);
  vec3 radiance = vec3(sum) * (1.0f / sum.w);
  args.latest.at[pixel] = vec4(radiance, sum.w);
  args.radiance.at[pixel] = radiance;
}
KERNEL(accumulatePicture, AccumulatePictureArgs, 50)

struct InterpolatePictureArgs {
  PixelNeighbourhoods neighbourhoods;
  Vec4s earlier;
  Vec4s latest;
  Vec3s radiance;
  ivec2 tracedSize;
  ivec2 size;
  float share;  ///< 0 is the earlier picture.
};

/// Motion is known where things end up, which for an outline is beside where it passes. So of the motions
/// here and around, this takes the one under which the two pictures agree best.
inline vec2 shiftThrough(IN(InterpolatePictureArgs) args, vec2 place) {
  float reach = max(0.02f * float(args.size.y), 2.0f);
  vec2 scale = vec2(args.tracedSize) / vec2(args.size);
  vec2 best = vec2(0.0f);
  float leastMismatch = farAway;
  for (int candidate = 0; candidate < 5; ++candidate) {
    vec2 from = place;
    if (candidate > 0) from[candidate & 1] += candidate > 2 ? reach : -reach;
    vec2 shift =
        args.neighbourhoods.at[pixelAt(args.tracedSize, ivec2(from * scale))].motion * vec2(args.size);
    if (candidate > 0 && dot(shift - best, shift - best) < 0.25f) continue;
    vec4 change = args.earlier.at[pixelAt(args.size, ivec2(place + args.share * shift))] -
                  args.latest.at[pixelAt(args.size, ivec2(place - (1.0f - args.share) * shift))];
    // A pixel's own motion yields only to a much better one.
    float mismatch = brightness(abs(vec3(change))) * (candidate == 0 ? 0.25f : 1.0f);
    best = mismatch < leastMismatch ? shift : best;
    leastMismatch = min(mismatch, leastMismatch);
  }
  return best;
}

inline void interpolatePicture(IN(InterpolatePictureArgs) args, uint pixel) {
  vec2 place = vec2(placeOfPixel(args.size, pixel)) + 0.5f;
  vec2 shift = shiftThrough(args, place);
  vec2 then = place + args.share * shift;
  vec2 now = place - (1.0f - args.share) * shift;
  float share = !isInPicture(args.size, then) ? 1.0f : !isInPicture(args.size, now) ? 0.0f : args.share;
  args.radiance.at[pixel] = vec3(
      mix(sampleBilinear(args.earlier, args.size, then), sampleBilinear(args.latest, args.size, now), share));
}
KERNEL(interpolatePicture, InterpolatePictureArgs, 60)

END_KERNELS

#endif
