// The default backdrop around the liquid: a tiled floor, and faint lines along the edges of the domain that
// show where its clear walls are. Lengths are in solver cells.
#ifndef MENISCUS_RENDER_SCENE_BACKDROP_H
#define MENISCUS_RENDER_SCENE_BACKDROP_H

#include "render/materials/material.h"
#include "surface/field_rays.h"

BEGIN_KERNELS

struct Backdrop {
  Bounds stage;    ///< The domain, or of a vast one the part where the scene is set.
  float tileSide;  ///< 0 where the scene paints its own floor.
  float fadeLength;
  float outlineWidth;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

inline float distanceBeyondWalls(IN(Bounds) stage, vec3 point) {
  vec3 beyond = max(max(stage.low - point, point - stage.high), 0.0f);
  return length(vec2(beyond.x, beyond.z));
}

inline vec3 backdropAlbedo(IN(Backdrop) backdrop, vec3 point, vec2 blur) {
  const vec3 basin = vec3(0.06f, 0.31f, 0.44f);
  const vec3 surround = vec3(0.32f, 0.44f, 0.50f);
  const vec3 distant = vec3(0.016f, 0.05f, 0.095f);  // Dark, so that spray stands out against it.
  float beyond = distanceBeyondWalls(backdrop.stage, point);
  float nearness = 1.0f - smoothstep(0.0f, backdrop.fadeLength, beyond);
  if (nearness == 0.0f) return distant;

  // A whole number of tiles fits between the walls.
  vec2 corner = vec2(backdrop.stage.low.x, backdrop.stage.low.z);
  vec2 size = vec2(backdrop.stage.high.x, backdrop.stage.high.z) - corner;
  vec4 counts = max(floor(vec4(size.x, size.y, 0.0f, 0.0f) / backdrop.tileSide + 0.5f), 1.0f);
  vec2 perLength = vec2(counts) / size;
  Tile tile = tileAt((vec2(point.x, point.z) - corner) * perLength, 0.08f, blur * perLength);
  // Waves bring the floor beyond the walls into view, where a paler one would show as patches.
  float paleness = beyond > 0.0f ? 0.6f + 0.4f * smoothstep(0.0f, 0.25f * backdrop.fadeLength, beyond) : 0.0f;
  vec3 albedo = mix(basin, surround, paleness);
  // A deeper glaze filters the light twice, which is darker and more saturated.
  albedo *= mix(vec3(1.0f), albedo, mix(0.45f * tile.glaze, 1.0f, tile.joint));
  return mix(distant, albedo, nearness * nearness);
}

/// The share of the far floor that gives way to the sky, so that the backdrop has no hard horizon.
inline float mistAt(IN(Backdrop) backdrop, vec3 point) {
  float beyond = distanceBeyondWalls(backdrop.stage, point);
  if (backdrop.tileSide == 0.0f || beyond <= 2.0f * backdrop.fadeLength) return 0.0f;
  float far = beyond * (0.25f / backdrop.fadeLength) - 0.5f;
  return 1.0f - 1.0f / (1.0f + far * far);
}

/// How much of what lies `distance` along a ray is hidden by the outline. It is drawn for the camera only,
/// because the shadows of such thin bars look like cracks in the floor. It is filtered over the angle
/// `spread`.
inline float outlineCover(IN(Backdrop) backdrop, IN(Bounds) domain, vec3 origin, vec3 direction,
                          float distance, float spread) {
  const float opacity = 0.3f;
  if (backdrop.outlineWidth == 0.0f) return 0.0f;
  vec2 crossings =
      clipToBox(origin, reciprocalDirection(direction), domain.low, domain.high, vec2(0.0f, farAway));
  if (crossings.x >= crossings.y) return 0.0f;
  UNROLL for (int end = 0; end < 2; ++end) {
    vec3 point = origin + crossings[end] * direction;
    vec3 inset = min(point - domain.low, domain.high - point);
    float fromSecondWall = max(min(inset.x, inset.y), min(max(inset.x, inset.y), inset.z));
    bool isInView = crossings[end] > 0.0f && crossings[end] <= distance;
    float blur = spread * crossings[end] + 1e-6f;
    float inside =
        min(backdrop.outlineWidth - abs(fromSecondWall) + 0.5f * blur, 2.0f * backdrop.outlineWidth);
    if (isInView && inside > 0.0f) return opacity * min(inside / blur, 1.0f);
  }
  return 0.0f;
}

END_RAY_CODE

#endif
