// The default setting: a tiled basin floor within the walls, and plain paving around it.
#ifndef MENISCUS_RENDER_GROUND_H
#define MENISCUS_RENDER_GROUND_H

#include "kernel/dialect.h"

BEGIN_KERNELS

inline float jointCover(vec2 inTiles, float width) {
  vec2 fromJoint = abs(fract(inTiles + 0.5f) - 0.5f);
  return 1.0f - smoothstep(0.25f * width, 0.75f * width, min(fromJoint.x, fromJoint.y));
}

inline vec3 groundAlbedo(vec3 extent, float tileSide, vec3 point) {
  vec2 place = vec2(point.x, point.z);
  vec2 size = vec2(extent.x, extent.z);
  vec2 beyond = abs(place - 0.5f * size) - 0.5f * size;
  float outside = max(beyond.x, beyond.y) / tileSide;
  if (outside > 0.15f)
    return mix(vec3(0.30f, 0.29f, 0.275f), vec3(0.22f), jointCover(place / (4.0f * tileSide), 0.012f));
  if (outside > 0.01f) return vec3(0.05f, 0.09f, 0.13f);

  vec2 inTiles = place / size * max(floor(size / tileSide + 0.5f), 1.0f);
  return mix(vec3(0.50f, 0.68f, 0.76f), vec3(0.12f, 0.27f, 0.40f), jointCover(inTiles, 0.07f));
}

END_KERNELS

#endif
