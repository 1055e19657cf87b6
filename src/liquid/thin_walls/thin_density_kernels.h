// Density projection beside thin walls; see pressure/density_kernels.h.
//
// A particle gives no weight to cells beyond a wall, so the nearer it is to one, the less it counts.
// Particles could then pile up on the wall unseen, and the liquid would lose volume. So here each particle's
// hidden weight goes to the cells that it does see, and so does each site's. The weights then sum to one
// again, wherever a particle is.
#ifndef MENISCUS_LIQUID_THIN_WALLS_THIN_DENSITY_KERNELS_H
#define MENISCUS_LIQUID_THIN_WALLS_THIN_DENSITY_KERNELS_H

#include "liquid/pressure/density_kernels.h"
#include "liquid/thin_walls/thin_p2g_kernels.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

/// Hidden weights are summed as integers, so that their order does not matter. This many make a cell.
const float hiddenWeightUnits = 8192.0f;

struct TallyHiddenWeightsArgs {
  CutFields cut;
  Particles particles;
  Bins bins;
  Uints rows;
  ParticleHomes homes;
  Floats fraction;
};

/// Spreads the hidden weight of a point, which has this share of a particle's volume, over the cells that it
/// sees.
inline void addHiddenWeight(IN(TallyHiddenWeightsArgs) args, Uints sums, uint index, vec3 point, uint home,
                            float share) {
  IN(Grid) grid = args.cut.grid;
  ivec3 cell = ivec3(floor(point));
  if (home == noHome) return;
  uint homeIndex = neighbourOf(grid, index, offsetOfHome(home));
  if (args.fraction.at[homeIndex] == 0.0f) return;
  uvec4 hidden = hiddenFrom(args.cut, homeIndex);
  uint first = numberInBox(ivec3(5), 1 - offsetOfHome(home));
  vec3 within = point - vec3(cell);
  vec3 below = 0.5f * (1.0f - within) * (1.0f - within);
  vec3 above = 0.5f * within * within;
  mat3 splines = mat3(below, 1.0f - below - above, above);
  float weights[27];
  vec2 seen = vec2(0.0f, 1e-20f);  // The weights' sum, and that of their squares.
  UNROLL for (uint other = 0u; other < 27u; ++other) {
    ivec3 place = cellOfBox(ivec3(3), other);
    uint bit = first + numberInBox(ivec3(5), place);
    weights[other] = float(~hidden[int(bit >> 5u)] >> (bit & 31u) & 1u) * splines[place.x].x *
                     splines[place.y].y * splines[place.z].z;
    seen += vec2(weights[other], weights[other] * weights[other]);
  }
  // By the squares, which keeps it near and leaves most cells nothing to add.
  float scale = max(1.0f - seen.x, 0.0f) * share * (hiddenWeightUnits / particlesPerCell) / seen.y;
  for (uint other = 0u; other < 27u; ++other) {
    uint units = nearestUint(scale * weights[other] * weights[other]);
    uint target = units != 0u ? neighbourOf(grid, index, cellOfBox(ivec3(3), other) - 1) : 0u;
    if (isStored(target)) atomicAdd(sums.at[target], units);
  }
}

inline void tallyHiddenWeights(IN(TallyHiddenWeightsArgs) args, uint item) {
  const float reach = 1.6f;  // From further away, all of a cell's points together hide under a hundredth.
  uint index = cellOfItem(args.rows, item);
  if (!isNearThinWall(args.cut, index) || args.cut.thin.distance.at[index] > reach) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  ParticleRange range = particlesOfCell(args.bins, index);
  for (uint particle = range.begin; particle < range.end; ++particle)
    addHiddenWeight(args, args.homes.hiddenOfParticles, index, positionInCell(args.particles, particle),
                    args.homes.ofParticle.at[particle], shareOf(args.particles, particle));
  uint sites = args.cut.sites.at[index];
  for (uint open = (sites | sites >> 8u) & 255u; open != 0u; open &= open - 1u) {
    uint site = uint(findLSB(open));
    SiteDetails details = detailsOfSite(args.cut, index, site);
    addHiddenWeight(args, args.homes.hiddenOfSites, index, siteOf(cell, int(site)), details.home,
                    details.volume);
  }
}
KERNEL(tallyHiddenWeights, TallyHiddenWeightsArgs, 100)

/// The grid's shift is zero at the wall, and cannot break up a pile there. So while a home's particles hide
/// more than its sites do, those nearest the wall are moved off it.
inline vec3 shiftOffWall(IN(CutFields) cut, IN(ParticleHomes) homes, ivec3 home, vec3 point) {
  const float longest = 0.2f;
  const float leastExcess = 0.1f;  // Less is the noise of particles that are evenly spread.
  uint index = cellIndex(cut.grid, home);
  if (!isNearThinWall(cut, index)) return vec3(0.0f);
  float excess =
      (float(homes.hiddenOfParticles.at[index]) - float(homes.hiddenOfSites.at[index])) / hiddenWeightUnits;
  vec3 normal = vectorOfCell(cut.grid, cut.thin.normal, index);
  float gap = cut.thin.distance.at[index] + dot(normal, point - anchorOf(cut, home));
  return clamp(excess - leastExcess, 0.0f, longest) * clamp(1.0f - gap, 0.0f, 1.0f) * normal;
}

struct BuildDensityAtThinWallsArgs {
  CutFields cut;
  Equation equation;
  ParticleHomes homes;
  Floats fraction;
  Floats pressure;
  vec3 gravity;
  float deepPressure;
};

/// A cell's density in x and its open share in y, with their hidden weights.
inline vec2 wholeWeights(IN(BuildDensityAtThinWallsArgs) args, uint cell) {
  float share = max(args.cut.openShare.at[cell], leastOpenShare);
  vec2 weights = vec2(args.fraction.at[cell] * share, share);
  if (weights.x == 0.0f || !isNearThinWall(args.cut, cell)) return weights;
  return weights +
         vec2(args.homes.hiddenOfParticles.at[cell], args.homes.hiddenOfSites.at[cell]) / hiddenWeightUnits;
}

/// Replaces the right side that `buildDensityEquation` has left.
inline void buildDensityAtThinWalls(IN(BuildDensityAtThinWallsArgs) args, uint item) {
  IN(Grid) grid = args.cut.grid;
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  if (!isNearThinWall(args.cut, cell) || args.equation.matrix.diagonal.at[cell] == 0.0f) return;
  float emptiest = 1.0f;
  float area = 0.0f;
  for (int face = 0; face < 6; ++face) {
    ivec3 outward = acrossFace(face >> 1, face & 1);
    uint above = neighbourOf(grid, cell, max(outward, 0));
    float open = args.cut.openArea.at[faceIndex(grid, face >> 1, above)];
    area += open;
    vec2 other = wholeWeights(args, neighbourOf(grid, cell, outward));
    // Under an overhang the surface may be just above, with no cell to show it.
    bool isOverhead = dot(vec3(outward), args.gravity) < -0.5f * length(args.gravity);
    if (open > 0.0f)
      emptiest = min(emptiest, other.x / other.y);
    else if (isOverhead && !isClearOfSurface(args.pressure.at[cell], args.deepPressure))
      emptiest = 0.0f;
  }

  vec2 own = wholeWeights(args, cell);
  storeRightSide(args.equation, cell, densitySource(own.x / own.y, emptiest, own.y, area));
}
KERNEL(buildDensityAtThinWalls, BuildDensityAtThinWallsArgs, 20)

END_KERNELS

#endif
