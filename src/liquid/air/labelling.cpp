#include "liquid/air/labelling.h"

#include <utility>

#include "liquid/air/labelling_group_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { nodeField, numberField, fieldCount };

}  // namespace

Labelling::Labelling(Device& device, const Tiles& tiles, Of what, uint extraFields)
    : device_(&device),
      what_(what),
      hasRuns_(device.readsAtOnce()),
      rows_(device, tiles, fieldCount + extraFields),
      parents_(tiles.allocateList(tileCells)),
      skyline_(tiles.allocateList(tileSide * tileSide)),
      keys_(tiles.allocateList(tileCells)),
      order_(tiles.allocateList(tileCells)),
      starts_(tiles.allocateList(componentsPerTile)),
      numberCount_(device.store(std::vector<uint>{1})),
      sums_(tiles.allocateList(componentsPerTile * termsPerSum)) {
  if (device.isSplit()) shared_.emplace(device, rows_);
  if (hasRuns_) return;
  tallies_ = tiles.allocateList(tallyIndex(tileCells / cellsPerChunk, componentsPerTile, 0));
  sortScratch_ = tiles.allocateField(2);
}

Floats Labelling::extraField(uint number) const { return rows_.field(fieldCount + number); }

Components Labelling::components() const {
  return {.grid = rows_.grid(),
          .rows = rows_.rows(),
          .rowCount = rows_.rowCount().counter,
          .numbers = asWords(rows_.field(numberField)),
          .order = order_,
          .starts = starts_,
          .tallies = hasRuns_ ? talliesOfRuns_.from(0) : tallies_.floats(),
          .sums = sums_,
          .runsBefore = keys_,                     // Neither is needed once the cells are in order.
          .runStarts = {parents_.words().at + 1},  // Node 0 stays its own parent.
          .ofAllRanks = shared_ ? shared_->ofAllRanks() : Uints{},
          .hasRuns = hasRuns_,
          .isSplit = shared_.has_value()};
}

LabellingPasses Labelling::prepare(const CutFields& cut, Floats fraction, const Enclosure& enclosure) {
  const Passage passage{.grid = cut.grid,
                        .openArea = cut.openArea,
                        .fraction = fraction,
                        .skyline = skyline_,
                        .domain = cellsOf(cut.container),
                        .throughLiquid = what_ == Of::airAndLiquid};
  const Tiles& tiles = rows_.tiles();
  device_->run(FindSkylineArgs{.passage = passage, .slots = tiles.order(), .marks = rows_.marks()},
               tiles.count(tileSide * tileSide));
  const bool commitsInChain = suitsOneGroup() && rows_.commitsInChain();
  if (!commitsInChain) rows_.commit();
  if (shared_) device_->replace(tileCount_, {min(tiles.whole().size(), tiles.capacity() - 1)});

  const Forest forest{asWords(rows_.field(nodeField)), parents_};
  const Uints rootsBefore = order_;
  return {.commit = rows_.commitInChain(),
          .plant = {.passage = passage,
                    .rows = rows_.rows(),
                    .forest = forest,
                    .drains = enclosure.drains,
                    .solidDistance = cut.solidDistance,
                    .hasSolids = cut.solidDistance.at != nullptr,
                    .openSides = cut.container.openSides,
                    .lids = enclosure.lids},
          .unite = {.passage = passage, .rows = rows_.rows(), .forest = forest},
          .flag = {.parents = parents_, .flags = rootsBefore},
          .count = {.rowCount = rows_.rowCount().counter,
                    .tileCount = shared_ ? tileCount_.from(0) : tiles.count().counter,
                    .rootsBefore = rootsBefore,
                    .numberCount = numberCount_},
          .key = {.set = components(),
                  .passage = passage,
                  .forest = forest,
                  .rootsBefore = rootsBefore,
                  .numberCount = numberCount_,
                  .keys = keys_},
          .onesBefore = sortScratch_.words(0),
          .nextOrder = sortScratch_.words(1),
          .commits = commitsInChain};
}

bool Labelling::label(const LabellingPasses& passes) {
  connect(passes);
  connectRanks(passes);
  return number(passes);
}

void Labelling::connect(const LabellingPasses& passes) {
  device_->run(passes.plant, rows_.cellCount());
  if (shared_) shared_->plantGhosts(passes.plant.forest);
  device_->run(passes.unite, rows_.cellCount());
}

void Labelling::connectRanks(const LabellingPasses& passes) {
  if (shared_) shared_->unite(passes.plant.forest);
}

bool Labelling::number(const LabellingPasses& passes) {
  const Count cells = rows_.cellCount();
  device_->run(passes.flag, cells);
  device_->scan(passes.flag.flags, passes.flag.flags, cells);
  device_->run(passes.count, 1);
  const uint numbers = hasRuns_ ? device_->download(numberCount_)[0] : 0;
  if (hasRuns_ && !device_->ranks().any(numbers > 1)) return false;
  if (shared_) shared_->findNumbers(passes.flag.flags, numbers);
  device_->run(passes.key, cells);
  device_->sort(keys_, cells, order_, starts_, numberCount());
  if (hasRuns_) findRuns(numbers);
  if (shared_) shared_->name(components());
  return true;
}

void Labelling::findRuns(uint numbers) {
  const uint cells = device_->download(rows_.rowCount().counter, 1)[0] * rowLength;
  device_->run(FlagRunsArgs{.set = components()}, cells);
  device_->scan(keys_, keys_, cells);
  device_->run(ListRunsArgs{.set = components()}, cells);
  runCount_ = device_->download(Uints{keys_.words().at + cells}, 1)[0];
  device_->reserve(talliesOfRuns_, tallyIndex(runCount_, numbers, 0));
}

void Labelling::readBackSize() {
  if (!hasRuns_) lastRowCount_ = device_->readBack(rows_.rowCount().counter, 1);
}

bool Labelling::suitsOneGroup() const {
  // A thread then has 16 cells in a pass. Not tuned on a GPU.
  constexpr uint mostRows = 1024;
  return lastRowCount_ && lastRowCount_->get()[0] <= mostRows;
}

void Labelling::sumTallies(uint terms) const {
  device_->run(SumTalliesArgs{.set = components(), .terms = terms}, numberCount());
  if (shared_) shared_->sumTallies(components(), terms);
}

void Labelling::sumField(Floats field) const {
  device_->run(TallyFieldArgs{.set = components(), .field = field}, chunkCount());
  sumTallies(1);
}

}  // namespace meniscus
