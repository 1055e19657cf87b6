#include "grid/tile_selection.h"

#include <algorithm>

namespace meniscus {

void TileSelection::addBox(const CellRegion& tiles) {
  for (int z = 0; z < tiles.size.z; ++z) {
    for (int y = 0; y < tiles.size.y; ++y) {
      for (int x = 0; x < tiles.size.x; ++x) add(tiles.low + ivec3(x, y, z));
    }
  }
}

std::vector<ivec3> TileSelection::list() {
  putInOrder(others_);
  std::vector<ivec3> tiles = others_;
  for (uint i = 0; i < known_->size(); ++i) {
    if (isChosen_[known_->slots()[i]] != 0) tiles.push_back(known_->tiles()[i]);
  }
  std::ranges::inplace_merge(tiles, tiles.begin() + std::ssize(others_), TileOrder());
  return tiles;
}

}  // namespace meniscus
