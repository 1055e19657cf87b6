// Light at eight wavelengths, one from each eighth of the visible spectrum.
//
// A ray carries a band of them along one path. Bands form a binary tree: band 1 is all eight, band b has the
// halves 2b and 2b + 1, and bands 8 to 15 are single wavelengths, from violet to red.
#ifndef MENISCUS_RENDER_SPECTRUM_H
#define MENISCUS_RENDER_SPECTRUM_H

#include "kernel/dialect.h"

BEGIN_KERNELS

#ifdef __cplusplus
using Spectrum = glm::mat2x4;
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

inline Spectrum evenSpectrum(float value) { return Spectrum(vec4(value), vec4(value)); }

inline Spectrum times(IN(Spectrum) a, IN(Spectrum) b) { return Spectrum(a[0] * b[0], a[1] * b[1]); }

inline float sumOf(IN(Spectrum) spectrum) { return dot(spectrum[0] + spectrum[1], vec4(1.0f)); }

inline float meanOf(IN(Spectrum) spectrum) { return sumOf(spectrum) / float(wavelengthCount); }

inline Spectrum spectrumOf(Palettes palette, vec3 color) {
  return palette.at[0].fromRgb[0] * color.x + palette.at[0].fromRgb[1] * color.y +
         palette.at[0].fromRgb[2] * color.z;
}

inline vec3 colorOf(Palettes palette, IN(Spectrum) spectrum) {
  return vec3(sumOf(times(palette.at[0].toRgb[0], spectrum)), sumOf(times(palette.at[0].toRgb[1], spectrum)),
              sumOf(times(palette.at[0].toRgb[2], spectrum)));
}

inline Spectrum tinted(Palettes palette, IN(Spectrum) spectrum, vec3 color) {
  return times(spectrum, spectrumOf(palette, color));
}

/// exp(-depth), to within 2e-5, in a form that a CPU does four at a time.
inline vec4 fading(vec4 depth) {
  vec4 part = min(depth, 64.0f) / 8.0f;
  vec4 share = 1.0f / (1.0f + part * (1.0f + part * (0.5f + part * (1.0f / 6.0f + part * (1.0f / 22.0f)))));
  share *= share;
  share *= share;
  return share * share;
}

END_KERNELS

#endif
