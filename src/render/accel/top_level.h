// A top-level BVH over the solids' bounds, for the paths that have no driver to build one.
//
// It is a complete tree with four children to a node, stored as a heap. So a ray needs no stack: a node's
// number gives its parent, and which of that one's children are still to come.
#ifndef MENISCUS_RENDER_ACCEL_TOP_LEVEL_H
#define MENISCUS_RENDER_ACCEL_TOP_LEVEL_H

#include "geometry/shape_rays.h"

BEGIN_KERNELS

struct TopLevel {
  BoundsInFours nodes;  ///< The children of node n are 4n + 1 to 4n + 4.
  Uints solids;         ///< Four for each leaf.
  uint firstLeaf;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

/// As intersectShapes.
inline ShapeHit intersectTopLevel(IN(TopLevel) tree, IN(Shapes) shapes, vec3 origin, vec3 direction,
                                  float limit) {
  float reach = min(limit, farAway);
  ShapeHit hit = {reach, 0u, vec3(0, 1, 0), vec3(0, 1, 0)};
  vec3 reciprocal = reciprocalDirection(direction);
  uint node = 0u;
  uint nextChild = 0u;
  for (;;) {
    uint entered = boundsEntered(tree.nodes.at[node], origin, reciprocal, hit.distance) >> nextChild
                                                                                               << nextChild;
    for (; node >= tree.firstLeaf && entered != 0u; entered &= entered - 1u)
      intersectShape(shapes, tree.solids.at[4u * (node - tree.firstLeaf) + uint(findLSB(entered))], origin,
                     direction, hit);
    if (entered == 0u && node == 0u) break;
    nextChild = entered != 0u ? 0u : (node - 1u) % 4u + 1u;
    node = entered != 0u ? 4u * node + 1u + uint(findLSB(entered)) : (node - 1u) / 4u;
  }
  finishHit(shapes, reach, hit);
  return hit;
}

END_RAY_CODE

#endif
