// Space is stored in tiles of 8³ cells, and only where there is something to store. A hash table gives a
// tile's slot in memory. Slot 0 stands for every tile that is absent: it holds zeros, and is never written.
//
// Tile (0, 0, 0) has cells −4 to 3, so that what lies just behind the domain's low walls takes no more tiles.
#ifndef MENISCUS_GRID_TILE_MAP_H
#define MENISCUS_GRID_TILE_MAP_H

#include "grid/boxes.h"

BEGIN_KERNELS

const int tileSide = 8;
const uint tileCells = 512u;

struct TileEntry {
  ivec3 tile;
  uint slot;
};
BUFFER(TileEntries, TileEntry)

struct TileMap {
  TileEntries entries;
  Ivec3s corners;  ///< By slot: the tile's first cell. Zero for slot 0.
  uvec3 factors;   ///< These two make the hash.
  uint shift;
  uint probes;  ///< The most entries that a search must try.
  uint unused;
};

inline ivec3 tileOf(ivec3 cell) { return (cell + tileSide / 2) >> 3; }

inline ivec3 cornerOfTile(ivec3 tile) { return tileSide * tile - tileSide / 2; }

inline uint hashOfTile(IN(TileMap) map, ivec3 tile) {
  return (uint(tile.x) * map.factors.x + uint(tile.y) * map.factors.y + uint(tile.z) * map.factors.z) >>
         map.shift;
}

inline uint slotOfTile(IN(TileMap) map, ivec3 tile) {
  uint first = hashOfTile(map, tile);
  for (uint probe = 0u; probe < map.probes; ++probe) {
    TileEntry entry = map.entries.at[first + probe];
    if (entry.slot == 0u || entry.tile == tile) return entry.slot;
  }
  return 0u;
}

/// A cell's index counts tiles by slot, and then cells with x fastest.
inline uint indexInMap(IN(TileMap) map, ivec3 cell) {
  return slotOfTile(map, tileOf(cell)) * tileCells + numberInBox(ivec3(tileSide), (cell + tileSide / 2) & 7);
}

inline ivec3 placeInTile(uint index) { return ivec3(index & 7u, index >> 3u & 7u, index >> 6u & 7u); }

inline bool isStored(uint index) { return index >= tileCells; }

/// A tile has eight octants of 4³ cells, numbered as by `cornerOfCube`.
inline uint octantOf(uint index) { return (index >> 2u & 1u) | (index >> 4u & 2u) | (index >> 6u & 4u); }

END_KERNELS

#endif
