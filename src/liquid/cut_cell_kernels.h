// The container as the grid sees it.
#ifndef MENISCUS_LIQUID_CUT_CELL_KERNELS_H
#define MENISCUS_LIQUID_CUT_CELL_KERNELS_H

#include "liquid/container.h"
#include "liquid/spline.h"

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
inline float areaOutsideSolids(IN(Shapes) solids, vec3 centre, int axis) {
  const float skin = 1e-3f;  // A solid's side that lies exactly on a face closes it.
  float atCentre = nearestShape(solids, centre).distance - skin;
  if (abs(atCentre) > 1.0f) return atCentre > 0.0f ? 1.0f : 0.0f;
  float atCorner[4];
  for (int corner = 0; corner < 4; ++corner) {
    vec3 point = centre;
    point[(axis + 1) % 3] += corner == 1 || corner == 2 ? 0.5f : -0.5f;
    point[(axis + 2) % 3] += corner >= 2 ? 0.5f : -0.5f;
    atCorner[corner] = nearestShape(solids, point).distance - skin;
  }
  float area = 0.0f;
  for (int corner = 0; corner < 4; ++corner)
    area += 0.25f * positiveShare(atCentre, atCorner[corner], atCorner[(corner + 1) % 4]);
  return area;
}

inline float openAreaOf(IN(Container) container, ivec3 cell, int axis) {
  const float leastArea = 0.01f;  // Slivers only make the matrix worse.
  vec3 withinWalls = clamp(container.extent - vec3(cell), 0.0f, 1.0f);
  if (any(lessThan(cell, ivec3(0))) || cell[axis] == 0 || withinWalls[axis] == 0.0f) return 0.0f;
  float area = withinWalls[(axis + 1) % 3] * withinWalls[(axis + 2) % 3] *
               areaOutsideSolids(container.solids, faceCentre(cell, axis), axis);
  return area < leastArea ? 0.0f : area;
}

struct CutCellsArgs {
  Grid grid;
  Container container;
  Floats openArea;
  Floats solidDistance;
  Uints openSites;
};

inline void cutCells(IN(CutCellsArgs) args, uint item) {
  uint index = args.grid.first + item;
  ivec3 cell = cellAt(args.grid, index);
  for (int axis = 0; axis < 3; ++axis)
    args.openArea.at[faceIndex(args.grid, axis, index)] = openAreaOf(args.container, cell, axis);
  args.openSites.at[index] = openSites(args.container, cell);
  if (args.container.solids.count > 0u)
    args.solidDistance.at[index] = nearestShape(args.container.solids, cellCentre(cell)).distance;
}
KERNEL(cutCells, CutCellsArgs, 50)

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
  Grid grid;
  Uints openSites;
  Floats weightOfSites;  ///< For each cell within two, and each set of its sites: their fractionWeight.
  Floats openShare;
};

/// Counts the same sites that seeding fills, so liquid that starts at rest has no density error.
inline void measureOpenShare(IN(MeasureOpenShareArgs) args, uint item) {
  uint index = args.grid.first + item;
  ivec3 offset = cellAt(args.grid, index) - args.grid.low;
  if (!isInBox(args.grid.size - 4, offset - 2)) return;
  uvec3 stride = args.grid.stride;
  uint first = index - 2u * (stride.x + stride.y + stride.z);
  float weight = 0.0f;
  uint table = 0u;
  for (uint z = 0u; z < 5u; ++z) {
    for (uint y = 0u; y < 5u; ++y) {
      float line = 0.0f;
      for (uint x = 0u; x < 5u; ++x, table += 256u) {
        line += args.weightOfSites.at[table + args.openSites.at[first + x + y * stride.y + z * stride.z]];
      }
      weight += line;
    }
  }
  args.openShare.at[index] = weight / particlesPerCell;
}
KERNEL(measureOpenShare, MeasureOpenShareArgs, 60)

END_KERNELS

#endif
