// A depth-first walk through a mesh's BVH.
//
// A CPU keeps the nodes that wait on a stack. On a GPU that would take 40 registers in each place that a walk
// is inlined, so it keeps a bit for each level, and climbs back through the parents (Áfra and Szirmay-Kalos
// 2014).
#ifndef MENISCUS_GEOMETRY_MESH_BVH_WALK_H
#define MENISCUS_GEOMETRY_MESH_BVH_WALK_H

#include "geometry/shape_data.h"

BEGIN_KERNELS

/// Nodes count from the mesh's root.
#ifdef __cplusplus
struct BvhWalk {
  uint node;
  int waitingCount;
  uint waiting[deepestBvh];
};

inline void startAtRoot(BvhWalk& walk) {
  walk.node = 0u;
  walk.waitingCount = 0;
}
#else
struct BvhWalk {
  uint node;
  uvec2 trail;  ///< From the lowest bit up: whether the sibling waits, of the node and of each ancestor.
};

void startAtRoot(out BvhWalk walk) { walk = BvhWalk(0u, uvec2(0u)); }
#endif

/// Children come in pairs, after the root.
inline uint siblingOf(uint node) { return ((node - 1u) ^ 1u) + 1u; }

inline void descendTo(uint child, bool siblingWaits, INOUT(BvhWalk) walk) {
  walk.node = child;
#ifdef __cplusplus
  if (siblingWaits) walk.waiting[walk.waitingCount++] = siblingOf(child);
#else
  walk.trail = uvec2(walk.trail.x << 1u | uint(siblingWaits), walk.trail.y << 1u | walk.trail.x >> 31u);
#endif
}

/// To the last node that was left waiting. False if there is none.
#ifdef __cplusplus
inline bool backtrack(const Shapes& /*shapes*/, uint /*root*/, BvhWalk& walk) {
  if (walk.waitingCount == 0) return false;
  walk.node = walk.waiting[--walk.waitingCount];
  return true;
}
#else
bool backtrack(Shapes shapes, uint root, inout BvhWalk walk) {
  if (walk.trail == uvec2(0u)) return false;
  for (; (walk.trail.x & 1u) == 0u; walk.node = shapes.parents.at[root + walk.node])
    walk.trail = uvec2(walk.trail.x >> 1u | walk.trail.y << 31u, walk.trail.y >> 1u);
  walk.trail.x ^= 1u;
  walk.node = siblingOf(walk.node);
  return true;
}
#endif

END_KERNELS

#endif
