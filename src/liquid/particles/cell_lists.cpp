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

void CellLists::locate(const LocateParticlesArgs& pass, uint count, Uints next) {
  if (!std::exchange(areEmpty_, false)) heads_ = tiles_->allocateField();
  next_ = next;
  device_->run(LocateAndLinkArgs{.locate = pass, .links = links()}, count);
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

void CellLists::order(const TileBins& bins, Uints order) const {
  device_->run(OrderListsArgs{.links = links(), .bins = bins, .startsInTile = startsInTile_, .order = order},
               {Uints{bins.counts.at + wetCountWord}, tileCells, tiles_->capacity() * tileCells});
}

}  // namespace meniscus
