// Light at a smooth boundary, and on its way through a medium. Lengths are in cells.
#ifndef MENISCUS_RENDER_MATERIALS_OPTICS_H
#define MENISCUS_RENDER_MATERIALS_OPTICS_H

#include "render/spectrum/spectrum.h"

BEGIN_KERNELS

/// Where media overlap, the one with the higher number is there. Solid s is medium `firstSolidMedium` + s.
const uint airMedium = 0u;
const uint waterMedium = 1u;
const uint firstSolidMedium = 2u;

struct Medium {
  Spectrum absorption;
  Spectrum ofDye[3];  ///< What a dye absorbs for each 1/m of red, green and blue.
  float index[bandCount];
  float dispersion;  ///< The slope of the index's logarithm over Palette::blueness.
  float scattering;  ///< The same at all wavelengths.
  float anisotropy;  ///< Henyey and Greenstein's g.
  uint dims;         ///< Absorbs or scatters at all.
};
BUFFER(Media, Medium)

/// A medium that scatters this much in a cell is isotropic, and walks through it ask no lamps on their way.
const float denseScattering = 0.25f;

/// The scene's media at one set of wavelengths.
struct Optics {
  Palettes palette;
  Media media;
};

END_KERNELS
BEGIN_RAY_CODE

/// Radiance in a medium over this is what a boundary leaves unchanged, and what paths carry.
inline float squaredIndex(IN(Optics) optics, uint medium) {
  return optics.media.at[medium].index[wholeBand] * optics.media.at[medium].index[wholeBand];
}

inline Spectrum extinctionOf(IN(Optics) optics, uint medium) {
  return Spectrum(optics.media.at[medium].absorption) + optics.media.at[medium].scattering;
}

inline Spectrum fadedBy(IN(Spectrum) light, IN(Spectrum) depth) { return times(light, fading(depth)); }

/// What goes straight on, by Beer and Lambert's law.
inline Spectrum transmitted(IN(Optics) optics, uint medium, float distance, IN(Spectrum) light) {
  if (optics.media.at[medium].dims == 0u) return light;
  return fadedBy(light, extinctionOf(optics, medium) * min(distance, 1e15f));
}

struct Split {
  float reflectance;  ///< 1 for total internal reflection, and then there is no refracted ray.
  vec3 reflected;
  vec3 refracted;
};

/// Fresnel's equations for unpolarised light. `normal` faces the ray; `ratio` is this side's index over
/// the far side's.
inline Split splitAtBoundary(vec3 direction, vec3 normal, float ratio) {
  float cosine = -dot(direction, normal);
  float squaredCosineBeyond = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
  Split split = {1.0f, direction + 2.0f * cosine * normal, direction};
  if (squaredCosineBeyond <= 0.0f) return split;
  float cosineBeyond = sqrt(squaredCosineBeyond);
  float across = (ratio * cosine - cosineBeyond) / (ratio * cosine + cosineBeyond);
  float along = (cosine - ratio * cosineBeyond) / (cosine + ratio * cosineBeyond);
  split.reflectance = 0.5f * (across * across + along * along);
  split.refracted = ratio * direction + (ratio * cosine - cosineBeyond) * normal;
  return split;
}

/// Times 4π, for a turn with this cosine.
inline float phaseFunction(float anisotropy, float cosine) {
  float base = 1.0f + anisotropy * (anisotropy - 2.0f * cosine);
  return (1.0f - anisotropy * anisotropy) / (base * sqrt(base));
}

/// Schlick's approximation, from the colour head-on.
inline vec3 metalReflectance(vec3 color, float cosine) {
  float grazing = 1.0f - cosine;
  return mix(color, vec3(1.0f), grazing * grazing * grazing * grazing * grazing);
}

END_RAY_CODE

#endif
