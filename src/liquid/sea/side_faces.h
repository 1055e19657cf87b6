// The faces of the grid through which the sea flows: those on its sides, and on the floor over deep water.
#ifndef MENISCUS_LIQUID_SEA_SIDE_FACES_H
#define MENISCUS_LIQUID_SEA_SIDE_FACES_H

#include "grid/grid.h"
#include "grid/partition.h"

BEGIN_KERNELS

/// They are numbered by Side, and within a side by rows.
struct SideFaces {
  CellRegion box;  ///< The domain, up to where the sea can reach.
  uint starts[7];
  int margin;  ///< By which each side is widened, beyond its edges.
};

struct SideFace {
  int side;
  int axis;
  int inward;  ///< 1 or −1, along the axis.
  ivec3 cell;  ///< Whose low face it is.
};

/// The level axis along a side; and the other, which is y but on the floor.
inline int axisAlongSide(int side) { return side < 2 ? 2 : 0; }
inline int axisUpSide(int side) { return side / 2 == 1 ? 2 : 1; }

inline SideFace sideFaceOf(IN(SideFaces) faces, uint item) {
  int side = 0;
  while (item >= faces.starts[side + 1]) ++side;
  SideFace face = {side, side / 2, 1 - 2 * (side % 2), faces.box.low};
  int number = int(item - faces.starts[side]);
  int width = faces.box.size[axisAlongSide(side)] + 2 * faces.margin;
  face.cell[face.axis] += side % 2 * faces.box.size[face.axis];
  face.cell[axisAlongSide(side)] += number % width - faces.margin;
  face.cell[axisUpSide(side)] += number / width - faces.margin;
  return face;
}

/// Of the nearest face of that side, where `faces` have no margin.
inline uint itemOfSideFace(IN(SideFaces) faces, int side, ivec3 cell) {
  ivec3 place = clampToRegion(faces.box, cell) - faces.box.low;
  return faces.starts[side] +
         uint(place[axisAlongSide(side)] + faces.box.size[axisAlongSide(side)] * place[axisUpSide(side)]);
}

END_KERNELS

#endif
