// From a finished picture to the pixels of a window. All are 8-bit sRGB, and are blended as they are.
#ifndef MENISCUS_VIEW_SCREEN_KERNELS_H
#define MENISCUS_VIEW_SCREEN_KERNELS_H

#include "render/film/pixels.h"

BEGIN_KERNELS

inline vec4 bytesOfPixel(uint pixel) {
  return vec4(pixel & 255u, (pixel >> 8u) & 255u, (pixel >> 16u) & 255u, pixel >> 24u);
}

inline uint pixelOfBytes(vec3 bytes) {
  uvec3 whole = uvec3(min(bytes + 0.5f, 255.0f));
  return whole.x | whole.y << 8u | whole.z << 16u | 255u << 24u;
}

struct KeepPictureArgs {
  Uints source;
  Uints target;
};

inline void keepPicture(IN(KeepPictureArgs) args, uint pixel) {
  args.target.at[pixel] = args.source.at[pixel];
}
KERNEL(keepPicture, KeepPictureArgs, 1)

struct ComposeWindowArgs {
  Uints picture;
  Uints layer;  ///< Premultiplied.
  Uints window;
  ivec2 pictureSize;
  ivec2 layerSize;
  ivec2 size;
  uint hasBlueFirst;
};

inline void composeWindow(IN(ComposeWindowArgs) args, uint pixel) {
  vec2 place = (vec2(placeOfPixel(args.size, pixel)) + 0.5f) * vec2(args.pictureSize) / vec2(args.size);
  ivec2 corner = cornerAround(place);
  vec3 color = vec3(0.0f);
  UNROLL for (int tap = 0; tap < 4; ++tap) {
    ivec2 near = corner + ivec2(tap & 1, tap >> 1);
    vec2 weights = 1.0f - abs(place - 0.5f - vec2(near));
    color += weights.x * weights.y * vec3(bytesOfPixel(args.picture.at[pixelAt(args.pictureSize, near)]));
  }
  vec4 layer = bytesOfPixel(args.layer.at[pixelUnder(args.size, pixel, args.layerSize)]);
  color = vec3(layer) + (1.0f - layer.w / 255.0f) * color;
  args.window.at[pixel] = pixelOfBytes(args.hasBlueFirst != 0u ? vec3(color.z, color.y, color.x) : color);
}
KERNEL(composeWindow, ComposeWindowArgs, 15)

END_KERNELS

#endif
