// Sunlight within a liquid that scatters a little, as the waves have focused it. It is kept in level layers,
// which are sheared along the mean refracted ray so that a shaft runs straight through the nodes. Lengths are
// in cells.
#ifndef MENISCUS_RENDER_LIGHTS_SHAFTS_H
#define MENISCUS_RENDER_LIGHTS_SHAFTS_H

#include "grid/boxes.h"
#include "kernel/out_of_line.h"

BEGIN_KERNELS

const float shaftUnits = 1024.0f;

struct Shafts {
  Uints sums;  ///< Two for each node: the irradiance over the sun's; and that times the way through the
               ///< liquid, over `depth`.
  vec3 low;
  vec3 perSpacing;
  ivec3 nodes;  ///< None without shafts.
  vec3 direction;
  vec3 sunIrradiance;
  float depth;
};

inline vec3 placeInShafts(IN(Shafts) shafts, vec3 point) {
  vec3 offset = point - shafts.low;
  return (offset - offset.y / shafts.direction.y * vec3(shafts.direction.x, 0.0f, shafts.direction.z)) *
         shafts.perSpacing;
}

/// The share of the sun's irradiance, were the liquid clear; and how far it has come through the liquid.
OUT_OF_LINE vec2 sunlightInShafts(IN(Shafts) shafts, vec3 point) {
  vec3 place = placeInShafts(shafts, point);
  place.y = clamp(place.y, 0.0f, float(shafts.nodes.y) - 1.001f);
  if (any(lessThan(place, vec3(0.0f))) || any(greaterThanEqual(place, vec3(shafts.nodes - 1))))
    return vec2(0.0f);
  vec3 within = place - vec3(ivec3(place));
  vec2 sum = vec2(0.0f);
  UNROLL_ON_CPU for (int corner = 0; corner < 8; ++corner) {
    vec3 weights = mix(1.0f - within, within, vec3(cornerOfCube(corner)));
    uint word = 2u * numberInBox(shafts.nodes, ivec3(place) + cornerOfCube(corner));
    sum += weights.x * weights.y * weights.z * vec2(shafts.sums.at[word], shafts.sums.at[word + 1u]);
  }
  return vec2(sum.x / shaftUnits, shafts.depth * sum.y / max(sum.x, 1.0f));
}

END_KERNELS

#endif
