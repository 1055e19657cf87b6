// From exposures to a picture. The ambient light is smoothed by an edge-avoiding à-trous filter (after
// Dammertz et al. 2010); nothing else is, so tiles, shadows, caustics and highlights stay sharp.
#ifndef MENISCUS_FILM_FILM_KERNELS_H
#define MENISCUS_FILM_FILM_KERNELS_H

#include "film/exposure.h"

BEGIN_KERNELS

BUFFER(Vec4s, vec4)

struct SeparateAmbientArgs {
  Exposures exposures;
  Vec4s ambient;
  Vec4s guides;
  float heightsPerLength;
};

inline void separateAmbient(IN(SeparateAmbientArgs) args, uint pixel) {
  Exposure exposure = args.exposures.at[pixel];
  args.ambient.at[pixel] = exposure.ambient;
  args.guides.at[pixel] =
      exposure.guide * vec4(vec3(1.0f), args.heightsPerLength) / max(brightness(exposure.albedo), 1e-20f);
}
KERNEL(separateAmbient, SeparateAmbientArgs, 5)

struct SmoothAmbientArgs {
  Vec4s source;
  Vec4s target;
  Vec4s guides;
  ivec2 size;
  int spacing;
};

inline void smoothAmbient(IN(SmoothAmbientArgs) args, uint pixel) {
  // Halves the weight of a neighbour whose normal is turned by 15°.
  const float strictness = 6.0f;
  ivec2 place = ivec2(pixel % uint(args.size.x), pixel / uint(args.size.x));
  vec4 guide = args.guides.at[pixel];
  vec4 sum = vec4(0.0f);
  UNROLL for (int row = -1; row <= 1; ++row) {
    UNROLL for (int column = -1; column <= 1; ++column) {
      ivec2 other = place + args.spacing * ivec2(column, row);
      if (uint(other.x) >= uint(args.size.x) || uint(other.y) >= uint(args.size.y)) continue;
      uint neighbour = uint(other.x + args.size.x * other.y);
      vec4 difference = args.guides.at[neighbour] - guide;
      // Never zero, so a pixel none of whose own paths scattered still finds some light.
      float likeness = 1.0f / (1.0f + strictness * dot(difference, difference));
      sum += args.source.at[neighbour] * (likeness * likeness / float(4 << (abs(row) + abs(column))));
    }
  }
  args.target.at[pixel] = sum;
}
KERNEL(smoothAmbient, SmoothAmbientArgs, 40)

struct CombineLightArgs {
  Exposures exposures;
  Vec4s ambient;
  Vec3s radiance;
  float perSample;
};

inline void combineLight(IN(CombineLightArgs) args, uint pixel) {
  vec4 ambient = args.ambient.at[pixel];
  vec3 arriving = vec3(ambient) / max(ambient.w, 1e-30f);
  args.radiance.at[pixel] =
      (args.exposures.at[pixel].sharp + args.exposures.at[pixel].albedo * arriving) * args.perSample;
}
KERNEL(combineLight, CombineLightArgs, 5)

struct DevelopFilmArgs {
  Vec3s radiance;
  Uints pixels;
};

/// A film's curve, with a toe that deepens shadows and a shoulder that eases towards white; then sRGB's.
inline uint displayByte(float radiance) {
  const float toe = 0.22f;
  const float knee = 0.6f;
  float exposed = max(radiance, 0.0f);
  exposed *= 1.8f * (exposed + 0.2f * toe) / (exposed + toe);
  float linear = exposed < knee ? exposed : 1.0f - (1.0f - knee) * exp((knee - exposed) / (1.0f - knee));
  float encoded = linear < 0.0031308f ? 12.92f * linear : 1.055f * pow(linear, 1.0f / 2.4f) - 0.055f;
  return uint(floor(255.0f * encoded + 0.5f));
}

inline void developFilm(IN(DevelopFilmArgs) args, uint pixel) {
  vec3 radiance = args.radiance.at[pixel];
  args.pixels.at[pixel] =
      displayByte(radiance.x) | displayByte(radiance.y) << 8u | displayByte(radiance.z) << 16u | 255u << 24u;
}
KERNEL(developFilm, DevelopFilmArgs, 40)

END_KERNELS

#endif
