// What stands around the liquid: a tiled floor, and faint lines along the edges of the domain that show
// where its clear walls are. Lengths are in solver cells.
#ifndef MENISCUS_RENDER_SETTING_H
#define MENISCUS_RENDER_SETTING_H

#include "render/sampling.h"
#include "surface/field_rays.h"

BEGIN_KERNELS

/// Colours are albedos.
struct Setting {
  vec3 basin;     ///< The tiles within the walls.
  vec3 surround;  ///< What they pale to beyond them.
  vec3 backdrop;  ///< What the floor fades to, so that spray stands out against it.
  float pattern;  ///< The contrast of tiles and joints; 0 leaves the floor plain.
  float tileSide;
  float fadeLength;
  float outlineWidth;
};

inline vec3 groundAlbedo(IN(Setting) setting, vec3 extent, vec3 point) {
  vec2 size = vec2(extent.x, extent.z);
  vec2 place = vec2(point.x, point.z);
  float beyond = length(max(abs(place - 0.5f * size) - 0.5f * size, 0.0f));
  float nearness = 1.0f - smoothstep(0.0f, setting.fadeLength, beyond);
  if (nearness == 0.0f) return setting.backdrop;

  // A whole number of tiles fits between the walls.
  vec2 inTiles = place / size * max(floor(size / setting.tileSide + 0.5f), 1.0f);
  vec2 tile = floor(inTiles);
  vec2 fromMiddle = abs(inTiles - tile - 0.5f);
  float joint = smoothstep(0.44f, 0.48f, max(fromMiddle.x, fromMiddle.y));
  float glaze = toUnitInterval(scramble(uint(int(tile.x) + 4099 * int(tile.y))));
  // Waves bring the floor beyond the walls into view, where a paler one would show as patches.
  float paleness = beyond > 0.0f ? 0.6f + 0.4f * smoothstep(0.0f, 0.25f * setting.fadeLength, beyond) : 0.0f;
  vec3 albedo = mix(setting.basin, setting.surround, paleness);
  // A deeper glaze filters the light twice, which is darker and more saturated.
  albedo *= mix(vec3(1.0f), albedo, setting.pattern * mix(0.45f * glaze, 1.0f, joint));
  return mix(setting.backdrop, albedo, nearness * nearness);
}

/// How much of what lies `distance` along a ray is hidden by the outline. It is drawn for the camera only,
/// because the shadows of such thin bars look like cracks in the floor.
inline float outlineCover(IN(Setting) setting, vec3 extent, vec3 origin, vec3 direction, float distance) {
  const float opacity = 0.3f;
  vec2 crossings = clipToBox(origin, reciprocalDirection(direction), vec3(0.0f), extent, vec2(0.0f, farAway));
  if (crossings.x >= crossings.y) return 0.0f;
  UNROLL for (int end = 0; end < 2; ++end) {
    vec3 inset = 0.5f * extent - abs(origin + crossings[end] * direction - 0.5f * extent);
    float fromSecondWall = max(min(inset.x, inset.y), min(max(inset.x, inset.y), inset.z));
    bool isInView = crossings[end] > 0.0f && crossings[end] <= distance;
    if (isInView && abs(fromSecondWall) < setting.outlineWidth) return opacity;
  }
  return 0.0f;
}

END_KERNELS

#endif
