#include "liquid/boundary/shape_bins.h"
#include "grid/tile_table.h"

#include <numeric>

namespace meniscus {

ShapeBins::ShapeBins(Device& device, const CellRegion& region, std::uint64_t mostCubes)
    : device_(&device), lists_{.low = region.low, .side = 2} {
  do {
    lists_.side *= 2;
    lists_.cubes = region.size / lists_.side + 1;
  } while (countOf({ivec3(0), lists_.cubes}) > double(std::max<std::uint64_t>(mostCubes, 1)));
  starts_ = device.allocate<uint>(volumeOf(lists_.cubes) + 1);
  lists_.starts = starts_;
}

void ShapeBins::fill(std::span<const Bounds> bounds, float reach, std::span<const uint> order) {
  const auto forEachEntry = [&](const auto& visit) {
    for (uint place = 0; place < bounds.size(); ++place) {
      const uint shape = order.empty() ? place : order[place];
      if (bounds[shape].low.x > bounds[shape].high.x) continue;
      const ivec3 first = cubeOf(lists_, bounds[shape].low - reach);
      const ivec3 size = cubeOf(lists_, bounds[shape].high + reach) - first + 1;
      for (uint item = 0; item < volumeOf(size); ++item)
        visit(numberInBox(lists_.cubes, first + cellOfBox(size, item)), shape);
    }
  };
  std::vector<uint> ends(starts_.size());
  forEachEntry([&](uint cube, uint) { ++ends[cube + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  device_->upload(starts_.from(0), ends);

  std::vector<uint> entries(ends.back());
  forEachEntry([&](uint cube, uint shape) { entries[ends[cube]++] = shape; });
  // With a spare entry: lavapipe 26 reads the one past the end for an empty list, and follows it.
  if (entries_.size() <= entries.size()) entries_ = device_->allocate<uint>(2 * entries.size() + 1);
  device_->upload(entries_.from(0), entries);
  lists_.entries = entries_;
}

}  // namespace meniscus
