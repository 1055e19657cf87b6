// Diffuse particles as a picture shows them. Bubbles and mist are a medium, and foam is a layer on the
// liquid: both are densities at the corners of cells. The largest drops and bubbles are also spheres, and
// some of the foam is the seeds of its holes.
#ifndef MENISCUS_WHITEWATER_WHITEWATER_FIELD_H
#define MENISCUS_WHITEWATER_WHITEWATER_FIELD_H

#include "grid/boxes.h"
#include "grid/tile_map.h"
#include "whitewater/kinds.h"

BEGIN_KERNELS

/// A sphere is listed in the cells that it overlaps, and a seed in the blocks of 2³ cells within `seedReach`.
const uint entriesPerSphere = 8u;
const float seedReach = 1.0f;

/// Or of `foamKind`, a seed. Its radius is then how far it has opened, from 0 to 1.
struct RenderSphere {
  vec3 centre;
  float radius;
  uint kind;
};
BUFFER(RenderSpheres, RenderSphere)

/// A tile has all of its 9³ nodes.
const uint whitewaterNodes = 729u;

/// A cell's bin is its index in the map. No tiles means no whitewater.
struct WhitewaterField {
  RenderSpheres spheres;
  Uints entries;  ///< Entry e stands for sphere e / entriesPerSphere.
  Uints starts;
  Vec4s medium;     ///< The lamps' light that it returns, times its extinction; and that extinction.
  Floats foam;      ///< Its optical depth, were the surface there.
  Uints hasMedium;  ///< By slot.
  TileMap map;
  CellRegion cells;  ///< Around the tiles.
};

inline bool hasWhitewater(IN(WhitewaterField) field) { return field.cells.size.x > 0; }

inline uint nodeOfCell(uint index) {
  return index / tileCells * whitewaterNodes + numberInBox(ivec3(9), placeInTile(index));
}

inline ivec3 blockOfSeeds(ivec3 cell) { return cell & ~1; }

END_KERNELS

#endif
