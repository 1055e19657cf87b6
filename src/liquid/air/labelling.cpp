#include "liquid/air/labelling.h"

#include <utility>

#include "grid/grid_layout.h"
#include "liquid/air/labelling_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { parentField, numberField, fieldCount };

}  // namespace

CellRegion regionOfEnclosures(const CellRegion& liquid, const ShapeSet& solids, vec3 extent) {
  constexpr float margin = 2;  // Its outermost cells are then air.
  const Bounds domain{vec3(0), ceil(extent)};
  const auto inDomain = [&](const Bounds& bounds) {
    return Bounds{max(floor(bounds.low - margin), domain.low), min(ceil(bounds.high + margin), domain.high)};
  };
  Bounds bounds = inDomain({vec3(liquid.low), vec3(liquid.low + liquid.size)});
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const PlacedShape& solid : solids.poses()) {
      const Bounds other = inDomain(solid.bounds);
      if (solid.kind == planeShape ||
          !all(lessThan(max(other.low, bounds.low), min(other.high, bounds.high))))
        continue;
      const Bounds merged = mergeBounds(bounds, other);
      hasGrown |= merged.low != bounds.low || merged.high != bounds.high;
      bounds = merged;
    }
  }
  // What reaches from wall to wall may shut off all that is below it.
  const vec3 size = bounds.high - bounds.low;
  if (size.x == domain.high.x && size.z == domain.high.z) bounds.low.y = 0;
  return {ivec3(bounds.low), ivec3(bounds.high - bounds.low)};
}

Labelling::Labelling(Device& device, const Grid& grid, Of what, uint extraFields)
    : device_(&device),
      what_(what),
      isOnCpu_(device.info().kind == DeviceKind::cpu),
      mostNumbers_(volumeOf(grid.size) / 32),
      rows_(device, grid, fieldCount + extraFields),
      skyline_(device.allocate<float>(std::size_t(grid.size.x) * grid.size.z)),
      keys_(device.allocate<uint>(grid.fieldSize)),
      order_(device.allocate<uint>(grid.fieldSize)),
      starts_(device.allocate<uint>(mostNumbers_ + 1)),
      numberCount_(device.store(std::vector<uint>{1})),
      tallies_(device.allocate<float>(tallyIndex(grid.fieldSize / cellsPerChunk + 1, mostNumbers_, 0))),
      sums_(device.allocate<float>(std::size_t{mostNumbers_} * termsPerSum)) {}

Uints Labelling::parents() const { return asWords(rows_.field(parentField)); }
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
          .region = region_,
          .columns = inWholeRows(cut.grid, region_),
          .throughLiquid = what_ == Of::airAndLiquid};
}

void Labelling::connect(const CutFields& cut, Floats fraction, const Enclosure& enclosure) {
  region_ = enclosure.region;
  const Passage ways = passage(cut, fraction);
  if (volumeOf(region_.size) > 0)
    device_->run(FindSkylineArgs{.passage = ways, .marks = rows_.marks()},
                 ways.columns.size.x * ways.columns.size.z);
  rows_.commit(region_);

  uint openSides = cut.container.openSides;
  for (int axis = 0; axis < 3; ++axis) {
    if (region_.low[axis] > 0) openSides |= 1u << 2 * axis;
    if (float(region_.low[axis] + region_.size[axis]) < cut.container.extent[axis])
      openSides |= 2u << 2 * axis;
  }
  device_->run(PlantRootsArgs{.passage = ways,
                              .rows = rows_.rows(),
                              .parents = parents(),
                              .drains = enclosure.drains,
                              .openSides = openSides,
                              .lids = enclosure.lids},
               rows_.cellCount());
  device_->run(UniteNeighboursArgs{.passage = ways, .rows = rows_.rows(), .parents = parents()},
               rows_.cellCount());
}

bool Labelling::number(const CutFields& cut, Floats fraction) {
  const Count cells = rows_.cellCount();
  device_->run(FlagRootsArgs{.set = components(), .parents = parents(), .flags = keys_}, cells);
  device_->scan(keys_, keys_, cells);
  device_->upload(numberCount_.from(0), {1});
  device_->run(NumberRootsArgs{.set = components(),
                               .parents = parents(),
                               .rootsBefore = keys_,
                               .numberCount = numberCount_,
                               .mostNumbers = mostNumbers_},
               cells);
  if (isOnCpu_ && device_->download(numberCount_)[0] == 1) return false;
  device_->run(
      KeyCellsArgs{
          .set = components(), .passage = passage(cut, fraction), .parents = parents(), .keys = keys_},
      cells);
  device_->run(NumberCellsArgs{.set = components(), .keys = keys_}, cells);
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
