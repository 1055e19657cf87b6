// Cut cells: the container as the grid sees it.
//
// A face gets the share of its area that is open to liquid, which weights its term in the pressure equation
// (Batty, Bertails and Bridson 2007; Ng, Min and Gibou 2009). A cell gets its open share: the particle
// density that it would measure if all the open space around it were full. The liquid fraction is the
// measured density over that, so liquid beside a wall does not read as thin.
#ifndef MENISCUS_LIQUID_BOUNDARY_CUT_CELL_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_CUT_CELL_KERNELS_H

#include "liquid/boundary/sites.h"
#include "liquid/thin_walls/visibility.h"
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

/// The share of a face that no thick solid covers, from four triangles around its centre.
inline float areaOutsideSolids(IN(ColliderSet) colliders, ColliderList thick, vec3 centre, int axis) {
  const float skin = 1e-3f;  // A solid's side that lies exactly on a face closes it.
  float atCentre = nearestInList(colliders, thick, centre).distance - skin;
  if (abs(atCentre) > 0.8f) return atCentre > 0.0f ? 1.0f : 0.0f;
  float atCorner[4];
  for (int corner = 0; corner < 4; ++corner) {
    vec3 point = centre;
    point[(axis + 1) % 3] += corner == 1 || corner == 2 ? 0.5f : -0.5f;
    point[(axis + 2) % 3] += corner >= 2 ? 0.5f : -0.5f;
    atCorner[corner] = nearestInList(colliders, thick, point).distance - skin;
  }
  float area = 0.0f;
  for (int corner = 0; corner < 4; ++corner)
    area += 0.25f * positiveShare(atCentre, atCorner[corner], atCorner[(corner + 1) % 4]);
  return area;
}

/// Slivers only make the matrix worse.
inline float keptArea(float area) { return area < 0.01f ? 0.0f : area; }

inline float openAreaOf(IN(Container) container, ColliderList thick, ivec3 cell, int axis) {
  float area = areaWithinWalls(wallsOf(container), cell, axis);
  if (area > 0.0f) area *= areaOutsideSolids(container.colliders, thick, faceCentre(cell, axis), axis);
  return keptArea(area);
}

/// Every site starts at home.
inline void cutSites(IN(CutFields) cut, ColliderList near, ivec3 cell, uint index) {
  uint sites = 0u;
  uvec4 details = uvec4(0u);
  for (int site = 0; site < 8; ++site) {
    uint volume = siteVolume(cut.container, near, siteOf(cell, site));
    if (volume != 0u) sites |= (volume == wholeSite ? 1u : 256u) << uint(site);
    details[site / 2] |= (volume | ownHome << 8u) << uint(16 * (site % 2));
  }
  cut.sites.at[index] = sites;
  for (int word = 0; word < 4; ++word) cut.siteDetails.at[4u * index + uint(word)] = details[word];
}

struct CutCellsArgs {
  CutFields cut;
  Uints octants;
};

/// Thin solids count here only for the sites; link_kernels.h does the rest.
inline void cutCells(IN(CutCellsArgs) args, uint item) {
  IN(CutFields) cut = args.cut;
  IN(ColliderSet) colliders = cut.container.colliders;
  uint index = cellOfOctants(args.octants, item);
  ivec3 cell = cellAt(cut.grid, index);
  if (colliderCount(colliders) == 0u) {
    for (int axis = 0; axis < 3; ++axis)
      cut.openArea.at[faceIndex(cut.grid, axis, index)] =
          keptArea(areaWithinWalls(wallsOf(cut.container), cell, axis));
    return;
  }
  vec3 centre = cellCentre(cell);
  ColliderList near = collidersNear(colliders, centre, allColliders);
  NearestShape thick = nearestInList(colliders, ofKinds(near, thickColliders), centre);
  cut.solidDistance.at[index] = min(thick.distance, solidHorizon);
  cut.nearestSolid.at[index] = thick.index;

  // A site's home may be another cell even where its own is clear of every solid. A baked SDF may be half a
  // cell out.
  float thin = cut.thin.exist != 0u
                   ? nearestInList(colliders, ofKinds(near, thinColliders), centre).distance - 0.5f
                   : farAway;
  bool isClear = thick.distance > siteReach && thin > thinWallReach + 1.0f;
  bool isBuried = thick.distance < -siteReach;
  if (isBuried || (isClear && isWithin(growBounds(wallsOf(cut.container), -0.5f), centre))) {
    for (int axis = 0; axis < 3; ++axis) {
      cut.openArea.at[faceIndex(cut.grid, axis, index)] = isBuried ? 0.0f : 1.0f;
      if (isBuried) cut.faceOwner.at[faceIndex(cut.grid, axis, index)] = thick.index;
    }
    cut.sites.at[index] = isBuried ? 0u : 255u;
    return;
  }

  near.kinds = (thick.distance > siteReach ? 0u : thickColliders) | (thin > siteReach ? 0u : thinColliders);
  near = narrowedTo(colliders, near, centre, siteReach);
  for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(cut.grid, axis, index);
    cut.openArea.at[face] = openAreaOf(cut.container, ofKinds(near, thickColliders), cell, axis);
    if (near.first == near.end) continue;
    NearestShape owner =
        nearestInList(colliders, ofKinds(near, thick.distance > siteReach ? allColliders : thickColliders),
                      faceCentre(cell, axis));
    cut.faceOwner.at[face] = owner.index;
  }
  cutSites(cut, near, cell, index);
}
KERNEL(cutCells, CutCellsArgs, 100)

inline float meanOverFaces(vec3 centred, vec3 onFaces) {
  return dot(onFaces, vec3(centred.y * centred.z, centred.x * centred.z, centred.x * centred.y)) / 6.0f;
}

/// What a particle this far from a cell's centre adds to the mean weight on the cell's six faces.
inline float fractionWeight(vec3 offset) {
  vec3 centred;
  vec3 onFaces;
  for (int axis = 0; axis < 3; ++axis) {
    centred[axis] = splineWeight(offset[axis]);
    onFaces[axis] = splineWeight(offset[axis] - 0.5f) + splineWeight(offset[axis] + 0.5f);
  }
  return meanOverFaces(centred, onFaces);
}

struct MeasureOpenShareArgs {
  CutFields cut;
  Uints octants;
};

struct SiteDetails {
  float volume;  ///< In particles.
  uint home;
};

inline SiteDetails detailsOfSite(IN(CutFields) cut, uint cell, uint site) {
  uint details = cut.siteDetails.at[4u * cell + site / 2u] >> 16u * (site % 2u);
  SiteDetails found = {float(details & 255u) / float(wholeSite), details >> 8u & 31u};
  return found;
}

/// The open space whose home is this cell.
inline float roomOfCell(IN(CutFields) cut, uint cell) {
  if (colliderCount(cut.container.colliders) == 0u) return 1.0f;
  float room = float(bitCount(cut.sites.at[cell] & 255u));
  uint reach = isNearThinWall(cut, cell) ? ownHome : 0u;
  for (uint home = ownHome - reach; home <= ownHome + reach; ++home) {
    uint other = neighbourOf(cut.grid, cell, -offsetOfHome(home));
    for (uint rest = cut.sites.at[other] >> 8u & 255u; rest != 0u; rest &= rest - 1u) {
      SiteDetails found = detailsOfSite(cut, other, uint(findLSB(rest)));
      if (found.home == home) room += found.volume;
    }
  }
  return room / particlesPerCell;
}

/// What some sites of the `other` cell, at `offset`, add to a cell's open share, in particles.
inline float weightOfCell(IN(CutFields) cut, uint cell, uvec4 hidden, uint other, ivec3 offset, uint wanted) {
  // No liquid is near the edge of the tiles, and there it is enough that a solid goes on as it was.
  uint sites = isStored(other) ? cut.sites.at[other] : cut.sites.at[cell] & 255u;
  uint table = 256u * numberInBox(ivec3(5), offset + 2);
  bool seesAll = hidden.w == 0u;
  bool isSeen = seesAll || !isHidden(hidden, offset);
  float weight = isSeen ? cut.weightOfSites.at[table + (sites & wanted)] : 0.0f;
  for (uint rest = sites >> 8u & wanted; rest != 0u; rest &= rest - 1u) {
    uint site = uint(findLSB(rest));
    SiteDetails found = detailsOfSite(cut, other, site);
    if (seesAll || found.home == ownHome ? isSeen : !isHidden(hidden, offset + offsetOfHome(found.home)))
      weight += found.volume * cut.weightOfSites.at[table + (1u << site)];
  }
  return weight;
}

/// With nothing but walls near, the sum over the sites is a product of sums along each axis.
inline float openShareWithinWalls(IN(Bounds) walls, vec3 centre) {
  if (isWithin(growBounds(walls, -2.0f), centre)) return 1.0f;
  vec3 centred = vec3(0.0f);
  vec3 onFaces = vec3(0.0f);
  for (int site = 0; site < 8; ++site) {
    float offset = 0.5f * float(site) - 1.75f;
    vec3 isOpen = vec3(greaterThan(centre + offset, walls.low)) * vec3(lessThan(centre + offset, walls.high));
    centred += isOpen * splineWeight(offset);
    onFaces += isOpen * (splineWeight(offset - 0.5f) + splineWeight(offset + 0.5f));
  }
  return meanOverFaces(centred, onFaces) / particlesPerCell;
}

inline void measureOpenShare(IN(MeasureOpenShareArgs) args, uint item) {
  uint index = cellOfOctants(args.octants, item);
  ivec3 cell = cellAt(args.cut.grid, index);
  bool isFarFromSolids =
      colliderCount(args.cut.container.colliders) == 0u || args.cut.solidDistance.at[index] > 3.0f;
  if (isFarFromSolids) {
    args.cut.openShare.at[index] = openShareWithinWalls(wallsOf(args.cut.container), cellCentre(cell));
    return;
  }

  if (args.cut.solidDistance.at[index] < -3.0f) {
    args.cut.openShare.at[index] = 0.0f;
    return;
  }

  uvec4 hidden = hiddenFrom(args.cut, index);
  float weight = 0.0f;
  for (uint z = 0u; z < 5u; ++z) {
    for (uint y = 0u; y < 5u; ++y) {
      // A cell that is two away along two axes is out of reach.
      uint farAxes = (y % 4u == 0u ? 1u : 0u) + (z % 4u == 0u ? 1u : 0u);
      if (farAxes == 2u) continue;
      CellLine line = lineBeside(args.cut.grid, index, int(y) - 2, int(z) - 2);
      float ofLine = 0.0f;
      for (uint x = farAxes; x < 5u - farAxes; ++x)
        ofLine +=
            weightOfCell(args.cut, index, hidden, cellInLine(line, int(x) - 2), ivec3(x, y, z) - 2, 255u);
      weight += ofLine;
    }
  }
  args.cut.openShare.at[index] = weight / particlesPerCell;
}
KERNEL(measureOpenShare, MeasureOpenShareArgs, 60)

/// A cell with a smaller open share is a crevice.
const float narrowestShare = 0.05f;

struct CloseCrevicesArgs {
  CutFields cut;
  Uints octants;
};

/// A gap too narrow to hold particles would read as air, and drain the liquid around it.
inline void closeCrevices(IN(CloseCrevicesArgs) args, uint item) {
  uint index = cellOfOctants(args.octants, item);
  if (args.cut.solidDistance.at[index] > 1.2f) return;
  for (int axis = 0; axis < 3; ++axis) {
    uint below = neighbourOf(args.cut.grid, index, -axisStep(axis));
    float share = min(args.cut.openShare.at[index], isStored(below) ? args.cut.openShare.at[below] : 1.0f);
    if (share < narrowestShare) args.cut.openArea.at[faceIndex(args.cut.grid, axis, index)] = 0.0f;
  }
}
KERNEL(closeCrevices, CloseCrevicesArgs, 5)

END_KERNELS

#endif
