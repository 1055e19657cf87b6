// The container on the grid, as cut_cell_kernels.h and link_kernels.h leave it.
#ifndef MENISCUS_LIQUID_BOUNDARY_CUT_FIELDS_H
#define MENISCUS_LIQUID_BOUNDARY_CUT_FIELDS_H

#include "liquid/boundary/container.h"

BEGIN_KERNELS

/// The stored distance to solids is cut off here, which is beyond every stencil.
const float solidHorizon = 4.0f;
/// A solid covers part of a face only within this of the centres on either side.
const float faceReach = 1.2f;

/// Read them through thin_walls/visibility.h. They last only if some solid is thin.
struct ThinWallFields {
  Uints flags;
  Uints hidden;     ///< Four words a cell.
  Floats anchor;    ///< From the cell's centre.
  Floats distance;  ///< From the anchor to the nearest thin wall; these three are kept within `solidHorizon`
                    ///< of one.
  Floats normal;
  uint exist;
  uint unused;
};

/// The fields from `sites` on last only if there are solids.
struct CutFields {
  Grid grid;
  Container container;
  Floats openArea;       ///< On faces, from 0 to 1.
  Floats openShare;      ///< The smoothed density, from 0 to 1, that a full container would have.
  Floats weightOfSites;  ///< For each cell within two, and each set of its sites: their fractionWeight.
  Uints sites;  ///< Byte 0 has a bit for each site that is whole and at home, and byte 1 for each other open
                ///< site.
  Uints siteDetails;  ///< Of those others, in 16 bits each: the volume, and then the home.
  Floats solidDistance;
  Uints nearestSolid;
  Uints faceOwner;  ///< The solid that covers part of a face.
  ThinWallFields thin;
};

/// The share of a face that solids cover.
inline float solidArea(IN(CutFields) cut, ivec3 cell, int axis) {
  uint face = faceIndex(cut.grid, axis, cellIndex(cut.grid, cell));
  return areaWithinWalls(wallsOf(cut.container), cell, axis) - cut.openArea.at[face];
}

/// Of the solids' surface within a cell; it points out of them. A face on the domain's wall does not show it.
inline vec3 solidAreaVector(IN(CutFields) cut, ivec3 cell) {
  vec3 area;
  Bounds walls = wallsOf(cut.container);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    bool isAtWall = float(cell[axis]) <= walls.low[axis] || float(cell[axis] + 1) >= walls.high[axis];
    area[axis] = isAtWall ? 0.0f : solidArea(cut, cell, axis) - solidArea(cut, cell + axisStep(axis), axis);
  }
  return area;
}

/// A cell's faces are numbered by axis, the low one first.
inline bool isOpenToward(IN(CutFields) cut, uint cell, int face) {
  return faceValue(cut.grid, cut.openArea, face / 2, cell, (face % 2) * axisStep(face / 2)) > 0.0f;
}

inline float openAreaAlong(IN(CutFields) cut, uint cell, int axis) {
  return faceValue(cut.grid, cut.openArea, axis, cell, ivec3(0)) +
         faceValue(cut.grid, cut.openArea, axis, cell, axisStep(axis));
}

/// The mean over a cell's faces, by their open areas. It is zero along an axis that is closed.
inline vec3 velocityOnOpenFaces(IN(CutFields) cut, Floats velocity, uint cell) {
  vec3 mean;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    float flux = faceValue(cut.grid, cut.openArea, axis, cell, ivec3(0)) *
                     faceValue(cut.grid, velocity, axis, cell, ivec3(0)) +
                 faceValue(cut.grid, cut.openArea, axis, cell, axisStep(axis)) *
                     faceValue(cut.grid, velocity, axis, cell, axisStep(axis));
    mean[axis] = flux / max(openAreaAlong(cut, cell, axis), 1e-10f);
  }
  return mean;
}

/// The cell that a kernel's item stands for, when it runs over the octants whose first cells are listed.
inline uint cellOfOctants(Uints octants, uint item) {
  return octants.at[item / 64u] + numberInBox(ivec3(tileSide), cellOfBox(ivec3(4), item % 64u));
}

END_KERNELS

#endif
