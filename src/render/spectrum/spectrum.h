// Light at eight wavelengths, one from each eighth of the visible spectrum.
//
// A ray carries a band of them along one path. Bands form a binary tree: band 1 is all eight, band b has the
// halves 2b and 2b + 1, and bands 8 to 15 are single wavelengths, from violet to red.
#ifndef MENISCUS_RENDER_SPECTRUM_SPECTRUM_H
#define MENISCUS_RENDER_SPECTRUM_SPECTRUM_H

#include "kernel/ray_code.h"

BEGIN_KERNELS

#ifdef __cplusplus
using Spectrum = mat2x4;
#else
#define Spectrum mat2x4
#endif

const uint wavelengthCount = 8u;
const uint wholeBand = 1u;
const uint bandCount = 16u;

/// What one set of eight wavelengths means in linear sRGB.
struct Palette {
  Spectrum toRgb[3];
  Spectrum toBrightness;  ///< The mean of those three.
  Spectrum fromRgb[3];
  Spectrum members[bandCount];  ///< 1 at a band's wavelengths, else 0.
  float blueness[bandCount];    ///< A band's mean of 1 / wavelength², in which an index is nearly linear.
};
BUFFER(Palettes, Palette)

END_KERNELS
BEGIN_RAY_CODE

#ifdef __cplusplus
using Spectrum = mat2x4;  // Again, since ray code may have its own.
#endif

inline Spectrum evenSpectrum(float value) { return eightOf(value); }

inline float sumOf(IN(Spectrum) spectrum) { return sumOf(spectrum[0] + spectrum[1]); }

inline float meanOf(IN(Spectrum) spectrum) { return sumOf(spectrum) / float(wavelengthCount); }

inline Spectrum spectrumOf(Palettes palette, vec3 color) {
  return Spectrum(palette.at[0].fromRgb[0]) * color.x + Spectrum(palette.at[0].fromRgb[1]) * color.y +
         Spectrum(palette.at[0].fromRgb[2]) * color.z;
}

inline vec3 colorOf(Palettes palette, IN(Spectrum) spectrum) {
  return vec3(sumOf(times(palette.at[0].toRgb[0], spectrum)), sumOf(times(palette.at[0].toRgb[1], spectrum)),
              sumOf(times(palette.at[0].toRgb[2], spectrum)));
}

inline Spectrum tinted(Palettes palette, IN(Spectrum) spectrum, vec3 color) {
  return times(spectrum, spectrumOf(palette, color));
}

/// exp(-depth), to within 2e-5, in a form that a CPU does all at once.
inline Spectrum fading(IN(Spectrum) depth) {
  Spectrum part = atMost(depth, 64.0f) * 0.125f;
  Spectrum series = times(part, times(part, part * (1.0f / 22.0f) + 1.0f / 6.0f) + 0.5f) + 1.0f;
  Spectrum share = over(evenSpectrum(1.0f), times(part, series) + 1.0f);
  UNROLL for (int squaring = 0; squaring < 3; ++squaring) share = times(share, share);
  return share;
}

END_RAY_CODE

#endif
