// Which faces viscosity may change, and how walls, solids and emitters hold them.
//
// A face inside a solid takes the solid's velocity. That alone would put the solid's side up to a cell too
// deep, so its free neighbours get the further drag that brings it to its true place (Gibou et al. 2002).
// No shear crosses a thin wall, so along one that drag is all the drag.
#ifndef MENISCUS_LIQUID_VISCOSITY_VISCOUS_BOUNDARY_KERNELS_H
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_BOUNDARY_KERNELS_H

#include "liquid/sources/inlet.h"
#include "liquid/thin_walls/visibility.h"
#include "liquid/viscosity/viscous_flow_kernels.h"

BEGIN_KERNELS

inline bool isInnerFace(IN(CutFields) cut, int axis, ivec3 cell) {
  return areaWithinWalls(wallsOf(cut.container), cell, axis) > 0.0f;
}

/// Not above zero for an inner face that a solid closes, however thin the solid is.
inline float faceToSolid(IN(CutFields) cut, int axis, uint cell) {
  float distance =
      0.5f * (cut.solidDistance.at[cell] + cellValue(cut.grid, cut.solidDistance, cell, -axisStep(axis)));
  if (abs(distance) < 1.5f) {  // The mean alone would shrink a ball of radius a by 1 / 8a.
    float outer = 0.5f * (cellValue(cut.grid, cut.solidDistance, cell, axisStep(axis)) +
                          cellValue(cut.grid, cut.solidDistance, cell, -2 * axisStep(axis)));
    distance -= clamp((outer - distance) / 8.0f, -0.1f, 0.1f);
  }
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

/// For a link that meets a wall this far along.
inline float dragOfCutLink(float wet, float slip) {
  return (1.0f - slip) * (1.0f / mix(wet, 1.0f, slip) - 1.0f);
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
      if (link / 2 == axis) continue;  // The face on the wall holds this one.
      float slant = abs(cut.thin.normal.at[faceIndex(cut.grid, link / 2, index)]);
      drag += (1.0f - slip) / mix(clamp(distance / max(slant, 0.3f), leastShare, 1.5f), 1.0f, slip);
      continue;
    }
    float otherDistance = faceToSolid(cut, axis, cellIndex(cut.grid, other));
    if (otherDistance > 0.0f) continue;
    float wet = max(distance / (distance - otherDistance), leastShare);
    drag += (link / 2 == axis ? 2.0f : 1.0f) * dragOfCutLink(wet, slip);  // As the stiffness of a stretch is.
  }
  return drag;
}

struct HoldFacesArgs {
  CutFields cut;
  Floats fraction;
  ViscousSystem system;
  Floats flow;    ///< Held faces are overwritten.
  Floats forced;  ///< Gets the same change.
  Floats grip;    ///< Out: how firmly a face joins its neighbours, from 0 to 1; negative if not in shear.
  Floats ties;    ///< Out: on a held face, its share of the nearest solid's velocity; on a free one, its drag
                  ///< on it.
  Floats viscosity;
  Inlets inlets;
  Shapes emitterShapes;
  StepLengths step;
  uint inletCount;
  float floorSlip;
};

struct FaceHold {
  float velocity;
  float grip;
  float inertia;
  float residual;
  float tie;
};

/// As if no boundary were near.
inline FaceHold freeFace(IN(HoldFacesArgs) args, int axis, uint index) {
  FaceHold hold = {args.flow.at[faceIndex(args.cut.grid, axis, index)], 0.0f, 0.0f, 0.0f, 0.0f};
  float low = cellValue(args.cut.grid, args.fraction, index, -axisStep(axis));
  float high = args.fraction.at[index];
  if (min(low, high) <= leastViscousFraction) return hold;
  hold.grip = 1.0f;
  hold.inertia = min(low, high) > 0.9f
                     ? 1.0f
                     : viscousWeight(0.5f * (low + high), 0.5f * (depthAt(low) + depthAt(high)));
  return hold;
}

inline FaceHold holdOnFace(IN(HoldFacesArgs) args, int axis, uint index, ivec3 cell) {
  IN(CutFields) cut = args.cut;
  FaceHold hold = freeFace(args, axis, index);
  if (hold.grip == 0.0f) return hold;
  float mass = hold.inertia;
  hold.inertia = 0.0f;

  for (uint inlet = 0u; inlet < args.inletCount; ++inlet) {
    if (inletCover(args.inlets.at[inlet], args.emitterShapes, faceCentre(cell, axis)) == 0.0f) continue;
    hold.velocity = args.inlets.at[inlet].velocity[axis];
    return hold;
  }

  if (!isInnerFace(cut, axis, cell)) {
    // Faces behind a wall have no grip, so it takes no shear; but for the floor.
    ivec3 inward = cell;
    inward[axis] += cell[axis] <= 0 ? 1 : -1;
    hold.grip = isInnerFace(cut, axis, inward) ? 1.0f : 0.0f;
    if (axis != 1 && cell.y == -1 && isInnerFace(cut, axis, cell + axisStep(1))) {
      hold.grip = 1.0f - args.floorSlip;
      hold.velocity *= args.floorSlip;
      return hold;
    }
    hold.velocity = 0.0f;
    return hold;
  }

  float distance = colliderCount(cut.container.colliders) > 0u ? faceToSolid(cut, axis, index) : farAway;
  hold.inertia = mass;
  float diffusion = 0.5f *
                    (cellValue(cut.grid, args.viscosity, index, -axisStep(axis)) + args.viscosity.at[index]) *
                    args.step.at[0].kickDuration * mass;
  if (axis != 1 && cell.y == 0 && wallsOf(cut.container).low.y == 0.0f) {
    float drag = diffusion * dragOfCutLink(0.5f, args.floorSlip);
    hold.inertia += drag;
    hold.residual = -drag * hold.velocity;
  }
  if (distance > 1.5f) return hold;

  uint solid = cut.nearestSolid.at[index];
  float slip = colliderSurface(cut.container.colliders, solid).slip;
  float lag = colliderVelocity(cut.container.colliders, solid, faceCentre(cell, axis))[axis] - hold.velocity;
  bool isCut = isNearThinWall(cut, index) && isLinkCut(cut, axis, index);
  if (distance > 0.0f && !isCut) {
    hold.tie = diffusion * missingDrag(cut, axis, cell, distance, slip);
    hold.inertia += hold.tie;
    hold.residual += hold.tie * lag;
  } else {
    hold.tie = 1.0f - slip;
    hold.grip = isCut ? -hold.tie : hold.tie;
    hold.velocity += hold.tie * lag;
    hold.inertia = 0.0f;
    hold.residual = 0.0f;
  }
  return hold;
}

inline void holdFaces(IN(HoldFacesArgs) args, uint item) {
  uint index = cellOfItem(args.system.rows, item);
  bool isClear =
      args.inletCount == 0u && args.cut.openShare.at[index] > 0.999f &&
      (colliderCount(args.cut.container.colliders) == 0u || args.cut.solidDistance.at[index] > 2.5f);
  ivec3 cell = isClear ? ivec3(0) : cellAt(args.cut.grid, index);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.cut.grid, axis, index);
    FaceHold hold = isClear ? freeFace(args, axis, index) : holdOnFace(args, axis, index, cell);
    args.forced.at[face] += hold.velocity - args.flow.at[face];
    args.flow.at[face] = hold.velocity;
    args.grip.at[face] = hold.grip;
    args.system.inertia.at[face] = hold.inertia;
    args.ties.at[face] = hold.tie;
    args.system.equations[axis].rightSide.at[index] = hold.residual;
  }
}
KERNEL(holdFaces, HoldFacesArgs, 60)

END_KERNELS

#endif
