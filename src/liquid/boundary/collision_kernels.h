// The boundary condition at colliders, for the grid's velocity.
//
// Inside a collider the extrapolated velocity u loses its normal part relative to the collider's own, (u −
// v)·n = 0, and with no slip its tangential part too (Bridson 2015, chapter 5). sweep_kernels.h stops the
// particles that this alone would let through.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLISION_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_COLLISION_KERNELS_H

#include "liquid/thin_walls/visibility.h"
#include "liquid/transfer/extrapolation_kernels.h"

BEGIN_KERNELS

inline vec3 extrapolatedVelocityOnFace(IN(ExtrapolatedFlow) flow, int axis, uint cell) {
  uint behind = neighbourOf(flow.grid, cell, -axisStep(axis));
  vec3 velocity;
  for (int other = 0; other < 3; ++other) {
    uint next = neighbourOf(flow.grid, cell, axisStep(other));
    uint nextBehind = neighbourOf(flow.grid, behind, axisStep(other));
    velocity[other] = other == axis ? extrapolatedVelocity(flow, axis, cell)
                                    : 0.25f * (extrapolatedVelocity(flow, other, cell) +
                                               extrapolatedVelocity(flow, other, behind) +
                                               extrapolatedVelocity(flow, other, next) +
                                               extrapolatedVelocity(flow, other, nextBehind));
  }
  return velocity;
}

struct EnforceColliderVelocityArgs {
  ExtrapolatedFlow flow;
  CutFields cut;
  Uints rows;
  Floats target;
  Floats released;  ///< See release_kernels.h.
};

inline void enforceColliderVelocity(IN(EnforceColliderVelocityArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  if (args.cut.solidDistance.at[index] > 1.0f) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  Bounds walls = wallsOf(args.cut.container);
  // Liquid in the wedge between a hull and the floor reads the faces behind the floor, which extrapolation
  // may not reach. They must not fall.
  for (int axis = 0; axis < 3 && isNearThinWall(args.cut, index) && !isWithin(walls, cellCentre(cell));
       ++axis) {
    float falling = extrapolatedVelocity(args.flow, axis, index);
    if (args.flow.velocity.at[faceIndex(args.cut.grid, axis, index)] == 0.0f)
      storeFinalVelocity(args.flow, args.target, axis, index, falling, falling);
  }
  for (int axis = 0; axis < 3; ++axis) {
    bool isWall = float(cell[axis]) <= walls.low[axis] || float(cell[axis]) >= walls.high[axis];
    if (isWall || args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] > 0.0f) continue;
    vec3 face = faceCentre(cell, axis);
    float velocity = extrapolatedVelocity(args.flow, axis, index);
    ColliderSample solid = sampleCollider(args.cut.container.colliders, thickColliders, face, colliderSkin);
    if (solid.distance > colliderSkin) {
      if (!isNearThinWall(args.cut, index) || !isLinkCut(args.cut, axis, index)) continue;
      // Each side has its own value here, which thin_g2p_kernels.h works out. Other readers get the wall's.
      uint owner = args.cut.faceOwner.at[faceIndex(args.cut.grid, axis, index)];
      storeFinalVelocity(args.flow, args.target, axis, index, velocity,
                         velocity - thinWallVelocity(args.cut.container.colliders, owner, face)[axis]);
      continue;
    }

    vec3 relative = extrapolatedVelocityOnFace(args.flow, axis, index) - solid.velocity;
    ivec3 outside = ivec3(floor(face + (0.5f - solid.distance) * solid.normal));
    if (dot(solid.normal, relative) > 0.0f &&
        cellValue(args.cut.grid, args.released, index, clamp(outside - cell, -2, 2)) != 0.0f)
      continue;
    float resisted = mix(relative[axis], dot(solid.normal, relative) * solid.normal[axis],
                         colliderSurface(args.cut.container.colliders, solid.id).slip);
    storeFinalVelocity(args.flow, args.target, axis, index, velocity,
                       mirroredShare(-solid.distance) * resisted);
  }
}
KERNEL(enforceColliderVelocity, EnforceColliderVelocityArgs, 5)

END_KERNELS

#endif
