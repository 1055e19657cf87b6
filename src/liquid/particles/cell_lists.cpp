#include "liquid/particles/cell_lists.h"

#include "liquid/particles/cell_list_kernels.h"

namespace meniscus {

CellLists::CellLists(Device& device, const Tiles& tiles)
    : device_(&device),
      tiles_(&tiles),
      heads_(tiles.allocateField()),
      startsInTile_(tiles.allocateList(startsPerTile)),
      totals_(tiles.allocateList(1)),
      numbers_(tiles.allocateList(1)),
      report_(tiles.allocateList(8)),
      arrivals_(device.allocate<uint>(1)) {}

Links CellLists::links() const { return {.heads = heads_, .next = next_}; }

void CellLists::begin(const Buffer<uint>& census) {
  if (std::exchange(areEmpty_, false)) return;
  heads_ = tiles_->allocateField();
  device_->clear(census);
}

LocateAndLinkArgs CellLists::locating(const LocateParticlesArgs& pass, uint first, Uints next) {
  next_ = next;
  return {.locate = pass, .links = links(), .first = first};
}

void CellLists::settle(const SettleNewcomersArgs& pass, uint count) {
  device_->run(SettleAndLinkArgs{.settle = pass, .links = links()}, count);
}

Uints CellLists::count(const TileBins& bins, Uints census) {
  device_->run(CountListsArgs{.links = links(),
                              .bins = bins,
                              .startsInTile = startsInTile_,
                              .slots = tiles_->order(),
                              .totals = totals_,
                              .numbers = numbers_,
                              .arrivals = arrivals_,
                              .census = census,
                              .report = report_,
                              .tileCount = tiles_->table().size(),
                              .slotCount = tiles_->capacity()},
               max(tiles_->table().size(), 1u));
  return report_;
}

void CellLists::order(const TileBins& bins, Uints order, Uints cells) const {
  device_->run(
      OrderListsArgs{
          .links = links(), .bins = bins, .startsInTile = startsInTile_, .order = order, .cells = cells},
      {Uints{bins.counts.at + wetCountWord}, tileCells, tiles_->capacity() * tileCells});
}

}  // namespace meniscus
