// The flux of a moving collider through a face: the area that it covers, times its velocity along the face's
// axis. It enters the divergence, and so makes liquid give way.
#ifndef MENISCUS_LIQUID_BOUNDARY_COLLIDER_FLUX_H
#define MENISCUS_LIQUID_BOUNDARY_COLLIDER_FLUX_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// Through the cell's low face, were the colliders to have these motions.
inline float colliderFlux(IN(CutFields) cut, SolidMotions motions, ivec3 cell, int axis) {
  uint index = cellIndex(cut.grid, cell);
  if (colliderCount(cut.container.colliders) == 0u || cut.solidDistance.at[index] >= faceReach) return 0.0f;
  float area = solidArea(cut, cell, axis);
  if (area == 0.0f) return 0.0f;
  return area * velocityAt(motions.at[cut.faceOwner.at[faceIndex(cut.grid, axis, index)]],
                           faceCentre(cell, axis))[axis];
}

inline float colliderOutflow(IN(CutFields) cut, SolidMotions motions, uint index) {
  if (colliderCount(cut.container.colliders) == 0u || cut.solidDistance.at[index] > faceReach + 1.0f)
    return 0.0f;
  ivec3 cell = cellAt(cut.grid, index);
  float outflow = 0.0f;
  for (int axis = 0; axis < 3; ++axis)
    outflow +=
        colliderFlux(cut, motions, cell + axisStep(axis), axis) - colliderFlux(cut, motions, cell, axis);
  return outflow;
}

END_KERNELS

#endif
