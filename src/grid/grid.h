// The staggered (MAC) grid of Harlow and Welch 1965, on sparse tiles, and the multigrid's coarser grids.
//
// Lengths are in cells. A face is stored with the cell above it along its axis. Kernels visit only listed
// rows, which are a tile's lines of eight cells along x. Outside those a field holds zeros.
//
// Only this folder knows how cells are laid out. Kernels elsewhere name a neighbour by its offset from a
// cell: here for single values, in stencil.h for SIMD lanes.
#ifndef MENISCUS_GRID_GRID_H
#define MENISCUS_GRID_GRID_H

#include "grid/tile_map.h"

BEGIN_KERNELS

const uint rowLength = 8u;
const float particlesPerCell = 8.0f;
/// The liquid fraction is density over the open share, or over this deep in a solid.
const float leastOpenShare = 0.02f;

/// A tile has this many links. The first 27 are for its neighbours and itself: what to add to an index that
/// has run off the tile. The rest are for coarsening.h.
const uint linksPerTile = 36u;

struct Grid {
  TileMap map;
  Uints links;
  Uints pairLinks;  ///< Only on a CPU; see `pairBeside` in stencil.h.
  uint fieldSize;   ///< From one component of a field to the next.
  uint unused;
};

/// Holds the index, on the coarser grid, of the parent of the tile's first cell.
const uint parentLink = 27u;
/// These eight hold the index of the first cell of each tile of the finer grid.
const uint firstChildLink = 28u;

/// A pair of rows has this many links. The first six hold the first cells of the pairs beyond its faces.
const uint linksPerPair = 8u;

/// Any cell may be asked for, but only one that `isStored` may be written.
inline uint cellIndex(IN(Grid) grid, ivec3 cell) { return indexInMap(grid.map, cell); }

inline uint cellAround(IN(Grid) grid, vec3 point) { return cellIndex(grid, ivec3(floor(point))); }

inline ivec3 cellAt(IN(Grid) grid, uint index) {
  return grid.map.corners.at[index / tileCells] + placeInTile(index);
}

inline uint faceIndex(IN(Grid) grid, int axis, uint cell) { return uint(axis) * grid.fieldSize + cell; }

inline ivec3 axisStep(int axis) { return ivec3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0); }

/// The offset of the cell beyond the low face along an axis (side 0), or beyond the high one (side 1).
inline ivec3 acrossFace(int axis, int side) { return (2 * side - 1) * axisStep(axis); }

/// Up to eight cells away along each axis. The neighbours of a cell that is not stored are not either.
inline uint neighbourOf(IN(Grid) grid, uint cell, ivec3 offset) {
  if (offset == ivec3(0)) return cell;
  ivec3 place = placeInTile(cell) + offset;
  int link = 13 + (place.x >> 3) + 3 * (place.y >> 3) + 9 * (place.z >> 3);
  return cell + numberInBox(ivec3(tileSide), offset) +
         grid.links.at[cell / tileCells * linksPerTile + uint(link)];
}

inline float cellValue(IN(Grid) grid, Floats field, uint cell, ivec3 offset) {
  return field.at[neighbourOf(grid, cell, offset)];
}

/// On the low face, along `axis`, of the cell at `offset`.
inline float faceValue(IN(Grid) grid, Floats field, int axis, uint cell, ivec3 offset) {
  return field.at[faceIndex(grid, axis, neighbourOf(grid, cell, offset))];
}

/// The mean of each component over the cell's two faces.
inline vec3 vectorAtCentre(IN(Grid) grid, Floats field, uint cell) {
  vec3 vector;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    vector[axis] = 0.5f * (faceValue(grid, field, axis, cell, ivec3(0)) +
                           faceValue(grid, field, axis, cell, axisStep(axis)));
  }
  return vector;
}

inline vec3 cellCentre(ivec3 cell) { return vec3(cell) + 0.5f; }

inline vec3 faceCentre(ivec3 cell, int axis) {
  vec3 centre = cellCentre(cell);
  centre[axis] -= 0.5f;
  return centre;
}

inline uint rowOf(uint cell) { return cell / rowLength; }
inline uint cellOfRow(uint row, uint place) { return row * rowLength + place; }

/// The cell that a kernel's item stands for, when it runs over the cells of `rows`.
inline uint cellOfItem(Uints rows, uint item) {
  return cellOfRow(rows.at[item / rowLength], item % rowLength);
}

/// The cell that a kernel's item stands for, when it runs over the tiles in `slots` with an item for each
/// column along y: the one at `height` in its tile.
inline uint cellOfColumn(Uints slots, uint item, int height) {
  return slots.at[item / 64u] * tileCells +
         numberInBox(ivec3(tileSide), ivec3(item % 8u, height, item / 8u % 8u));
}

/// For a field with a value for each such column.
inline uint columnOf(uint cell) { return cell / 64u * 8u + cell % 8u; }

/// For a RowSet: marks every row within `reach` cells of some rows of one layer along z. `first` is the
/// layer's first cell, `rows` has a bit for each y, and `side` is −1, 0 or 1 for the tile along x that is to
/// be marked.
inline void markRowsAround(IN(Grid) grid, Uints marks, uint first, uint rows, int side, int reach) {
  uint widened = 0u;
  for (int y = -reach; y <= reach; ++y) widened |= rows << uint(tileSide + y);
  widened = (widened | widened >> 1u) & 0x555555u;  // One row of a pair is enough.
  for (int z = -reach; z <= reach && rows != 0u; ++z) {
    for (int above = -1; above <= 1; ++above) {
      uint rest = widened >> uint(tileSide * (above + 1)) & 255u;
      if (rest == 0u) continue;
      uint cell = neighbourOf(grid, first, ivec3(tileSide * side, tileSide * above, z));
      for (; rest != 0u && isStored(cell); rest &= rest - 1u)
        atomicWrite(marks.at[rowOf(cell) + uint(findLSB(rest))], 1u);
    }
  }
}

/// The trilinear weight of a cube's corner at `within`, in [0, 1]³.
inline float cornerWeight(int corner, vec3 within) {
  vec3 weights = mix(1.0f - within, within, vec3(cornerOfCube(corner)));
  return weights.x * weights.y * weights.z;
}

inline float sampleComponent(IN(Grid) grid, Floats field, int component, vec3 point) {
  vec3 base = floor(point - 0.5f);
  uint first = cellIndex(grid, ivec3(base));
  float sum = 0.0f;
  UNROLL for (int corner = 0; corner < 8; ++corner) sum +=
      cornerWeight(corner, point - 0.5f - base) *
      faceValue(grid, field, component, first, cornerOfCube(corner));
  return sum;
}

/// Trilinear interpolation of a field that lives at cell centres.
inline float sampleCells(IN(Grid) grid, Floats field, vec3 point) {
  return sampleComponent(grid, field, 0, point);
}

/// The same for a vector field that lives on faces.
inline vec3 sampleStaggered(IN(Grid) grid, Floats field, vec3 point) {
  vec3 vector;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    vec3 shifted = point;
    shifted[axis] += 0.5f;
    vector[axis] = sampleComponent(grid, field, axis, shifted);
  }
  return vector;
}

END_KERNELS

#endif
