// From exposures to the planes that atrous_kernels.h filters, and from those to radiance.
#ifndef MENISCUS_POST_DEMODULATION_KERNELS_H
#define MENISCUS_POST_DEMODULATION_KERNELS_H

#include "post/planes.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

/// Sums over the guides of a pixel. An exposure has a height, and these add the rest of a position.
struct Whereabouts {
  vec2 ground;  ///< x and z.
  float distance;
  float squaredDistance;
  float facing;
  float count;
};
BUFFER(WhereaboutsList, Whereabouts)

struct AddWhereaboutsArgs {
  Guides guides;
  WhereaboutsList sums;
};

inline void addWhereabouts(IN(AddWhereaboutsArgs) args, uint pixel) {
  Guide guide = args.guides.at[pixel];
  if (guide.distance >= skyDistance) return;
  Whereabouts sum = args.sums.at[pixel];
  sum.ground += vec2(guide.point.x, guide.point.z);
  sum.distance += guide.distance;
  sum.squaredDistance += guide.distance * guide.distance;
  sum.facing += guide.facing;
  sum.count += 1.0f;
  args.sums.at[pixel] = sum;
}
KERNEL(addWhereabouts, AddWhereaboutsArgs, 4)

struct SeparateAmbientArgs {
  Exposures exposures;
  WhereaboutsList whereabouts;
  Floats ambient;
  Floats relief;
  PlaneLayout planes;
  float perPartingLength;
};

inline void separateAmbient(IN(SeparateAmbientArgs) args, uint pixel) {
  // Halves the weight of a neighbour whose normal is turned by 15°.
  const float strictness = 3.0f;
  // A pixel that straddles two surfaces is less strict, by so much that it takes from each by its cover.
  const float leniency = 25.0f;
  Exposure exposure = finiteOrDark(args.exposures.at[pixel]);
  Whereabouts sum = args.whereabouts.at[pixel];
  vec4 guide = exposure.guide / max(brightness(exposure.albedo), 1e-20f);
  float perGuide = args.perPartingLength / max(sum.count, 1.0f);
  vec3 normal = clamp(vec3(guide), -1.0f, 1.0f);
  vec3 point =
      vec3(sum.ground.x * perGuide, clamp(guide.w, -skyDistance, skyDistance) * args.perPartingLength,
           sum.ground.y * perGuide);
  float distance = sum.distance * perGuide;
  float distanceSpread =
      max(sum.squaredDistance * perGuide * args.perPartingLength - distance * distance, 0.0f);
  // One surface at a grazing angle spans many distances too, but none along its normal.
  float facing = sum.facing / max(sum.count, 1.0f);
  float spread = max(1.0f - dot(normal, normal), 0.0f) + facing * facing * distanceSpread;
  vec3 color = vec3(exposure.ambient) / max(exposure.ambient.w, 1e-20f);

  uint index = indexInPlane(args.planes, placeOfPixel(args.planes.size, pixel));
  uint plane = args.planes.planeSize;
  UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
    args.ambient.at[index + (ambientColorPlane + axis) * plane] = color[axis];
    args.relief.at[index + (reliefNormalPlane + axis) * plane] = normal[axis];
    args.relief.at[index + (reliefPointPlane + axis) * plane] = point[axis];
  }
  args.ambient.at[index + ambientWeightPlane * plane] = exposure.ambient.w;
  args.relief.at[index + reliefStrictnessPlane * plane] = strictness / (1.0f + leniency * spread);
}
KERNEL(separateAmbient, SeparateAmbientArgs, 15)

struct CombineLightArgs {
  Exposures exposures;
  Floats ambient;
  Vec3s radiance;
  PlaneLayout planes;
  float perSample;
};

inline void combineLight(IN(CombineLightArgs) args, uint pixel) {
  uint index = indexInPlane(args.planes, placeOfPixel(args.planes.size, pixel));
  uint plane = args.planes.planeSize;
  vec3 arriving =
      vec3(args.ambient.at[index], args.ambient.at[index + plane], args.ambient.at[index + 2u * plane]);
  args.radiance.at[pixel] =
      (args.exposures.at[pixel].sharp + args.exposures.at[pixel].albedo * arriving) * args.perSample;
}
KERNEL(combineLight, CombineLightArgs, 5)

END_KERNELS

#endif
