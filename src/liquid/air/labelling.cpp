#include "liquid/air/labelling.h"

#include <utility>

#include "liquid/air/labelling_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { nodeField, numberField, fieldCount };

}  // namespace

Labelling::Labelling(Device& device, const Tiles& tiles, Of what, uint extraFields)
    : device_(&device),
      what_(what),
      isOnCpu_(device.info().kind == DeviceKind::cpu),
      rows_(device, tiles, fieldCount + extraFields),
      parents_(tiles.allocateList(tileCells)),
      skyline_(tiles.allocateList(tileSide * tileSide)),
      keys_(tiles.allocateList(tileCells)),
      order_(tiles.allocateList(tileCells)),
      starts_(tiles.allocateList(componentsPerTile)),
      numberCount_(device.store(std::vector<uint>{1})),
      tallies_(tiles.allocateList(tallyIndex(tileCells / cellsPerChunk, componentsPerTile, 0))),
      sums_(tiles.allocateList(componentsPerTile * termsPerSum)) {}

Forest Labelling::forest() const { return {asWords(rows_.field(nodeField)), parents_}; }
Floats Labelling::extraField(uint number) const { return rows_.field(fieldCount + number); }

Components Labelling::components() const {
  return {.grid = rows_.grid(),
          .rows = rows_.rows(),
          .rowCount = rows_.rowCount().counter,
          .numbers = asWords(rows_.field(numberField)),
          .order = order_,
          .starts = starts_,
          .tallies = tallies_,
          .sums = sums_};
}

Passage Labelling::passage(const CutFields& cut, Floats fraction) const {
  return {.grid = cut.grid,
          .openArea = cut.openArea,
          .fraction = fraction,
          .skyline = skyline_,
          .domain = cellsOf(cut.container),
          .throughLiquid = what_ == Of::airAndLiquid};
}

void Labelling::connect(const CutFields& cut, Floats fraction, const Enclosure& enclosure) {
  const Passage ways = passage(cut, fraction);
  const Tiles& tiles = rows_.tiles();
  device_->run(FindSkylineArgs{.passage = ways, .slots = tiles.order(), .marks = rows_.marks()},
               tiles.count(tileSide * tileSide));
  rows_.commit();
  device_->run(PlantRootsArgs{.passage = ways,
                              .rows = rows_.rows(),
                              .forest = forest(),
                              .drains = enclosure.drains,
                              .solidDistance = cut.solidDistance,
                              .hasSolids = cut.solidDistance.at != nullptr,
                              .openSides = cut.container.openSides,
                              .lids = enclosure.lids},
               rows_.cellCount());
  device_->run(UniteNeighboursArgs{.passage = ways, .rows = rows_.rows(), .forest = forest()},
               rows_.cellCount());
}

bool Labelling::number(const CutFields& cut, Floats fraction) {
  const Count cells = rows_.cellCount();
  const Uints rootsBefore = order_;
  device_->run(FlagRootsArgs{.parents = parents_, .flags = rootsBefore}, cells);
  device_->scan(rootsBefore, rootsBefore, cells);
  device_->run(CountComponentsArgs{.rowCount = cells.counter,
                                   .tileCount = rows_.tiles().count().counter,
                                   .rootsBefore = rootsBefore,
                                   .numberCount = numberCount_},
               1);
  if (isOnCpu_ && device_->download(numberCount_)[0] == 1) return false;

  device_->run(KeyCellsArgs{.set = components(),
                            .passage = passage(cut, fraction),
                            .forest = forest(),
                            .rootsBefore = rootsBefore,
                            .numberCount = numberCount_,
                            .keys = keys_},
               cells);
  device_->sort(keys_, cells, order_, starts_, numberCount());
  return true;
}

void Labelling::sumTallies(uint terms) const {
  device_->run(SumTalliesArgs{.set = components(), .terms = terms}, numberCount());
}

void Labelling::sumField(Floats field) const {
  device_->run(TallyFieldArgs{.set = components(), .field = field}, chunkCount());
  sumTallies(1);
}

}  // namespace meniscus
