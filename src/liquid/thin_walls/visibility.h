// Which cells and faces belong to the same side of a thin wall.
//
// A cell belongs to the side of its anchor: its centre, moved out of thick solids and into the domain. A link
// joins the anchors of two neighbours, and is cut if it crosses a thin wall (Guendelman, Selle, Losasso and
// Fedkiw 2005). A cell sees those that a shortest path of uncut links leads to. A point belongs to its home:
// the nearest cell whose anchor it can see, which near a wall is often not the cell that it lies in.
#ifndef MENISCUS_LIQUID_THIN_WALLS_VISIBILITY_H
#define MENISCUS_LIQUID_THIN_WALLS_VISIBILITY_H

#include "grid/cell_line.h"
#include "liquid/boundary/collider_rays.h"
#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

// After a bit for each of the cell's three low links.
const uint deadCellFlag = 8u;  ///< Its anchor is inside a solid, so it is on no side.
const uint nearThinWallFlag = 16u;

/// From further away than this, a stencil gives the other side no weight to speak of.
const float thinWallReach = 2.3f;

inline bool isNearThinWall(IN(CutFields) cut, uint cell) {
  return cut.thin.exist != 0u && (cut.thin.flags.at[cell] & nearThinWallFlag) != 0u;
}

inline bool isDeadCell(IN(CutFields) cut, uint cell) {
  return (cut.thin.flags.at[cell] & deadCellFlag) != 0u;
}

/// Of the link across the cell's low face. Only where thin walls exist.
inline bool isLinkCut(IN(CutFields) cut, int axis, uint cell) {
  return (cut.thin.flags.at[cell] >> uint(axis) & 1u) != 0u;
}

inline vec3 vectorOfCell(IN(Grid) grid, Floats field, uint cell) {
  return vec3(field.at[cell], field.at[faceIndex(grid, 1, cell)], field.at[faceIndex(grid, 2, cell)]);
}

inline vec3 anchorOf(IN(CutFields) cut, ivec3 cell) {
  return cellCentre(cell) + vectorOfCell(cut.grid, cut.thin.anchor, cellIndex(cut.grid, cell));
}

/// A bit for each of the 5³ cells around one that it cannot see, and then a bit for all cells beyond those.
inline uvec4 hiddenFrom(IN(CutFields) cut, uint cell) {
  if (!isNearThinWall(cut, cell)) return uvec4(0u);
  Uints words = cut.thin.hidden;
  return uvec4(words.at[4u * cell], words.at[4u * cell + 1u], words.at[4u * cell + 2u],
               words.at[4u * cell + 3u]);
}

inline uint hiddenBitOf(ivec3 offset) {
  return isInBox(ivec3(5), offset + 2) ? numberInBox(ivec3(5), offset + 2) : 125u;
}

inline bool isHidden(uvec4 hidden, ivec3 offset) {
  uint bit = hiddenBitOf(offset);
  return (hidden[int(bit >> 5u)] >> (bit & 31u) & 1u) != 0u;
}

// A home is numbered among the 3³ cells around the one that the point lies in.
const uint ownHome = 13u;
const uint noHome = 27u;  ///< In a gap that holds no anchor.

/// With no home, it is hidden from every cell near a thin wall.
inline ivec3 offsetOfHome(uint home) { return home == noHome ? ivec3(8) : cellOfBox(ivec3(3), home) - 1; }

OUT_OF_LINE uint searchForHome(IN(CutFields) cut, vec3 point) {
  const int mostTries = 16;
  const float slack = 0.1f;  // For a distance that came from a baked SDF.
  ivec3 cell = ivec3(floor(point));
  ColliderList walls = collidersNear(cut.container.colliders, point, thinColliders);
  Bounds touching =
      growBounds(wallsOf(cut.container), 0.5f);  // The centres of cells that are partly in the domain.
  uint tried = 0u;
  uint home = ownHome;
  for (int attempt = 0; attempt < mostTries; ++attempt) {
    ivec3 candidate = cell + offsetOfHome(home);
    uint index = cellIndex(cut.grid, candidate);
    if (!isDeadCell(cut, index)) {
      vec3 anchor = anchorOf(cut, candidate);
      if (length(anchor - point) < cut.thin.distance.at[index] - slack ||
          firstHitBetween(cut.container.colliders, walls, point, anchor).distance == farAway)
        return home;
    }
    tried |= 1u << home;
    float nearest = farAway;
    for (uint other = 0u; other < noHome; ++other) {
      vec3 away = cellCentre(cell + offsetOfHome(other)) - point;
      if ((tried >> other & 1u) != 0u || dot(away, away) >= nearest || !isWithin(touching, point + away))
        continue;
      nearest = dot(away, away);
      home = other;
    }
  }
  return noHome;
}

inline uint homeOf(IN(CutFields) cut, vec3 point) {
  const float beyondOwnCell = 1.9f;  // No point of a cell is this far from its anchor.
  uint cell = cellIndex(cut.grid, ivec3(floor(point)));
  return isNearThinWall(cut, cell) && cut.thin.distance.at[cell] < beyondOwnCell ? searchForHome(cut, point)
                                                                                 : ownHome;
}

/// What can be seen from a point.
struct Visibility {
  ivec3 home;
  uvec4 hidden;
};

inline Visibility visibilityAt(IN(CutFields) cut, vec3 point) {
  uint home = homeOf(cut, point);
  Visibility view = {ivec3(floor(point)) + offsetOfHome(home), uvec4(~0u)};
  if (home != noHome) view.hidden = hiddenFrom(cut, cellIndex(cut.grid, view.home));
  return view;
}

inline bool isSeenFrom(IN(Visibility) view, ivec3 cell) { return !isHidden(view.hidden, cell - view.home); }

/// As sampleCells, but of the point's own side of thin walls.
inline float sampleOwnSide(IN(CutFields) cut, Floats field, vec3 point) {
  if (!isNearThinWall(cut, cellIndex(cut.grid, ivec3(floor(point)))))
    return sampleCells(cut.grid, field, point);
  Visibility view = visibilityAt(cut, point);
  vec3 base = floor(point - 0.5f);
  vec2 sum = vec2(0.0f, 1e-20f);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell = ivec3(base) + cornerOfCube(corner);
    if (isSeenFrom(view, cell))
      sum += (cornerWeight(corner, point - 0.5f - base) + 1e-6f) *
             vec2(field.at[cellIndex(cut.grid, cell)], 1.0f);
  }
  return sum.x / sum.y;
}

END_KERNELS

#endif
