// The flux of a moving collider through a face: the area that it covers, times its velocity along the face's
// axis. It enters the divergence, and so makes liquid give way.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLIDER_FLUX_H
#define MENISCUS_LIQUID_BOUNDARY_COLLIDER_FLUX_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// The share of the cell's low face that colliders cover.
inline float coveredArea(IN(CutFields) cut, ivec3 cell, int axis) {
  bool isNear = colliderCount(cut.container.colliders) > 0u &&
                cut.solidDistance.at[cellIndex(cut.grid, cell)] < faceReach;
  return isNear ? solidArea(cut, cell, axis) : 0.0f;
}

inline uint ownerOfFace(IN(CutFields) cut, ivec3 cell, int axis) {
  return cut.faceOwner.at[faceIndex(cut.grid, axis, cellIndex(cut.grid, cell))];
}

/// Through the cell's low face.
inline float colliderFlux(IN(CutFields) cut, ivec3 cell, int axis) {
  float area = coveredArea(cut, cell, axis);
  if (area == 0.0f) return 0.0f;
  return area * colliderVelocity(cut.container.colliders, ownerOfFace(cut, cell, axis),
                                 faceCentre(cell, axis))[axis];
}

/// Two colliders that closed on a sliver would force a whole face's flux through its narrow openings, at any
/// speed and pressure. So all of a sliver's sides move with one collider, which this returns; for other
/// cells, `noCollider`.
inline uint ownerOfSliver(IN(CutFields) cut, uint cell) {
  float open = 0.0f;
  for (int axis = 0; axis < 3; ++axis)
    open += faceValue(cut.grid, cut.openArea, axis, cell, ivec3(0)) +
            faceValue(cut.grid, cut.openArea, axis, cell, axisStep(axis));
  return open < 1.0f ? cut.nearestSolid.at[cell] : noCollider;
}

/// One of a cell's six faces, as that cell's equation has it.
struct CoveredSide {
  float outwardArea;  ///< Negative on a low face. If it is zero, the rest is not set.
  uint owner;
  vec3 centre;
};

inline CoveredSide coveredSide(IN(CutFields) cut, ivec3 cell, uint sliverOwner, int axis, int side) {
  ivec3 above = cell + side * axisStep(axis);
  CoveredSide covered = {float(2 * side - 1) * coveredArea(cut, above, axis), sliverOwner,
                         faceCentre(above, axis)};
  if (covered.outwardArea != 0.0f && sliverOwner == noCollider) covered.owner = ownerOfFace(cut, above, axis);
  return covered;
}

/// Were the colliders to have these motions.
inline float colliderOutflow(IN(CutFields) cut, SolidMotions motions, uint index) {
  if (colliderCount(cut.container.colliders) == 0u || cut.solidDistance.at[index] >= faceReach) return 0.0f;
  ivec3 cell = cellAt(cut.grid, index);
  uint sliverOwner = ownerOfSliver(cut, index);
  float outflow = 0.0f;
  UNROLL for (int face = 0; face < 6; ++face) {
    CoveredSide side = coveredSide(cut, cell, sliverOwner, face / 2, face % 2);
    if (side.outwardArea != 0.0f)
      outflow += side.outwardArea * velocityAt(motions.at[side.owner], side.centre)[face / 2];
  }
  return outflow;
}

/// What deforming adds to that. The solid's volume may change, so this is the flux through its surface within
/// the cell: the covered faces give that surface's area vector, and it has one velocity.
inline float deformationOutflow(IN(CutFields) cut, uint index) {
  IN(ColliderSet) colliders = cut.container.colliders;
  if (colliderCount(colliders) == 0u || cut.solidDistance.at[index] >= faceReach) return 0.0f;
  ivec3 cell = cellAt(cut.grid, index);
  uint sliverOwner = ownerOfSliver(cut, index);
  uint owner = noCollider;
  vec3 area = vec3(0.0f);
  for (int face = 0; face < 6; ++face) {
    CoveredSide side = coveredSide(cut, cell, sliverOwner, face / 2, face % 2);
    if (side.outwardArea == 0.0f || !isDeformingCollider(colliders, side.owner)) continue;
    owner = side.owner;
    area += side.outwardArea * vec3(axisStep(face / 2));
  }
  return owner == noCollider ? 0.0f
                             : dot(area, deformationVelocity(colliders.shapes, owner, cellCentre(cell)));
}

END_KERNELS

#endif
