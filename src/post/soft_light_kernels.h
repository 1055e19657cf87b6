// The direct light of large lamps. Neighbouring pixels aim at places that cover a lamp evenly between them,
// so a small filter takes out the pattern that their shadows would have.
#ifndef MENISCUS_POST_SOFT_LIGHT_KERNELS_H
#define MENISCUS_POST_SOFT_LIGHT_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/film/pixels.h"

BEGIN_KERNELS

struct MergeSoftLightArgs {
  Film film;
  ivec2 size;
};

inline void mergeSoftLight(IN(MergeSoftLightArgs) args, uint pixel) {
  vec3 albedo = args.film.at[pixel].albedo;
  vec3 normal = vec3(args.film.at[pixel].feature) / max(brightness(albedo), 1e-20f);
  ivec2 place = placeOfPixel(args.size, pixel);
  vec3 light = vec3(0.0f);
  vec3 albedos = vec3(0.0f);
  for (int row = -2; row <= 2; ++row) {
    for (int column = -2; column <= 2; ++column) {
      uint other = pixelAt(args.size, place + ivec2(column, row));
      vec3 its = args.film.at[other].albedo;
      vec3 turn = vec3(args.film.at[other].feature) / max(brightness(its), 1e-20f) - normal;
      // Two things of unlike colour are likely to be lit unlike as well.
      vec3 contrast = (its - albedo) / (abs(its) + abs(albedo) + 1e-9f);
      float weight = float((3 - abs(row)) * (3 - abs(column))) *
                     max(1.0f - 12.0f * dot(turn, turn) - 2.0f * dot(contrast, contrast), 0.0f);
      light += weight * args.film.at[other].soft;
      albedos += weight * its;
    }
  }
  args.film.at[pixel].direct += light * clamp(albedo / max(albedos, 1e-9f), 0.0f, 1.0f / 9.0f);
}
KERNEL(mergeSoftLight, MergeSoftLightArgs, 120)

END_KERNELS

#endif
