// Places in a picture. Pixel (x, y) covers the square from there to (x + 1, y + 1); the top row comes first.
#ifndef MENISCUS_RENDER_FILM_PIXELS_H
#define MENISCUS_RENDER_FILM_PIXELS_H

#include "render/camera/lens.h"

BEGIN_KERNELS

inline uint pixelsIn(ivec2 size) { return uint(size.x * size.y); }

inline ivec2 placeOfPixel(ivec2 size, uint pixel) {
  return ivec2(pixel % uint(size.x), pixel / uint(size.x));
}

/// Beyond the edges, the nearest pixel.
inline uint pixelAt(ivec2 size, ivec2 place) {
  ivec2 inside = clamp(place, ivec2(0), size - 1);
  return uint(inside.x + size.x * inside.y);
}

/// The pixel of a picture of `otherSize` that lies under this one's middle.
inline uint pixelUnder(ivec2 size, uint pixel, ivec2 otherSize) {
  return pixelAt(otherSize, ivec2((vec2(placeOfPixel(size, pixel)) + 0.5f) * vec2(otherSize) / vec2(size)));
}

inline bool isInPicture(ivec2 size, vec2 place) {
  return place.x >= 0.0f && place.y >= 0.0f && place.x <= float(size.x) && place.y <= float(size.y);
}

/// The top left of the four pixels whose middles surround a place in or beside the picture. It spares a CPU
/// the cost of `floor`.
inline ivec2 cornerAround(vec2 place) { return ivec2(place + 1.5f) - 2; }

/// From 0 to 1. Rounding can put the corner a hair beyond the place, and a weight must not turn negative.
inline vec2 shareBeyondCorner(vec2 place, ivec2 corner) { return max(place - 0.5f - vec2(corner), 0.0f); }

inline vec4 sampleBilinear(Vec4s picture, ivec2 size, vec2 place) {
  ivec2 low = cornerAround(place);
  vec2 within = shareBeyondCorner(place, low);
  return mix(mix(picture.at[pixelAt(size, low)], picture.at[pixelAt(size, low + ivec2(1, 0))], within.x),
             mix(picture.at[pixelAt(size, low + ivec2(0, 1))], picture.at[pixelAt(size, low + 1)], within.x),
             within.y);
}

inline vec4 catmullRomWeights(float within) {
  float rest = 1.0f - within;
  return vec4(-0.5f * within * rest * rest, 1.0f + within * within * (1.5f * within - 2.5f),
              1.0f + rest * rest * (1.5f * rest - 2.5f), -0.5f * rest * within * within);
}

/// Blurs far less than `sampleBilinear`, but may overshoot.
inline vec4 sampleBicubic(Vec4s picture, ivec2 size, vec2 place) {
  ivec2 corner = cornerAround(place);
  vec4 across = catmullRomWeights(place.x - 0.5f - float(corner.x));
  vec4 down = catmullRomWeights(place.y - 0.5f - float(corner.y));
  vec4 sum = vec4(0.0f);
  UNROLL for (int row = 0; row < 4; ++row) {
    vec4 line = vec4(0.0f);
    UNROLL for (int column = 0; column < 4; ++column) {
      line += across[column] * picture.at[pixelAt(size, corner + ivec2(column, row) - 1)];
    }
    sum += down[row] * line;
  }
  return sum;
}

inline vec3 sightThrough(IN(Lens) lens, vec2 place) {
  return normalize(lens.topLeft + place.x * lens.right + place.y * lens.down);
}

END_KERNELS

#endif
