// Albedo demodulation around the denoiser (as in Schied et al. 2017): from the film to planes of irradiance
// and of edge-stopping features, and from the filtered irradiance back to radiance.
#ifndef MENISCUS_POST_DEMODULATION_KERNELS_H
#define MENISCUS_POST_DEMODULATION_KERNELS_H

#include "post/planes.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

/// Sums over a pixel's G-buffer samples. The film has the height of what it shows, and these add the rest of
/// a position.
struct PositionSums {
  vec2 ground;  ///< x and z.
  float distance;
  float squaredDistance;
  float facing;
  float count;
};
BUFFER(PositionSumsList, PositionSums)

struct AddPositionSumsArgs {
  GBuffer gbuffer;
  PositionSumsList sums;
};

inline void addPositionSums(IN(AddPositionSumsArgs) args, uint pixel) {
  GBufferTexel texel = args.gbuffer.at[pixel];
  if (texel.distance >= skyDistance) return;
  PositionSums sum = args.sums.at[pixel];
  sum.ground += vec2(texel.point.x, texel.point.z);
  sum.distance += texel.distance;
  sum.squaredDistance += texel.distance * texel.distance;
  sum.facing += texel.facing;
  sum.count += 1.0f;
  args.sums.at[pixel] = sum;
}
KERNEL(addPositionSums, AddPositionSumsArgs, 4)

struct DemodulateAlbedoArgs {
  Film film;
  PositionSumsList positionSums;
  Floats indirect;
  Floats features;
  PlaneLayout planes;
  float perPartingLength;
};

inline void demodulateAlbedo(IN(DemodulateAlbedoArgs) args, uint pixel) {
  // Halves the weight of a neighbour whose normal is turned by 15°.
  const float strictness = 3.0f;
  // A pixel that straddles two surfaces is less strict, by so much that it takes from each by its cover.
  const float leniency = 25.0f;
  FilmPixel filmPixel = finiteOrDark(args.film.at[pixel]);
  PositionSums sum = args.positionSums.at[pixel];
  vec4 feature = filmPixel.feature / max(brightness(filmPixel.albedo), 1e-20f);
  float perTexel = args.perPartingLength / max(sum.count, 1.0f);
  vec3 normal = clamp(vec3(feature), -1.0f, 1.0f);
  vec3 point =
      vec3(sum.ground.x * perTexel, clamp(feature.w, -skyDistance, skyDistance) * args.perPartingLength,
           sum.ground.y * perTexel);
  float distance = sum.distance * perTexel;
  float distanceSpread =
      max(sum.squaredDistance * perTexel * args.perPartingLength - distance * distance, 0.0f);
  // One surface at a grazing angle spans many distances too, but none along its normal.
  float facing = sum.facing / max(sum.count, 1.0f);
  float spread = max(1.0f - dot(normal, normal), 0.0f) + facing * facing * distanceSpread;
  vec3 color = vec3(filmPixel.indirect) / max(filmPixel.indirect.w, 1e-20f);

  uint index = indexInPlane(args.planes, placeOfPixel(args.planes.size, pixel));
  uint plane = args.planes.planeSize;
  UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
    args.indirect.at[index + (indirectColorPlane + axis) * plane] = color[axis];
    args.features.at[index + (featureNormalPlane + axis) * plane] = normal[axis];
    args.features.at[index + (featurePointPlane + axis) * plane] = point[axis];
  }
  args.indirect.at[index + indirectWeightPlane * plane] = filmPixel.indirect.w;
  args.features.at[index + featureStrictnessPlane * plane] = strictness / (1.0f + leniency * spread);
}
KERNEL(demodulateAlbedo, DemodulateAlbedoArgs, 15)

struct RemodulateAlbedoArgs {
  Film film;
  Floats indirect;
  Vec3s radiance;
  PlaneLayout planes;
  float perSample;
};

inline void remodulateAlbedo(IN(RemodulateAlbedoArgs) args, uint pixel) {
  uint index = indexInPlane(args.planes, placeOfPixel(args.planes.size, pixel));
  uint plane = args.planes.planeSize;
  vec3 arriving =
      vec3(args.indirect.at[index], args.indirect.at[index + plane], args.indirect.at[index + 2u * plane]);
  args.radiance.at[pixel] =
      (args.film.at[pixel].direct + args.film.at[pixel].albedo * arriving) * args.perSample;
}
KERNEL(remodulateAlbedo, RemodulateAlbedoArgs, 5)

END_KERNELS

#endif
