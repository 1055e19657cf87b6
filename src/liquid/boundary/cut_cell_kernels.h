// Cut cells: the container as the grid sees it.
//
// A face gets the share of its area that is open to liquid, which weights its term in the pressure equation
// (Batty, Bertails and Bridson 2007; Ng, Min and Gibou 2009). A cell gets its open share: the particle
// density that it would measure if all the open space around it were full. The liquid fraction is the
// measured density over that, so liquid beside a wall does not read as thin.
#ifndef MENISCUS_LIQUID_BOUNDARY_CUT_CELL_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_CUT_CELL_KERNELS_H

#include "liquid/boundary/cut_fields.h"
#include "liquid/transfer/spline.h"

BEGIN_KERNELS

/// The share of a triangle on which a linear function with these corner values is positive.
inline float positiveShare(float a, float b, float c) {
  float low = min(a, min(b, c));
  float high = max(a, max(b, c));
  float middle = a + b + c - low - high;
  if (low >= 0.0f) return 1.0f;
  if (high <= 0.0f) return 0.0f;
  if (middle <= 0.0f) return high * high / ((high - low) * (high - middle));
  return 1.0f - low * low / ((high - low) * (middle - low));
}

/// The share of a face that no solid covers, from four triangles around its centre.
inline float areaOutsideSolids(IN(ColliderSet) colliders, vec3 centre, int axis) {
  const float skin = 1e-3f;  // A solid's side that lies exactly on a face closes it.
  float atCentre = nearestCollider(colliders, centre).distance - skin;
  if (abs(atCentre) > 0.8f) return atCentre > 0.0f ? 1.0f : 0.0f;
  float atCorner[4];
  for (int corner = 0; corner < 4; ++corner) {
    vec3 point = centre;
    point[(axis + 1) % 3] += corner == 1 || corner == 2 ? 0.5f : -0.5f;
    point[(axis + 2) % 3] += corner >= 2 ? 0.5f : -0.5f;
    atCorner[corner] = nearestCollider(colliders, point).distance - skin;
  }
  float area = 0.0f;
  for (int corner = 0; corner < 4; ++corner)
    area += 0.25f * positiveShare(atCentre, atCorner[corner], atCorner[(corner + 1) % 4]);
  return area;
}

inline float openAreaOf(IN(Container) container, ivec3 cell, int axis) {
  const float leastArea = 0.01f;  // Slivers only make the matrix worse.
  float area = areaWithinWalls(wallsOf(container), cell, axis);
  if (area > 0.0f) area *= areaOutsideSolids(container.colliders, faceCentre(cell, axis), axis);
  return area < leastArea ? 0.0f : area;
}

/// Each site's openness, from 0 to 15; byte b holds bit b of all eight. Beside a fixed solid it is all or
/// nothing, as in seeding, so liquid that starts at rest has no density error. Beside a moving one it is
/// gradual, so that density does not jump as sites pass in and out.
inline uint siteOpenness(IN(Container) container, ivec3 cell, bool isGradual) {
  if (!isGradual) return openSites(container, cell) * 0x01010101u;
  uint planes = 0u;
  for (int site = 0; site < 8; ++site) {
    vec3 point = siteOf(cell, site);
    if (!isWithin(wallsOf(container), point)) continue;
    float openness = clamp(0.5f + 2.0f * nearestCollider(container.colliders, point).distance, 0.0f, 1.0f);
    uint level = uint(30.0f * openness + 1.0f) / 2u;  // The nearest fifteenth.
    planes |= (level * 0x00204081u & 0x01010101u) << uint(site);
  }
  return planes;
}

struct CutCellsArgs {
  CutFields cut;
  Uints isSolidMoving;
  CellRegion region;
};

inline void cutCells(IN(CutCellsArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  uint index = cellIndex(args.cut.grid, cell);
  Container container = args.cut.container;
  bool isBesideMoving = false;
  bool isBuried = false;
  if (colliderCount(container.colliders) > 0u) {
    NearestShape solid = nearestCollider(container.colliders, cellCentre(cell));
    args.cut.solidDistance.at[index] = min(solid.distance, solidHorizon);
    args.cut.nearestSolid.at[index] = solid.index;
    if (solid.distance > 1.2f) container.colliders = withoutColliders(container.colliders);
    isBesideMoving = abs(solid.distance) < 0.8f && args.isSolidMoving.at[solid.index] != 0u;
    isBuried = solid.distance < -1.2f;
  }
  bool isClear = colliderCount(container.colliders) == 0u &&
                 isWithin(growBounds(wallsOf(container), -0.5f), cellCentre(cell));
  for (int axis = 0; axis < 3; ++axis) {
    args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] = isClear ? 1.0f
                                                                  : isBuried
                                                                      ? 0.0f
                                                                      : openAreaOf(container, cell, axis);
  }
  args.cut.sites.at[index] = isClear ? ~0u : isBuried ? 0u : siteOpenness(container, cell, isBesideMoving);
}
KERNEL(cutCells, CutCellsArgs, 100)

/// What a particle this far from a cell's centre adds to the mean weight on the cell's six faces.
inline float fractionWeight(vec3 offset) {
  vec3 centred;
  vec3 onFaces;
  for (int axis = 0; axis < 3; ++axis) {
    centred[axis] = splineWeight(offset[axis]);
    onFaces[axis] = splineWeight(offset[axis] - 0.5f) + splineWeight(offset[axis] + 0.5f);
  }
  return dot(onFaces, vec3(centred.y * centred.z, centred.x * centred.z, centred.x * centred.y)) / 6.0f;
}

struct MeasureOpenShareArgs {
  CutFields cut;
  CellRegion region;
};

inline float weightOfCell(Floats weightOfSites, uint table, uint planes) {
  if (planes == (planes & 255u) * 0x01010101u) return weightOfSites.at[table + (planes & 255u)];
  float weight = 0.0f;
  UNROLL for (uint bit = 0u; bit < 4u; ++bit) {
    weight += float(1u << bit) / 15.0f * weightOfSites.at[table + (planes >> 8u * bit & 255u)];
  }
  return weight;
}

inline void measureOpenShare(IN(MeasureOpenShareArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  if (!isInBox(args.cut.grid.size - 4, cell - args.cut.grid.low - 2)) return;
  uint index = cellIndex(args.cut.grid, cell);
  bool isFarFromSolids =
      colliderCount(args.cut.container.colliders) == 0u || args.cut.solidDistance.at[index] > 3.0f;
  if (isFarFromSolids && isWithin(growBounds(wallsOf(args.cut.container), -2.0f), cellCentre(cell))) {
    args.cut.openShare.at[index] = 1.0f;
    return;
  }

  if (!isFarFromSolids && args.cut.solidDistance.at[index] < -3.0f) {
    args.cut.openShare.at[index] = 0.0f;
    return;
  }

  float weight = 0.0f;
  for (uint z = 0u; z < 5u; ++z) {
    for (uint y = 0u; y < 5u; ++y) {
      // A cell that is two away along two axes is out of reach.
      uint farAxes = (y % 4u == 0u ? 1u : 0u) + (z % 4u == 0u ? 1u : 0u);
      if (farAxes == 2u) continue;
      float line = 0.0f;
      for (uint x = farAxes; x < 5u - farAxes; ++x) {
        uint table = 256u * (x + 5u * (y + 5u * z));
        line += weightOfCell(args.cut.weightOfSites, table,
                             args.cut.sites.at[neighbourOf(args.cut.grid, index, ivec3(x, y, z) - 2)]);
      }
      weight += line;
    }
  }
  args.cut.openShare.at[index] = weight / particlesPerCell;
}
KERNEL(measureOpenShare, MeasureOpenShareArgs, 60)

struct CloseCrevicesArgs {
  CutFields cut;
  CellRegion region;
};

/// A gap too narrow to hold particles would read as air, and drain the liquid around it.
inline void closeCrevices(IN(CloseCrevicesArgs) args, uint item) {
  const float narrowest = 0.05f;
  uint index = cellIndex(args.cut.grid, args.region.low + cellOfBox(args.region.size, item));
  if (colliderCount(args.cut.container.colliders) == 0u || args.cut.solidDistance.at[index] > 1.2f) return;
  for (int axis = 0; axis < 3; ++axis) {
    float share = min(args.cut.openShare.at[index],
                      cellValue(args.cut.grid, args.cut.openShare, index, -axisStep(axis)));
    if (share < narrowest) args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] = 0.0f;
  }
}
KERNEL(closeCrevices, CloseCrevicesArgs, 5)

END_KERNELS

#endif
