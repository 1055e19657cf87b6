#ifndef MENISCUS_RENDER_MATERIALS_TEXTURE_H
#define MENISCUS_RENDER_MATERIALS_TEXTURE_H

#include "kernel/out_of_line.h"
#include "kernel/ray_code.h"

BEGIN_KERNELS

/// Linear sRGB, top row first. No size means no picture.
struct Texels {
  Vec3s colors;
  ivec2 size;
};

END_KERNELS
BEGIN_RAY_CODE

/// Bilinear. The picture spans 0 to 1 each way, and repeats.
OUT_OF_LINE vec3 texelAt(IN(Texels) texels, vec2 place) {
  vec2 inTexels = (place - floor(place) + 1.0f) * vec2(texels.size) - 0.5f;
  vec2 within = inTexels - vec2(ivec2(inTexels));
  ivec2 low = ivec2(inTexels) % texels.size;
  ivec2 high = (low + 1) % texels.size;
  return mix(mix(texels.colors.at[low.y * texels.size.x + low.x],
                 texels.colors.at[low.y * texels.size.x + high.x], within.x),
             mix(texels.colors.at[high.y * texels.size.x + low.x],
                 texels.colors.at[high.y * texels.size.x + high.x], within.x),
             within.y);
}

END_RAY_CODE

#endif
