// Photon power on diffuse surfaces, summed on the nodes of a sparse lattice in space.
//
// It needs no texture coordinates, and a lookup reads eight nodes however many photons there are. Nodes
// live in an open hash table. Sums are in fixed point, so the order of the photons does not matter. Light
// leaks through a solid that is thinner than the lattice's spacing.
#ifndef MENISCUS_RENDER_CAUSTIC_MAP_H
#define MENISCUS_RENDER_CAUSTIC_MAP_H

#include "liquid/grid.h"
#include "render/sampling.h"

BEGIN_KERNELS

struct CausticMap {
  Uints entries;  ///< Four words each: a key, never 0, and then red, green and blue.
  uint entryMask;
  float nodesPerLength;
  vec3 irradiancePerUnit;
  uint unused;
};

/// A photon that has lost nothing deposits this much.
const float unitsPerPhoton = 4096.0f;

const uint longestProbe = 32u;

/// Nodes that share a key are thousands apart, and seldom share an entry too.
inline uint keyOfNode(ivec3 node) {
  return (uint(node.x) * 2u + uint(node.z) * 7922u + uint(node.y) * 2654435770u) | 1u;
}

/// Four neighbours along x share a cache line.
inline uint entryOfNode(IN(CausticMap) map, ivec3 node, uint probe) {
  uint line =
      (uint(node.x >> 2) * 2654435761u + uint(node.y) * 805459861u + uint(node.z) * 3674653429u) >> 8u;
  return 4u * ((4u * (line + probe) + uint(node.x & 3)) & map.entryMask);
}

/// False if the table is too full.
inline bool deposit(IN(CausticMap) map, vec3 point, vec3 power) {
  vec3 inNodes = point * map.nodesPerLength;
  vec3 base = floor(inNodes);
  for (int corner = 0; corner < 8; ++corner) {
    uvec3 units = uvec3(power * (unitsPerPhoton * cornerWeight(corner, inNodes - base)) + 0.5f);
    if ((units.x | units.y | units.z) == 0u) continue;
    ivec3 node = ivec3(base) + cornerOfCube(corner);
    uint key = keyOfNode(node);
    uint entry = 0u;
    uint found = ~key;
    for (uint probe = 0u; found != 0u && found != key; ++probe) {
      if (probe == longestProbe) return false;
      entry = entryOfNode(map, node, probe);
      found = atomicCompSwap(map.entries.at[entry], 0u, key);
    }
    for (int channel = 0; channel < 3; ++channel)
      atomicAdd(map.entries.at[entry + 1u + uint(channel)], units[channel]);
  }
  return true;
}

inline vec3 unitsAtNode(IN(CausticMap) map, ivec3 node) {
  uint key = keyOfNode(node);
  for (uint probe = 0u; probe < longestProbe; ++probe) {
    uint entry = entryOfNode(map, node, probe);
    if (map.entries.at[entry] == key)
      return vec3(map.entries.at[entry + 1u], map.entries.at[entry + 2u], map.entries.at[entry + 3u]);
    if (map.entries.at[entry] == 0u) break;
  }
  return vec3(0.0f);
}

/// The integral of a node's trilinear weight over a plane: a tent if the plane lies along the lattice,
/// and close to a Gaussian of the same variance when it lies across it.
inline float areaSeenByNode(float distance, vec3 normal) {
  vec3 squared = normal * normal;
  float slant = min(4.0f * (1.0f - max(squared.x, max(squared.y, squared.z))), 1.0f);
  float tent = max(1.0f - abs(distance), 0.0f);
  return slant == 0.0f ? tent : mix(tent, 0.96f * exp(-2.9f * distance * distance), slant);
}

inline vec3 causticIrradiance(IN(CausticMap) map, vec3 point, vec3 normal) {
  vec3 inNodes = point * map.nodesPerLength;
  vec3 base = floor(inNodes);
  vec3 within = inNodes - base;
  vec3 units = vec3(0.0f);
  float area = 0.0f;
  // The ground lies on a layer of nodes.
  int layers = within.y == 0.0f ? 1 : 2;
  for (int layer = 0; layer < layers; ++layer) {
    UNROLL for (int inLayer = 0; inLayer < 4; ++inLayer) {
      ivec3 corner = ivec3(inLayer & 1, layer, inLayer >> 1);
      vec3 offset = vec3(corner) - within;
      float weight = (1.0f - abs(offset.x)) * (1.0f - abs(offset.y)) * (1.0f - abs(offset.z));
      units += weight * unitsAtNode(map, ivec3(base) + corner);
      area += weight * areaSeenByNode(dot(offset, normal), normal);
    }
  }
  return units * map.irradiancePerUnit / area;
}

END_KERNELS

#endif
