#ifndef MENISCUS_LIQUID_BOUNDARY_CUT_FIELDS_H
#define MENISCUS_LIQUID_BOUNDARY_CUT_FIELDS_H

#include "liquid/boundary/container.h"

BEGIN_KERNELS

/// The stored distance to solids is cut off here, which is beyond every stencil.
const float solidHorizon = 4.0f;
/// A solid covers part of a face only within this of the centres on either side.
const float faceReach = 1.2f;

/// The container on the grid. The fields after `openShare` last only if there are solids.
struct CutFields {
  Grid grid;
  Container container;
  Floats openArea;   ///< On faces, from 0 to 1.
  Floats openShare;  ///< The smoothed density, from 0 to 1, that a full container would have.
  Floats solidDistance;
  Uints nearestSolid;    ///< It also owns the solid part of the cell's three low faces.
  Uints sites;           ///< See siteOpenness.
  Floats weightOfSites;  ///< For each cell within two, and each set of its sites: their fractionWeight.
};

BUFFER(CellRegions, CellRegion)

/// The share of a face that solids cover.
inline float solidArea(IN(CutFields) cut, ivec3 cell, int axis) {
  uint face = faceIndex(cut.grid, axis, cellIndex(cut.grid, cell));
  return areaWithinWalls(wallsOf(cut.container), cell, axis) - cut.openArea.at[face];
}

END_KERNELS

#endif
