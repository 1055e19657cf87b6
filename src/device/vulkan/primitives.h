// Scan and sort as sequences of the kernels in primitive_kernels.h; `Device` states what each does.
#pragma once

#include "device/device.h"
#include "device/vulkan/primitive_kernels.h"

namespace meniscus::vulkan {

/// `standIn` is any array. lavapipe 26 reads the counter even in the branch where there is none.
inline DispatchRange rangeOf(Count count, Uints standIn) {
  if (count.counter.at == nullptr) return {.counter = standIn, .most = count.most};
  if (count.scale == 0) return {.counter = standIn};
  return {count.counter, count.scale, count.most / count.scale, 0, count.most};
}

class Primitives {
 public:
  explicit Primitives(Device& device)
      : device_(device),
        // A software driver has few cores, and pays about 14 us for a workgroup that finds nothing to do.
        itemsPerWorkgroup_(device.info().software ? 64 * leastChunk : leastChunk),
        chunkTotals_(device.allocate<uint>(mostChunks)),
        longestBin_(device.allocate<uint>(1)) {}

  void scan(Uints values, Uints sums, Count count) {
    const bool twoPasses = count.most > leastChunk;
    if (twoPasses)
      device_.run(TotalChunksArgs{.range = rangeOf(count), .values = values, .totals = chunkTotals_},
                  threadsFor(count));
    device_.run(
        ScanChunksArgs{.range = rangeOf(count), .values = values, .totals = chunkTotals_, .sums = sums},
        threadsFor(count));
  }

  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) {
    if (scratch_.size() < count.most) scratch_ = device_.allocate<uint>(count.most);
    const SortPass there{keys, starts, order, scratch_};
    const SortPass back{keys, starts, scratch_, order};
    device_.run(EmptyBinsArgs{.sizes = starts, .longestBin = longestBin_}, bins);
    device_.run(CountKeysArgs{.keys = keys, .sizes = starts, .arrivals = order, .longestBin = longestBin_},
                count);
    scan(starts, starts, bins);
    device_.run(ScatterToBinsArgs{.pass = there}, count);
    device_.run(SortRunsArgs{.pass = back}, count);
    for (std::uint64_t length = sortedRun; length < count.most; length *= runsPerMerge * runsPerMerge) {
      const auto first = uint(length);
      const auto second = uint(std::min<std::uint64_t>(length * runsPerMerge, count.most));
      for (const auto& [pass, runLength] : {std::pair(there, first), {back, second}})
        device_.run(
            MergeRunsArgs{
                .pass = pass, .longestBin = longestBin_, .runLength = runLength, .firstRunLength = first},
            count);
    }
  }

 private:
  DispatchRange rangeOf(Count count) const { return vulkan::rangeOf(count, chunkTotals_); }

  uint threadsFor(Count count) const {
    return workgroupSize * min((max(count.most, 1u) - 1) / itemsPerWorkgroup_ + 1, mostChunks);
  }

  Device& device_;
  uint itemsPerWorkgroup_;
  Buffer<uint> chunkTotals_;
  Buffer<uint> longestBin_;
  Buffer<uint> scratch_;
};

}  // namespace meniscus::vulkan
