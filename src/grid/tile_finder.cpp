#include "grid/tile_finder.h"

#include "grid/tile_selection.h"

namespace meniscus {

const TileTable& TileFinder::find(const std::function<void(const TileRequests&)>& ask) {
  for (bool isWhole = false; !isWhole;) {
    device_->reserve(isWanted_, table_.slotCount());
    device_->clear(isWanted_);
    ask({.known = table_.view(),
         .isWanted = isWanted_,
         .others = others_,
         .mostOthers = uint(others_.size())});

    const std::vector<uint> isWanted = device_->download(isWanted_.from(0), table_.slotCount());
    TileSelection wanted(table_);
    for (uint i = 0; i < table_.size(); ++i) {
      if (isWanted[table_.slots()[i]] != 0) wanted.add(table_.tiles()[i]);
    }
    isWhole = isWanted[0] <= others_.size();
    for (const ivec3 tile : device_->download(others_.from(0), isWhole ? isWanted[0] : others_.size()))
      wanted.add(tile);
    if (std::vector<ivec3> tiles = wanted.list(); tiles != table_.tiles()) table_.assign(std::move(tiles));
  }
  return table_;
}

}  // namespace meniscus
