// Eddies with no divergence: the curl of a value noise (Bridson, Hourihan and Nordenstam 2007).
#ifndef MENISCUS_KERNEL_CURL_NOISE_H
#define MENISCUS_KERNEL_CURL_NOISE_H

#include "kernel/random.h"

BEGIN_KERNELS

/// Its length has an RMS of 1, and its eddies are about 1 across.
inline vec3 curlNoise(vec3 point, uint seed) {
  const float rootMeanSquare = 1.628f;  // Six derivatives, each with a variance of 1/3 · 12/5 · (26/35)².
  // On a slanted lattice, so that no eddy lines up with the grid.
  const mat3 turn = mat3(0.0f, 0.8f, 0.6f, -0.8f, 0.36f, -0.48f, -0.6f, -0.48f, 0.64f);
  vec3 place = turn * point;
  vec3 within = fract(place);
  vec3 eased = within * within * (3.0f - 2.0f * within);
  vec3 slope = 6.0f * within * (1.0f - within);
  uvec3 first = uvec3(ivec3(floor(place)));
  vec3 curl = vec3(0.0f);
  for (uint corner = 0u; corner < 8u; ++corner) {
    uvec3 side = uvec3(corner, corner >> 1u, corner >> 2u) & 1u;
    uvec3 node = first + side;
    uint bits = scramble(scramble(node.x * 0x8da6b343u + node.y * 0xd8163841u + seed) + node.z);
    vec3 potential = (vec3(uvec3(bits, bits >> 10u, bits >> 20u) & 1023u) - 511.5f) / 512.0f;
    vec3 weights = mix(1.0f - eased, eased, vec3(side));
    vec3 gradient = (2.0f * vec3(side) - 1.0f) * slope *
                    vec3(weights.y * weights.z, weights.x * weights.z, weights.x * weights.y);
    curl += cross(gradient, potential);
  }
  return curl * turn / rootMeanSquare;
}

END_KERNELS

#endif
