// Extrapolation and G2P beside thin walls, where a face has a value for only one side.
//
// The ordinary kernels run first, and these do their work again near the walls. Particles read a local copy
// of the faces around their cell, in which those beyond the wall are ghosts: extended from their own side, so
// that the normal velocity relative to the wall passes through zero at its true place.
#ifndef MENISCUS_LIQUID_THIN_WALLS_THIN_G2P_KERNELS_H
#define MENISCUS_LIQUID_THIN_WALLS_THIN_G2P_KERNELS_H

#include "liquid/thin_walls/thin_density_kernels.h"
#include "liquid/transfer/g2p_kernels.h"
#include "liquid/transfer/known_faces.h"

BEGIN_KERNELS

struct ExtrapolateOwnSideArgs {
  CutFields cut;
  Uints rows;
  Floats before;
  Floats after;
  int components;
};

inline void extrapolateOwnSide(IN(ExtrapolateOwnSideArgs) args, uint item) {
  IN(Grid) grid = args.cut.grid;
  uint cell = cellOfItem(args.rows, item);
  for (int component = 0; component < args.components && isNearThinWall(args.cut, cell); ++component) {
    uint face = faceIndex(grid, component, cell);
    if (args.before.at[face] != 0.0f || args.after.at[face] == 0.0f) continue;
    vec2 sum = vec2(0.0f);
    for (int way = 0; way < 6 && !isLinkCut(args.cut, component % 3, cell); ++way) {
      int axis = way >> 1;
      float value = faceValue(grid, args.before, component, cell, acrossFace(axis, way & 1));
      bool isParted = axis != component % 3 &&
                      isLinkCut(args.cut, axis, neighbourOf(grid, cell, (way & 1) * axisStep(axis)));
      if (value != 0.0f && !isParted) sum += vec2(value, 1.0f);
    }
    args.after.at[face] = knownWhere(sum.y > 0.0f, sum.x / max(sum.y, 1.0f));
  }
}
KERNEL(extrapolateOwnSide, ExtrapolateOwnSideArgs, 10)

struct G2pOwnSideArgs {
  CutFields cut;
  G2pArgs transfer;
  Bins bins;
  Uints rows;
  ParticleHomes homes;
  Floats released;  ///< See release_kernels.h.
};

/// The velocity on a cell's face whose link is cut, as that cell's side has it.
inline float velocityOnCutFace(IN(CutFields) cut, Floats velocity, ivec3 cell, int axis, int side,
                               bool isReleased) {
  IN(ColliderSet) colliders = cut.container.colliders;
  uint index = cellIndex(cut.grid, cell);
  ivec3 above = cell + side * axisStep(axis);
  uint wall = cut.faceOwner.at[faceIndex(cut.grid, axis, cellIndex(cut.grid, above))];
  float ofWall = thinWallVelocity(colliders, wall, faceCentre(above, axis))[axis];
  vec3 normal = vectorOfCell(cut.grid, cut.thin.normal, index);
  float outward = float(2 * side - 1) * normal[axis];
  // In a corner, the nearest wall may not be the one that cuts this link.
  if (outward > -0.05f) return ofWall;

  vec3 relative = vec3(0.0f);
  for (int other = 0; other < 3; ++other) {
    ivec3 away = cell + int(normal[other] > 0.0f) * axisStep(other);
    if (isLinkCut(cut, other, cellIndex(cut.grid, away))) continue;
    relative[other] = velocity.at[faceIndex(cut.grid, other, cellIndex(cut.grid, away))] -
                      thinWallVelocity(colliders, wall, faceCentre(away, other))[other];
  }
  float gap =
      max(cut.thin.distance.at[index] - dot(normal, vectorOfCell(cut.grid, cut.thin.anchor, index)), 0.0f);
  float across = dot(normal, relative);
  float acrossOnFace = across * (gap + 0.5f * outward) / (gap + 0.5f * dot(normal * normal, abs(normal)));
  if (isReleased && across > 0.0f) acrossOnFace = across;
  return ofWall + normal[axis] * acrossOnFace +
         colliderSurface(colliders, wall).slip * (relative[axis] - normal[axis] * across);
}

/// The faces of one component that a cell's particles read: 4 along its axis, by 3, by 3.
const int patchFaces = 36;
struct FacePatch {
  float values[patchFaces];
};

inline ivec3 offsetInPatch(int axis, int face) {
  return (face % 4 - 1) * axisStep(axis) + (face / 4 % 3 - 1) * axisStep(firstAcross(axis)) +
         (face / 12 - 1) * axisStep(secondAcross(axis));
}

const int unknownFace = 0;
const int seenFace = 1;
const int cutFace = 2;
const int ghostFace = 3;  ///< And one more for each further layer.

/// The mean of the neighbours that were known before `layer`, and then how many there are.
inline vec2 meanOfNeighbours(IN(FacePatch) faces, int kinds[patchFaces], int face, int layer) {
  ivec3 place = ivec3(face % 4, face / 4 % 3, face / 12);
  vec2 sum = vec2(0.0f);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      ivec3 other = place + acrossFace(axis, side);
      if (other[axis] < 0 || other[axis] >= (axis == 0 ? 4 : 3)) continue;
      uint number = numberInBox(ivec3(4, 3, 3), other);
      if (kinds[number] != unknownFace && kinds[number] < layer) sum += vec2(faces.values[number], 1.0f);
    }
  }
  return vec2(sum.x / max(sum.y, 1.0f), sum.y);
}

/// With `isChange` the field is FLIP's change of velocity, which has no boundary condition.
OUT_OF_LINE FacePatch patchSeenFrom(IN(CutFields) cut, IN(Visibility) view, ivec3 cell, Floats field,
                                    int axis, bool isChange, bool isReleased) {
  FacePatch faces;
  int kinds[patchFaces];
  int unknown = 0;
  uint own = cellIndex(cut.grid, cell);
  for (int face = 0; face < patchFaces; ++face) {
    ivec3 high = cell + offsetInPatch(axis, face);
    uint index = neighbourOf(cut.grid, own, high - cell);
    bool seesLow = isSeenFrom(view, high - axisStep(axis));
    bool seesHigh = isSeenFrom(view, high);
    kinds[face] = !seesLow && !seesHigh          ? unknownFace
                  : !isLinkCut(cut, axis, index) ? seenFace
                  : isChange                     ? unknownFace
                                                 : cutFace;
    faces.values[face] = kinds[face] == seenFace ? field.at[faceIndex(cut.grid, axis, index)] : 0.0f;
    unknown += int(kinds[face] == unknownFace);
    if (kinds[face] != cutFace) continue;
    int side = int(seesLow && (!seesHigh || view.home[axis] < high[axis]));
    faces.values[face] = velocityOnCutFace(cut, field, high - side * axisStep(axis), axis, side, isReleased);
  }

  uint home = cellIndex(cut.grid, view.home);
  uint wall = cut.nearestSolid.at[home];
  float gap = cut.solidDistance.at[home];
  float kept = isChange ? 1.0f
                        : mix(-clamp((1.0f - gap) / max(gap, 0.5f), 0.0f, 1.0f), 1.0f,
                              colliderSurface(cut.container.colliders, wall).slip);
  for (int layer = ghostFace; layer < ghostFace + 4 && unknown > 0; ++layer) {
    for (int face = 0; face < patchFaces; ++face) {
      if (kinds[face] != unknownFace) continue;
      int inward = face % 4 < 2 ? 1 : -1;
      if (kinds[face + inward] == cutFace && kinds[face + 2 * inward] == seenFace) {
        faces.values[face] = 2.0f * faces.values[face + inward] - faces.values[face + 2 * inward];
      } else {
        vec2 mean = meanOfNeighbours(faces, kinds, face, layer);
        if (mean.y == 0.0f) continue;
        faces.values[face] = mean.x;
        if (layer == ghostFace && kept < 1.0f)
          faces.values[face] = mix(thinWallVelocity(cut.container.colliders, wall,
                                                    faceCentre(cell + offsetInPatch(axis, face), axis))[axis],
                                   mean.x, kept);
      }
      kinds[face] = layer;
      --unknown;
    }
  }
  return faces;
}

/// As sampleFaces.
inline FaceSample samplePatch(IN(FacePatch) faces, IN(Stencil) stencil, int axis) {
  Moments planes[4];
  FloatN inner[4];
  for (int node = 0; node < 4; ++node) {
    Moments lines[3];
    for (int line = 0; line < 3; ++line) {
      int first = node + 12 * line;
      lines[line] = overCentres(stencil.axes[firstAcross(axis)], faces.values[first], faces.values[first + 4],
                                faces.values[first + 8]);
    }
    planes[node] = overCentres(stencil.axes[secondAcross(axis)], lines[0].sum, lines[1].sum, lines[2].sum);
    inner[node] =
        overCentres(stencil.axes[secondAcross(axis)], lines[0].first, lines[1].first, lines[2].first).sum;
  }
  vec4 sums = vec4(0.0f);
  for (int node = 0; node < 4; ++node)
    sums += stencil.axes[axis].faces[node] *
            vec4(float(node - 1) * planes[node].sum, inner[node], planes[node].first, planes[node].sum);

  FaceSample result;
  result.value = sums.w;
  for (int i = 0; i < 3; ++i) {
    int along = componentAxes(axis)[i];
    result.gradient[along] =
        4.0f * (sums[i] - (stencil.axes[along].within - (i == 0 ? 0.0f : 0.5f)) * sums.w);
  }
  return result;
}

/// As carriedShare.
inline float carriedOnOwnSide(IN(G2pOwnSideArgs) args, IN(Visibility) view, ivec3 cell, IN(Stencil) stencil) {
  uint home = cellIndex(args.cut.grid, view.home);
  if (args.cut.openShare.at[home] < narrowestShare) return 0.0f;
  if (isCarriedWhole(args.transfer, home)) return 1.0f;
  vec2 sum = vec2(0.0f, 1e-10f);
  for (uint other = 0u; other < 27u; ++other) {
    ivec3 place = cellOfBox(ivec3(3), other);
    if (!isSeenFrom(view, cell + place - 1)) continue;
    sum += stencil.axes[0].centres[place.x] * stencil.axes[1].centres[place.y] *
           stencil.axes[2].centres[place.z] *
           vec2(cellValue(args.cut.grid, args.transfer.fraction, stencil.cell, place - 1), 1.0f);
  }
  vec2 range = args.transfer.flightRange;
  return clamp((sum.x / sum.y - range.x) / (range.y - range.x), 0.0f, 1.0f);
}

/// Particles with no home fly. Under water they are buoyed up, and so coast.
inline void g2pOwnSide(IN(G2pOwnSideArgs) args, uint item) {
  IN(G2pArgs) transfer = args.transfer;
  uint index = cellOfItem(args.rows, item);
  if (!isNearThinWall(args.cut, index)) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  ParticleRange range = particlesOfCell(args.bins, index);
  // FLIP's change has no boundary condition, and beside a wall that races through the grid its errors grow.
  // So affine FLIP gives way to APIC by as much as the wall moves.
  vec3 ofWall =
      colliderVelocity(args.cut.container.colliders, args.cut.nearestSolid.at[index], cellCentre(cell));
  float sweptShare = transfer.hasAffine != 0u ? transfer.step.at[0].duration * length(ofWall) : 0.0f;
  for (uint homes = args.homes.ofCell.at[index]; homes != 0u; homes &= homes - 1u) {
    uint home = uint(findLSB(homes));
    Visibility view = {cell + (home == noHome ? ivec3(0) : offsetOfHome(home)), uvec4(~0u)};
    uint homeIndex = cellIndex(args.cut.grid, view.home);
    if (home != noHome) view.hidden = hiddenFrom(args.cut, homeIndex);
    FacePatch patches[6];
    for (int i = 0; i < (transfer.flip.ratio > 0.0f ? 6 : 3); ++i) {
      Floats field = transfer.velocity;
      if (i >= 3) field = transfer.change;
      patches[i] =
          patchSeenFrom(args.cut, view, cell, field, i % 3, i >= 3, args.released.at[homeIndex] != 0.0f);
    }

    for (uint particle = range.begin; particle < range.end; ++particle) {
      if (args.homes.ofParticle.at[particle] != home) continue;
      vec3 within = placeInCell(transfer.source, particle);
      vec3 inHome = clamp(within + vec3(cell - view.home), 0.0f, 1.0f);
      Stencil stencil = stencilIn(index, within.x, within.y, within.z);
      Surroundings at;
      at.carried = home == noHome ? 0.0f : carriedOnOwnSide(args, view, cell, stencil);
      vec3 offWall = at.carried * shiftOffWall(args.cut, args.homes, view.home, within + vec3(cell));
      bool coasts = home == noHome && isCarriedWhole(transfer, index);
      if (coasts) at.carried = 1.0f;
      FaceSample flow[3];
      for (int axis = 0; axis < 3; ++axis) {
        flow[axis] = samplePatch(patches[axis], stencil, axis);
        if (!coasts) continue;
        flow[axis].value = velocityOf(transfer.source, particle)[axis];
        for (int i = 0; i < 3; ++i) flow[axis].gradient[i] = 0.0f;
      }
      at.flipShare = coasts ? 0.0f : max(flipShareAt(transfer, flow[0], flow[1], flow[2]) - sweptShare, 0.0f);
      for (int axis = 0; axis < 3; ++axis) {
        at.flow = flow[axis];
        at.corner = float(tileCornerOf(transfer.source, particle)[axis]);
        at.change = at.flipShare > 0.0f ? samplePatch(patches[3 + axis], stencil, axis).value : 0.0f;
        at.shift =
            home == noHome ? 0.0f : sampleShift(transfer, homeIndex, axis, inHome[axis]) + offWall[axis];
        advanceAlong(transfer, axis, particle, at);
      }
    }
  }
}
KERNEL(g2pOwnSide, G2pOwnSideArgs, 500)

END_KERNELS

#endif
