// Foam, as a white layer on the liquid. Its depth says how much of the surface it covers, and the seeds that
// drift with it say where: it lies along the walls of their Voronoi cells, so it opens into holes and veins
// as it thins.
#ifndef MENISCUS_RENDER_SCENE_FOAM_H
#define MENISCUS_RENDER_SCENE_FOAM_H

#include "kernel/out_of_line.h"
#include "kernel/random.h"
#include "whitewater/kinds.h"
#include "whitewater/whitewater_field.h"

BEGIN_KERNELS

/// The share of the surface that it covers.
RARELY_CALLED float meanFoamAt(IN(WhitewaterField) field, vec3 point) {
  if (!isInBox(field.cells.size, ivec3(floor(clamp(point, -1e9f, 1e9f))) - field.cells.low)) return 0.0f;
  uint cell = indexInMap(field.map, ivec3(floor(point)));
  if (!isStored(cell)) return 0.0f;
  vec3 within = fract(point);
  float depth = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    vec3 weights = mix(1.0f - within, within, vec3(cornerOfCube(corner)));
    depth += weights.x * weights.y * weights.z *
             field.foam.at[nodeOfCell(cell) + numberInBox(ivec3(9), cornerOfCube(corner))];
  }
  // Two tents, one to splat and one to read, overlap by 2/3 on average. Bubbles pile up rather than spread,
  // so the last holes close slowly.
  return 1.5f * depth / (1.0f + 1.5f * depth);
}

/// Of cells about 1 across: 0 on their walls, and near 1 in their middles (Worley 1996).
inline float cellularNoise(vec2 place) {
  vec2 nearest = vec2(9.0f);
  for (int other = 0; other < 9; ++other) {
    vec2 corner = floor(place) + vec2(other % 3 - 1, other / 3 - 1);
    uint bits = scramble(uint(int(corner.x)) + 4099u * uint(int(corner.y)));
    float apart = length(corner + vec2(bits & 65535u, bits >> 16u) / 65536.0f - place);
    nearest = vec2(min(nearest.x, apart), clamp(apart, nearest.x, nearest.y));
  }
  return min(1.5f * (nearest.y - nearest.x), 1.0f);
}

/// The share of the light that it scatters. The numbers are chosen by eye.
RARELY_CALLED float foamAt(IN(WhitewaterField) field, vec3 point, vec3 normal) {
  float mean = meanFoamAt(field, point);
  if (mean < 0.01f) return 0.0f;

  // A seed that is opening or closing counts as further away.
  uint bin = indexInMap(field.map, blockOfSeeds(ivec3(floor(point))));
  vec2 nearest = vec2(seedReach);
  vec3 fromSeed = point;
  uint end = isStored(bin) ? field.starts.at[bin + 1u] : 0u;
  for (uint entry = field.starts.at[bin]; entry < end; ++entry) {
    RenderSphere seed = field.spheres.at[field.entries.at[entry] / entriesPerSphere];
    if (seed.kind != foamKind) continue;
    vec3 offset = point - seed.centre;
    offset -= 0.7f * dot(offset, normal) * normal;
    float apart = max(length(offset), length(point - seed.centre) * 3.0f - 2.0f * seedReach) +
                  0.6f * (1.0f - seed.radius);
    if (apart < nearest.x) fromSeed = offset;
    nearest = vec2(min(nearest.x, apart), clamp(apart, nearest.x, nearest.y));
  }
  float hole = min(2.2f * (nearest.y - nearest.x), 1.0f);

  // The finer cells move with the seed, and a vein hides where one seed's meet the next's.
  vec3 size = abs(normal);
  vec2 across = size.y > 0.5f ? vec2(fromSeed.x, fromSeed.z)
                              : vec2(size.x > size.z ? fromSeed.z : fromSeed.x, fromSeed.y);
  float fine = cellularNoise(3.3f * across + 0.5f);
  float pattern = 0.75f * hole + 0.35f * fine;
  return smoothstep(pattern - 0.05f, pattern + 0.3f, 1.3f * mean) * mix(0.35f, 0.82f, mean) *
         (1.0f - 0.2f * fine - 0.22f * hole * hole) * smoothstep(0.01f, 0.1f, mean);
}

END_KERNELS

#endif
