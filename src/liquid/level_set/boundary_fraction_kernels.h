// The liquid fraction beside sloping colliders, corrected so that liquid at rest has a level surface.
//
// The fraction is liquid over open space, both weighted by the P2G kernel. On a sloping bank more of the open
// space lies above a cell's centre than below, so the fraction reads low and the surface would dip; under an
// overhang it reads high. The correction finds the level that the cell's liquid would reach in the open space
// around it, filling half-cell layers from the lowest, and takes the fraction that this level gives with no
// collider near. For a level surface that is exact at any depth.
#ifndef MENISCUS_LIQUID_LEVEL_SET_BOUNDARY_FRACTION_KERNELS_H
#define MENISCUS_LIQUID_LEVEL_SET_BOUNDARY_FRACTION_KERNELS_H

#include "liquid/boundary/cut_cell_kernels.h"

BEGIN_KERNELS

struct CorrectBoundaryFractionArgs {
  CutFields cut;
  Uints rows;
  Floats fraction;
  Floats correctedFraction;
  int upAxis;
  int upSign;
};

/// To one of the five by five cells that lie `height` above a cell.
inline ivec3 offsetInLayer(IN(CorrectBoundaryFractionArgs) args, int first, int second, int height) {
  int up = height * args.upSign;
  return args.upAxis == 0   ? ivec3(up, first, second)
         : args.upAxis == 1 ? ivec3(first, up, second)
                            : ivec3(first, second, up);
}

/// The least and the greatest fraction among roomy cells at a cell's height, up to four away; x > y if there
/// is none.
inline vec2 fractionsBeside(IN(CorrectBoundaryFractionArgs) args, uint cell) {
  const float roomyShare = 0.2f;
  IN(Grid) grid = args.cut.grid;
  vec2 range = vec2(1.0f, 0.0f);
  for (int place = 0; place < 25; ++place) {
    ivec3 step = offsetInLayer(args, place % 5 - 2, place / 5 - 2, 0);
    if (args.cut.thin.exist != 0u && (isHidden(hiddenFrom(args.cut, cell), step) ||
                                      isHidden(hiddenFrom(args.cut, neighbourOf(grid, cell, step)), step)))
      continue;
    uint other = neighbourOf(grid, cell, 2 * step);
    if (args.cut.openShare.at[other] < roomyShare) continue;
    float fraction = min(args.fraction.at[other], 1.0f);
    range = vec2(min(range.x, fraction), max(range.y, fraction));
  }
  return range;
}

/// What the open sites among `sites` add to a cell's open share, in the layer `height` cells above it.
inline float openShareOfLayer(IN(CorrectBoundaryFractionArgs) args, uint cell, int height, uint sites) {
  uvec4 hidden = hiddenFrom(args.cut, cell);
  float weight = 0.0f;
  // A cell that is two away along two axes is out of reach.
  int reach = abs(height) == 2 ? 1 : 2;
  for (int second = -reach; second <= reach; ++second) {
    int width = abs(second) == 2 ? 1 : reach;
    for (int first = -width; first <= width; ++first) {
      ivec3 offset = offsetInLayer(args, first, second, height);
      weight += weightOfCell(args.cut, cell, hidden, neighbourOf(args.cut.grid, cell, offset), offset, sites);
    }
  }
  return weight / particlesPerCell;
}

inline float fractionOfLevel(IN(CorrectBoundaryFractionArgs) args, uint cell, float liquid) {
  uint lowSites = uvec3(0x55u, 0x33u, 0x0fu)[args.upAxis];
  if (args.upSign < 0) lowSites ^= 255u;
  Bounds walls = wallsOf(args.cut.container);
  float centre = cellCentre(cellAt(args.cut.grid, cell))[args.upAxis];
  float wet = 0.0f;
  float whole = 0.0f;
  for (int layer = 0; layer < 8; ++layer) {
    float height = 0.5f * float(layer) - 1.75f;
    float along = centre + float(args.upSign) * height;
    if (along < walls.low[args.upAxis] || along > walls.high[args.upAxis]) continue;
    float weight = 4.0f * splineWeight(height) + splineWeight(height - 0.5f) + splineWeight(height + 0.5f);
    whole += weight;
    if (liquid <= 0.0f) continue;
    float room =
        openShareOfLayer(args, cell, (layer + 1) / 2 - 2, layer % 2 == 1 ? lowSites : lowSites ^ 255u);
    wet += weight * min(liquid / max(room, 1e-10f), 1.0f);
    liquid -= room;
  }
  return wet / max(whole, 1e-10f);
}

inline void correctBoundaryFraction(IN(CorrectBoundaryFractionArgs) args, uint item) {
  const float reach = 2.2f;  // From further away a collider takes nothing to speak of from the open share.
  uint cell = cellOfItem(args.rows, item);
  float fraction = args.fraction.at[cell];
  args.correctedFraction.at[cell] = fraction;
  if (fraction == 0.0f || args.cut.solidDistance.at[cell] > reach) return;
  vec2 beside = fractionsBeside(args, cell);
  if (beside.x > beside.y || beside.x > 0.98f) return;

  // The correction assumes level liquid, which a lone drop on a floor or a bubble under a hull is not. So it
  // is bounded by the fractions of the cells beside this one.
  const float leeway = 8.0f;  // No bound beside a cell that is over a third liquid, or over a third air.
  float least = min(fraction, 1.0f - leeway * (1.0f - beside.x) * (1.0f - beside.x));
  float most = max(fraction, leeway * beside.y * beside.y);
  if (least == most) return;
  float liquid = fraction * max(args.cut.openShare.at[cell], leastOpenShare);
  args.correctedFraction.at[cell] = clamp(fractionOfLevel(args, cell, liquid), least, most);
}
KERNEL(correctBoundaryFraction, CorrectBoundaryFractionArgs, 100)

END_KERNELS

#endif
