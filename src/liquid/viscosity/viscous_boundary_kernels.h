// Which faces viscosity may change, and how walls, solids and emitters hold them.
//
// A face inside a solid takes the solid's velocity. That alone would put the solid's side up to a cell too
// deep, so its free neighbours get the further drag that brings it to its true place (Gibou et al. 2002).
// No stress crosses a thin wall, so beside one that drag is all the drag.
#ifndef MENISCUS_LIQUID_VISCOSITY_VISCOUS_BOUNDARY_KERNELS_H
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_BOUNDARY_KERNELS_H

#include "liquid/sources/inlet.h"
#include "liquid/thin_walls/visibility.h"
#include "liquid/viscosity/viscous_flow_kernels.h"

BEGIN_KERNELS

struct MarkViscousRowsArgs {
  Uints activeRows;
  Floats fraction;
  Uints marks;
};

inline void markViscousRows(IN(MarkViscousRowsArgs) args, uint item) {
  uint cell = cellOfItem(args.activeRows, item);
  if (args.fraction.at[cell] > leastViscousFraction) atomicWrite(args.marks.at[rowOf(cell)], 1u);
}
KERNEL(markViscousRows, MarkViscousRowsArgs, 1)

inline bool isInnerFace(IN(CutFields) cut, int axis, ivec3 cell) {
  return areaWithinWalls(wallsOf(cut.container), cell, axis) > 0.0f;
}

/// Not above zero for an inner face that a solid closes, however thin the solid is.
inline float faceToSolid(IN(CutFields) cut, int axis, uint cell) {
  float distance =
      0.5f * (cut.solidDistance.at[cell] + cellValue(cut.grid, cut.solidDistance, cell, -axisStep(axis)));
  bool isClosed = distance < 1.0f && cut.openArea.at[faceIndex(cut.grid, axis, cell)] == 0.0f;
  return isClosed ? min(distance, 0.0f) : distance;
}

/// Whether a thin wall parts a face from its neighbour on one side along `along`.
inline bool isPartedByThinWall(IN(CutFields) cut, int axis, uint cell, int along, int side) {
  if (!isNearThinWall(cut, cell)) return false;
  uint next = neighbourOf(cut.grid, cell, side * axisStep(along));
  return isLinkCut(cut, axis, neighbourOf(cut.grid, cell, acrossFace(along, side))) ||
         (along != axis && (isLinkCut(cut, along, next) ||
                            isLinkCut(cut, along, neighbourOf(cut.grid, next, -axisStep(axis)))));
}

/// The drag, over that of one whole link, that the links into solids lack. `slip` / (1 - `slip`) is
/// Navier's slip length.
inline float missingDrag(IN(CutFields) cut, int axis, ivec3 cell, float distance, float slip) {
  const float leastShare = 0.05f;  // Bounds the matrix's entries.
  float drag = 0.0f;
  for (int link = 0; link < 6; ++link) {
    ivec3 other = cell;
    other[link / 2] += 2 * (link % 2) - 1;
    if (!isInnerFace(cut, axis, other)) continue;
    uint index = cellIndex(cut.grid, cell);
    if (isPartedByThinWall(cut, axis, index, link / 2, link % 2)) {
      float slant = abs(cut.thin.normal.at[faceIndex(cut.grid, link / 2, index)]);
      drag += (1.0f - slip) / mix(clamp(distance / max(slant, 0.3f), leastShare, 1.5f), 1.0f, slip);
      continue;
    }
    float otherDistance = faceToSolid(cut, axis, cellIndex(cut.grid, other));
    if (otherDistance > 0.0f) continue;
    float wet = max(distance / (distance - otherDistance), leastShare);
    drag += (1.0f - slip) * (1.0f / mix(wet, 1.0f, slip) - 1.0f);
  }
  return drag;
}

struct HoldFacesArgs {
  CutFields cut;
  Floats fraction;
  ViscousSystem system;
  Floats flow;    ///< Held faces are overwritten.
  Floats forced;  ///< Gets the same change.
  Floats grip;    ///< Out: how firmly a face joins its neighbours, from 0 to 1.
  Inlets inlets;
  StepLengths step;
  uint inletCount;
  float viscosity;
};

struct FaceHold {
  float velocity;
  float grip;
  float inertia;
  float residual;
};

inline FaceHold holdOnFace(IN(HoldFacesArgs) args, int axis, uint index, ivec3 cell) {
  IN(CutFields) cut = args.cut;
  FaceHold hold = {args.flow.at[faceIndex(cut.grid, axis, index)], 0.0f, 0.0f, 0.0f};
  float low = cellValue(cut.grid, args.fraction, index, -axisStep(axis));
  float high = args.fraction.at[index];
  if (min(low, high) <= leastViscousFraction) return hold;

  for (uint inlet = 0u; inlet < args.inletCount; ++inlet) {
    if (inletCover(args.inlets.at[inlet], faceCentre(cell, axis)) == 0.0f) continue;
    hold.velocity = args.inlets.at[inlet].velocity[axis];
    hold.grip = 1.0f;
    return hold;
  }

  if (!isInnerFace(cut, axis, cell)) {
    // Faces behind a wall have no grip, so it takes no shear.
    ivec3 inward = cell;
    inward[axis] += cell[axis] <= 0 ? 1 : -1;
    hold.grip = isInnerFace(cut, axis, inward) ? 1.0f : 0.0f;
    hold.velocity = 0.0f;
    return hold;
  }

  if (isNearThinWall(cut, index) && isLinkCut(cut, axis, index)) return hold;

  float mass = viscousWeight(0.5f * (low + high), 0.5f * (depthAt(low) + depthAt(high)));
  float distance = colliderCount(cut.container.colliders) > 0u ? faceToSolid(cut, axis, index) : farAway;
  hold.grip = 1.0f;
  hold.inertia = mass;
  if (distance > 1.5f) return hold;

  uint solid = cut.nearestSolid.at[index];
  float slip = colliderSurface(cut.container.colliders, solid).slip;
  float lag = colliderVelocity(cut.container.colliders, solid, faceCentre(cell, axis))[axis] - hold.velocity;
  if (distance > 0.0f) {
    float drag =
        args.viscosity * args.step.at[0].kickDuration * mass * missingDrag(cut, axis, cell, distance, slip);
    hold.inertia += drag;
    hold.residual = drag * lag;
  } else {
    hold.grip = 1.0f - slip;
    hold.velocity += hold.grip * lag;
    hold.inertia = 0.0f;
  }
  return hold;
}

inline void holdFaces(IN(HoldFacesArgs) args, uint item) {
  uint index = cellOfItem(args.system.rows, item);
  ivec3 cell = cellAt(args.cut.grid, index);
  for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.cut.grid, axis, index);
    FaceHold hold = holdOnFace(args, axis, index, cell);
    args.forced.at[face] += hold.velocity - args.flow.at[face];
    args.flow.at[face] = hold.velocity;
    args.grip.at[face] = hold.grip;
    args.system.inertia.at[face] = hold.inertia;
    args.system.residual.at[face] = hold.residual;
  }
}
KERNEL(holdFaces, HoldFacesArgs, 60)

END_KERNELS

#endif
