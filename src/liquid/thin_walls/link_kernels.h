// Cuts the links that cross thin walls, and finds what each cell can see; visibility.h defines both. The face
// of a cut link is closed. So the pressure matrix keeps its seven points, and sees the wall as a staircase.
#ifndef MENISCUS_LIQUID_THIN_WALLS_LINK_KERNELS_H
#define MENISCUS_LIQUID_THIN_WALLS_LINK_KERNELS_H

#include "liquid/thin_walls/visibility.h"

BEGIN_KERNELS

struct PlaceAnchorsArgs {
  CutFields cut;
  Uints octants;
};

/// After `cutCells`, which has left the distance to thick solids.
inline void placeAnchors(IN(PlaceAnchorsArgs) args, uint item) {
  const float deepestOpen = 0.9f;  // A cell that is deeper in a thick solid has no open face.
  IN(CutFields) cut = args.cut;
  IN(ColliderSet) colliders = cut.container.colliders;
  uint index = cellOfOctants(args.octants, item);
  ivec3 cell = cellAt(cut.grid, index);
  cut.thin.flags.at[index] = 0u;
  ColliderList walls = narrowedTo(colliders, collidersNear(colliders, cellCentre(cell), thinColliders),
                                  cellCentre(cell), colliderReach);
  if (walls.first == walls.end) return;

  // A plate that stands on a floor must cut the links of the cells whose centres are in that floor.
  Bounds room = growBounds(wallsOf(cut.container), -2.0f * colliderSkin);
  vec3 anchor = cellCentre(cell);
  float depth = 2.0f * colliderSkin - cut.solidDistance.at[index];
  if (depth > 0.0f && depth < deepestOpen)
    anchor += depth * colliderNormal(colliders, cut.nearestSolid.at[index], anchor);
  anchor = clamp(anchor, room.low, room.high);

  ColliderHit wall = nearestThinWall(colliders, walls, anchor, solidHorizon);
  if (wall.distance > solidHorizon) return;
  cut.thin.distance.at[index] = wall.distance;
  for (int axis = 0; axis < 3; ++axis) {
    cut.thin.anchor.at[faceIndex(cut.grid, axis, index)] = anchor[axis] - cellCentre(cell)[axis];
    cut.thin.normal.at[faceIndex(cut.grid, axis, index)] = wall.normal[axis];
  }
  if (wall.distance < thinWallReach)
    cut.thin.flags.at[index] =
        nearThinWallFlag | (wall.distance < colliderSkin || depth >= deepestOpen ? deadCellFlag : 0u);
  if (wall.distance >= cut.solidDistance.at[index]) return;
  cut.solidDistance.at[index] = wall.distance;
  cut.nearestSolid.at[index] = wall.id;
}
KERNEL(placeAnchors, PlaceAnchorsArgs, 100)

struct CutLinksArgs {
  CutFields cut;
  Uints octants;
};

/// Leaves its result in `hidden`, because neighbours are still reading the flags.
inline void cutLinks(IN(CutLinksArgs) args, uint item) {
  IN(CutFields) cut = args.cut;
  uint index = cellOfOctants(args.octants, item);
  ivec3 cell = cellAt(cut.grid, index);
  if (!isNearThinWall(cut, index)) return;

  vec3 anchor = anchorOf(cut, cell);
  ColliderList walls = collidersNear(cut.container.colliders, anchor, thinColliders);
  uint links = 0u;
  for (int axis = 0; axis < 3; ++axis) {
    uint low = neighbourOf(cut.grid, index, -axisStep(axis));
    if (!isNearThinWall(cut, low)) continue;
    vec3 lowAnchor = anchorOf(cut, cell - axisStep(axis));
    bool isDead = isDeadCell(cut, index) || isDeadCell(cut, low);
    if (!isDead &&
        cut.thin.distance.at[index] + cut.thin.distance.at[low] > length(anchor - lowAnchor) + 0.2f)
      continue;
    ColliderHit hit = firstHitBetween(cut.container.colliders, walls, anchor, lowAnchor);
    if (hit.distance == farAway && !isDead) continue;
    links |= 1u << uint(axis);
    uint face = faceIndex(cut.grid, axis, index);
    if (cut.openArea.at[face] > 0.0f)
      cut.faceOwner.at[face] =
          hit.distance < farAway ? hit.id : cut.nearestSolid.at[isDeadCell(cut, index) ? index : low];
    cut.openArea.at[face] = 0.0f;
  }
  cut.thin.hidden.at[4u * index] = links;

  uint sites = cut.sites.at[index];
  for (uint open = (sites | sites >> 8u) & 255u; open != 0u; open &= open - 1u) {
    uint site = uint(findLSB(open));
    uint home = homeOf(cut, siteOf(cell, int(site)));
    if (home == ownHome) continue;
    sites = (sites & ~(1u << site)) | 256u << site;
    cut.siteDetails.at[4u * index + site / 2u] ^= (home ^ ownHome) << (8u + 16u * (site % 2u));
  }
  cut.sites.at[index] = sites;
}
KERNEL(cutLinks, CutLinksArgs, 200)

struct KeepLinksArgs {
  CutFields cut;
  Uints octants;
};

inline void keepLinks(IN(KeepLinksArgs) args, uint item) {
  uint index = cellOfOctants(args.octants, item);
  if (isNearThinWall(args.cut, index)) args.cut.thin.flags.at[index] |= args.cut.thin.hidden.at[4u * index];
}
KERNEL(keepLinks, KeepLinksArgs, 5)

struct FindHiddenCellsArgs {
  CutFields cut;
  Uints octants;
};

/// A bit for each cell of a line whose low link along `axis` is whole.
inline uint wholeLinks(IN(CutFields) cut, uint cell, int axis, int y, int z) {
  CellLine line = lineBeside(cut.grid, cell, y, z);
  uint bits = 0u;
  for (int x = 0; x < 5; ++x) bits |= isLinkCut(cut, axis, cellInLine(line, x - 2)) ? 0u : 1u << uint(x);
  return bits;
}

/// Floods outward, a line of five cells along x at a time.
inline void findHiddenCells(IN(FindHiddenCellsArgs) args, uint item) {
  IN(CutFields) cut = args.cut;
  uint index = cellOfOctants(args.octants, item);
  if (!isNearThinWall(cut, index)) return;

  uint lines[25];
  uvec4 hidden = uvec4(~0u);
  for (int turn = 0; turn < 25 && !isDeadCell(cut, index); ++turn) {
    ivec2 order = ivec2(turn % 5, turn / 5);
    ivec2 at = (order + 1) / 2 * (2 * (order & 1) - 1);  // 0, 1, -1, 2, -2.
    int line = at.x + 2 + 5 * (at.y + 2);
    uint seen = turn == 0 ? 4u : 0u;
    if (at.x != 0) seen |= lines[line - sign(at.x)] & wholeLinks(cut, index, 1, at.x + int(at.x < 0), at.y);
    if (at.y != 0)
      seen |= lines[line - 5 * sign(at.y)] & wholeLinks(cut, index, 2, at.x, at.y + int(at.y < 0));
    uint along = wholeLinks(cut, index, 0, at.x, at.y);
    for (int stride = 0; stride < 2; ++stride)
      seen |= ((seen & 12u) << 1u & along) | (seen & 6u & along) >> 1u;
    lines[line] = seen;
    uint first = 5u * uint(line);
    hidden[int(first >> 5u)] &= ~(seen << (first & 31u));
    if ((first & 31u) > 27u) hidden[int(first >> 5u) + 1] &= ~(seen >> (32u - (first & 31u)));
  }
  for (int word = 0; word < 4; ++word) cut.thin.hidden.at[4u * index + uint(word)] = hidden[word];
}
KERNEL(findHiddenCells, FindHiddenCellsArgs, 100)

END_KERNELS

#endif
