#ifndef MENISCUS_RENDER_CAMERA_LENS_H
#define MENISCUS_RENDER_CAMERA_LENS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// A thin lens: through its middle, pixel (x, y) looks along topLeft + x * right + y * down.
struct Lens {
  vec3 position;
  vec3 topLeft;
  vec3 right;
  vec3 down;
  ivec2 size;
  float radius;
  float focus;  ///< The depth that is sharp.
};

END_KERNELS

#endif
