// Which rank owns what. A rank has whole columns of tiles along y, since skylines, bed friction, the sea's
// gauges and height probes all run up and down them. Space is cut by recursive coordinate bisection (Berger
// and Bokhari 1987), so every column has an owner, stored or not.
#ifndef MENISCUS_GRID_PARTITION_H
#define MENISCUS_GRID_PARTITION_H

#include "grid/tile_map.h"

BEGIN_KERNELS

struct Partition {
  /// Cut r parts some ranks before r from as many from r on. It holds an axis, and the first column of the
  /// latter: along that axis, and then across it.
  Ivec3s cuts;
  uint ranks;
  uint rank;
};

inline uint ownerOfTile(IN(Partition) owners, ivec3 tile) {
  uint first = 0u;
  for (uint end = owners.ranks; end > first + 1u;) {
    uint middle = (first + end) / 2u;
    ivec3 cut = owners.cuts.at[middle];
    if (tile[cut.x] < cut.y || (tile[cut.x] == cut.y && tile[2 - cut.x] < cut.z)) {
      end = middle;
    } else {
      first = middle;
    }
  }
  return first;
}

inline bool ownsCell(IN(Partition) owners, ivec3 cell) {
  return ownerOfTile(owners, tileOf(cell)) == owners.rank;
}

inline bool ownsPoint(IN(Partition) owners, vec3 point) { return ownsCell(owners, ivec3(floor(point))); }

END_KERNELS

#endif
