// Scan, sort and reduce as sequences of the kernels in primitive_kernels.h; `Device` states what each does.
#pragma once

#include "device/device.h"
#include "device/vulkan/primitive_kernels.h"

namespace meniscus::vulkan {

inline DispatchRange rangeOf(Count count) {
  if (count.counter.at == nullptr) return {.most = count.most};
  if (count.scale == 0) return {};
  return {count.counter, count.scale, count.most / count.scale, 0, count.most};
}

class Primitives {
 public:
  explicit Primitives(Device& device)
      : device_(device),
        chunkTotals_(device.allocate<uint>(mostChunks)),
        chunkResults_(device.allocate<float>(mostChunks)) {}

  void scan(Uints values, Uints sums, Count count) {
    const uint chunks = chunksAtMost(count);
    if (chunks > 1)
      device_.run(TotalChunksArgs{rangeOf(count), values, chunkTotals_}, chunks * workgroupSize);
    device_.run(ScanChunksArgs{rangeOf(count), values, chunkTotals_, sums}, chunks * workgroupSize);
  }

  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) {
    if (scratch_.size() < count.most) scratch_ = device_.allocate<uint>(count.most);
    device_.run(EmptyBinsArgs{starts}, bins);
    device_.run(CountKeysArgs{keys, starts, scratch_}, count);
    scan(starts, starts, bins);
    device_.run(ScatterToBinsArgs{{keys, starts, scratch_, order}}, count);
    device_.run(SortRunsArgs{{keys, starts, order, scratch_}}, count);
    device_.run(MergeRunsArgs{{keys, starts, scratch_, order}}, count);
  }

  void reduce(Reduction reduction, Floats values, Count count, Floats result) {
    const uint maximum = reduction == Reduction::max ? 1 : 0;
    const uint chunks = chunksAtMost(count);
    const Floats firstResults = chunks > 1 ? chunkResults_.from(0) : result;
    device_.run(ReduceChunksArgs{rangeOf(count), values, firstResults, maximum, 0}, chunks * workgroupSize);
    if (chunks > 1)
      device_.run(ReduceChunksArgs{rangeOf(count), chunkResults_, result, maximum, 1}, workgroupSize);
  }

 private:
  static uint chunksAtMost(Count count) {
    return min((max(count.most, 1u) - 1) / leastChunk + 1, mostChunks);
  }

  Device& device_;
  Buffer<uint> chunkTotals_;
  Buffer<float> chunkResults_;
  Buffer<uint> scratch_;
};

}  // namespace meniscus::vulkan
