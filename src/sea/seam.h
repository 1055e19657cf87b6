// Where a picture passes from the simulated surface to the undisturbed sea.
#ifndef MENISCUS_SEA_SEAM_H
#define MENISCUS_SEA_SEAM_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// A band inside a rectangle, along x and z.
struct Seam {
  vec2 low;
  vec2 high;
  vec2 lowWidth;
  vec2 highWidth;
};

/// 0 within the band, and 1 beyond it.
inline float shareOfFarSea(IN(Seam) seam, float x, float z) {
  vec2 inward = smoothstep(0.0f, 1.0f, (vec2(x, z) - seam.low) / seam.lowWidth) *
                smoothstep(0.0f, 1.0f, (seam.high - vec2(x, z)) / seam.highWidth);
  return 1.0f - inward.x * inward.y;
}

END_KERNELS

#endif
