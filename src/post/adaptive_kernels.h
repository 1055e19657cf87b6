// Adaptive sampling. Each time the samples have doubled, a pixel whose neighbourhood has hardly changed takes
// no more.
#ifndef MENISCUS_POST_ADAPTIVE_KERNELS_H
#define MENISCUS_POST_ADAPTIVE_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/film/pixels.h"

BEGIN_KERNELS

struct MeasureChangeArgs {
  Film film;
  Uints lastSamples;
  Vec4s shown;  ///< Roughly the colour on a screen, and how much that has changed.
  float perSample;
  float gain;
};

inline void measureChange(IN(MeasureChangeArgs) args, uint pixel) {
  if (args.lastSamples.at[pixel] != 0u) {
    args.shown.at[pixel].w = 0.0f;
    return;
  }
  // Filters see to the noise of indirect light, for which an even level stands in.
  const float evenLight = 0.4f;
  FilmPixel sums = args.film.at[pixel];
  vec3 light = max(args.gain * (sums.direct + sums.soft) + evenLight * sums.albedo, 0.0f) * args.perSample;
  vec3 shown = light / (light + 0.25f);
  vec3 change = abs(shown - vec3(args.shown.at[pixel]));
  args.shown.at[pixel] = vec4(shown, max(change.x, max(change.y, change.z)));
}
KERNEL(measureChange, MeasureChangeArgs, 6)

struct RetirePixelsArgs {
  Film film;
  Vec4s shown;
  Uints lastSamples;
  ivec2 size;
  uint samples;
  float tolerance;
  uint keepsOutlines;  ///< Where one thing ends, a few samples are too likely to agree.
};

/// A pixel's own two halves may agree by chance, so its four neighbours count too.
inline void retirePixels(IN(RetirePixelsArgs) args, uint pixel) {
  // Until each band has had its turn the colour is wrong, however steady.
  if (args.lastSamples.at[pixel] != 0u || (args.samples & args.film.at[pixel].bandMask) != 0u) return;
  ivec2 place = placeOfPixel(args.size, pixel);
  float change = 2.0f * args.shown.at[pixel].w;
  UNROLL for (int side = 0; side < 4; ++side) {
    uint other = pixelAt(args.size, place + (side % 2 * 2 - 1) * ivec2(1 - side / 2, side / 2));
    change += args.shown.at[other].w;
    if (args.keepsOutlines != 0u &&
        length(args.film.at[other].matte - args.film.at[pixel].matte) > 0.3f * float(args.samples))
      return;
  }
  if (change < 6.0f * args.tolerance) args.lastSamples.at[pixel] = args.samples;
}
KERNEL(retirePixels, RetirePixelsArgs, 6)

struct EvenOutSamplesArgs {
  Film film;
  Uints lastSamples;
  uint most;
  float nominal;
};

/// Scales each pixel's sums to what the `nominal` number of samples would have given.
inline void evenOutSamples(IN(EvenOutSamplesArgs) args, uint pixel) {
  uint samples = args.lastSamples.at[pixel];
  float scale = args.nominal / float(samples != 0u ? samples : args.most);
  args.film.at[pixel].direct *= scale;
  args.film.at[pixel].albedo *= scale;
  args.film.at[pixel].feature *= scale;
  args.film.at[pixel].soft *= scale;
  args.film.at[pixel].matte *= scale;
}
KERNEL(evenOutSamples, EvenOutSamplesArgs, 6)

END_KERNELS

#endif
