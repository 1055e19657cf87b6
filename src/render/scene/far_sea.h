// The sea beyond the domain, out to the horizon. Lengths are in solver cells.
//
// Rays march through a clipmap of its heights (Losasso and Hoppe 2004): square grids about the domain's
// middle, each twice as coarse as the last. The normal that bends light comes from the waves themselves.
#ifndef MENISCUS_RENDER_SCENE_FAR_SEA_H
#define MENISCUS_RENDER_SCENE_FAR_SEA_H

#include "render/scene/liquid_shape.h"
#include "sea/seam.h"
#include "sea/waves.h"

BEGIN_KERNELS

const uint clipmapSide = 192u;

struct FarSea {
  Floats heights;  ///< Over the level, by grid and then by rows along x. Beyond the last grid it is flat.
  Ripples waves;   ///< All that are sines, the finest too.
  Solitons solitons;
  Seam seam;
  vec2 centre;
  vec3 towardSun;      ///< Under a flat surface.
  vec3 sunIrradiance;  ///< Across the beam, just under that surface.
  float spacing;       ///< Of the finest grid.
  float level;
  float reach;      ///< No height is further from the level.
  float steepest;   ///< About the greatest slope of the heights.
  float focusing;   ///< The angle by which a sunbeam turns, over that of the surface.
  float curvature;  ///< The RMS of the surface's two curvatures together.
  uint grids;
  uint solitonCount;
  uint exists;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

struct SeaHeight {
  float y;
  float spacing;
};

inline SeaHeight farSeaHeightAt(IN(FarSea) sea, float x, float z) {
  const float middle = 0.5f * float(clipmapSide);
  float across = (x - sea.centre.x) / sea.spacing;
  float along = (z - sea.centre.y) / sea.spacing;
  // The exponent of a float is its logarithm.
  uint grid =
      (floatBitsToUint(max(max(abs(across), abs(along)) * (1.0f / (middle - 2.0f)), 0.5f)) >> 23u) - 126u;
  SeaHeight height = {sea.level, sea.spacing * uintBitsToFloat((127u + min(grid, 64u)) << 23u)};
  if (grid >= sea.grids) return height;
  float scale = uintBitsToFloat((127u - grid) << 23u);
  across = across * scale + middle;
  along = along * scale + middle;
  uint node = (grid * clipmapSide + uint(along)) * clipmapSide + uint(across);
  vec4 corners = pairsAt(sea.heights, node, node + clipmapSide);
  across -= floor(across);
  height.y += mix(mix(corners.x, corners.y, across), mix(corners.z, corners.w, across), along - floor(along));
  return height;
}

inline vec3 farSeaNormalAt(IN(FarSea) sea, vec3 point) {
  SeaHeight here = farSeaHeightAt(sea, point.x, point.z);
  float step = 0.05f * here.spacing;
  return normalize(vec3(here.y - farSeaHeightAt(sea, point.x + step, point.z).y, step,
                        here.y - farSeaHeightAt(sea, point.x, point.z + step).y));
}

/// The first crossing within `range`, or farAway. `side` is 1 from the air, and −1 from the water.
inline float intersectFarSea(IN(FarSea) sea, vec3 origin, vec3 direction, vec2 range, float side) {
  const int mostSteps = 96;
  const float slack = 0.01f;
  float closing = -side * direction.y;
  float start = range.x;
  float gap = side * (origin.y + start * direction.y - sea.level);
  if (gap > sea.reach) {
    if (closing < 1e-7f) return farAway;
    start += (gap - sea.reach) / closing;
  }
  float end = closing < -1e-7f ? min(range.y, (side * (origin.y - sea.level) - sea.reach - slack) / closing)
                               : range.y;
  float fastest = max(closing + sea.steepest * sqrt(max(1.0f - closing * closing, 0.0f)), 1e-6f);

  // The ends of the step that is being made, and the gaps there. Once they differ in sign, it is narrowed.
  vec2 ends = vec2(start);
  vec2 gaps = vec2(0.0f);
  float bias = 0.0f;
  float next = start;
  int narrowings = 0;
  for (int step = 0; step < mostSteps && start <= end; ++step) {
    vec3 point = origin + next * direction;
    SeaHeight height = farSeaHeightAt(sea, point.x, point.z);
    gap = side * (point.y - height.y) + bias;
    if (step == 0 && gap <= 0.0f) {
      // A ray that leaves the surface may start just behind it.
      if (next > 0.0f && closing > 0.0f) return next;
      bias = slack - gap;
      gap = slack;
    }
    if (gap > 0.0f) {
      ends.x = next;
      gaps.x = gap;
    } else {
      ends.y = next;
      gaps.y = gap;
    }
    if (gap > 0.0f && narrowings == 0) {
      if (next >= end) return farAway;
      next = min(next + max(gap / fastest + slack, (0.4f + 0.05f * float(step)) * height.spacing), end);
    } else {
      next = mix(ends.x, ends.y, gaps.x / (gaps.x - gaps.y));
      if (++narrowings == 4 || abs(gap) < 1e-3f) return next;
    }
  }
  // A ray that has skimmed so many crests meets the mean level.
  float atLevel = max(side * (origin.y - sea.level) / closing, next);
  return start <= end && closing > 1e-7f && atLevel < end ? atLevel : farAway;
}

/// `rippled` adds the other waves to it.
inline LocalShape shapeOfSolitons(IN(FarSea) sea, vec3 point) {
  LocalShape shape = {vec3(0.0f, 1.0f, 0.0f), mat3(0.0f)};
  for (uint index = 0u; index < sea.solitonCount; ++index) {
    IN(Soliton) soliton = sea.solitons.at[index];
    float ahead = soliton.heading.x * point.x + soliton.heading.y * point.z - soliton.place;
    float tangent = 1.0f - 2.0f / (1.0f + exp(clamp(2.0f * soliton.decay * ahead, -40.0f, 40.0f)));
    float fall = 2.0f * soliton.decay * soliton.height * tangent * (1.0f - tangent * tangent);
    shape.normal = normalize(shape.normal + fall * vec3(soliton.heading.x, 0.0f, soliton.heading.y));
  }
  return shape;
}

/// Waves gather sunlight where they are convex. To first order that is exact; deeper down, where beams cross,
/// it is kept to the right mean and to a likely contrast.
inline float focusOfFarSea(IN(FarSea) sea, vec3 entry, float distance) {
  const float mostContrast = 0.6f;
  LocalShape level = {vec3(0.0f, 1.0f, 0.0f), mat3(0.0f)};
  mat3 curvature = rippled(level, sea.waves, entry).curvature;
  float contrast = distance * sea.focusing * sea.curvature;
  float softening = inversesqrt(1.0f + contrast * contrast / (mostContrast * mostContrast));
  contrast *= softening;
  return exp(softening * distance * sea.focusing * (curvature[0].x + curvature[2].z) -
             0.5f * contrast * contrast);
}

END_RAY_CODE

#endif
