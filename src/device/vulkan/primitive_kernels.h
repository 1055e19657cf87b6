// Scan and stable sort for a GPU, with no subgroup operations and no float atomics.
//
// The scan cuts its input into chunks that the count alone fixes, which workgroups share: a first
// pass totals each chunk, and a second combines the totals. The sort counts keys with integer atomics, which
// leaves each bin in no particular order, and then ranks every item within its bin: by counting within a
// run of at most `sortedRun` places, and then by binary search, in passes that each merge `runsPerMerge`
// runs. So an item's work is bounded even if all share a bin, as the whitewater's spare entries do. Those
// passes come in pairs, there and back, and a pair that no bin is long enough to need moves nothing.
#ifndef MENISCUS_DEVICE_VULKAN_PRIMITIVE_KERNELS_H
#define MENISCUS_DEVICE_VULKAN_PRIMITIVE_KERNELS_H

#include "kernel/group.h"

BEGIN_KERNELS

const uint leastChunk = 2048u;
const uint mostChunks = 512u;
const uint sortedRun = 512u;
const uint runsPerMerge = 32u;

struct EmptyBinsArgs {
  Uints sizes;
  Uints longestBin;
};

inline void emptyBins(IN(EmptyBinsArgs) args, uint bin) {
  args.sizes.at[bin] = 0u;
  if (bin == 0u) args.longestBin.at[0] = 0u;
}
KERNEL(emptyBins, EmptyBinsArgs, 1)

struct CountKeysArgs {
  Uints keys;
  Uints sizes;
  Uints arrivals;
  Uints longestBin;  ///< To within a run.
};

inline void countKeys(IN(CountKeysArgs) args, uint item) {
  uint arrival = atomicAdd(args.sizes.at[args.keys.at[item]], 1u);
  args.arrivals.at[item] = arrival;
  if (arrival > 0u && arrival % sortedRun == 0u) atomicMax(args.longestBin.at[0], arrival + 1u);
}
KERNEL(countKeys, CountKeysArgs, 5)

/// One pass of the sort, from one array to another.
struct SortPass {
  Uints keys;
  Uints starts;
  Uints source;
  Uints target;
};

struct ScatterToBinsArgs {
  SortPass pass;
};

inline void scatterToBins(IN(ScatterToBinsArgs) args, uint item) {
  args.pass.target.at[args.pass.starts.at[args.pass.keys.at[item]] + args.pass.source.at[item]] = item;
}
KERNEL(scatterToBins, ScatterToBinsArgs, 5)

/// The first place of the item's bin, and the one after its last.
inline uvec2 placesOfBin(IN(SortPass) pass, uint item) {
  uint bin = pass.keys.at[item];
  return uvec2(pass.starts.at[bin], pass.starts.at[bin + 1u]);
}

struct SortRunsArgs {
  SortPass pass;
};

inline void sortRuns(IN(SortRunsArgs) args, uint place) {
  uint item = args.pass.source.at[place];
  uvec2 bin = placesOfBin(args.pass, item);
  uint begin = place - (place - bin.x) % sortedRun;
  uint end = min(begin + sortedRun, bin.y);
  uint sorted = begin;
  for (uint other = begin; other < end; ++other) sorted += args.pass.source.at[other] < item ? 1u : 0u;
  args.pass.target.at[sorted] = item;
}
KERNEL(sortRuns, SortRunsArgs, 15)

struct MergeRunsArgs {
  SortPass pass;
  Uints longestBin;
  uint runLength;
  uint firstRunLength;  ///< Of its pair of passes.
};

inline void mergeRuns(IN(MergeRunsArgs) args, uint place) {
  if (args.longestBin.at[0] <= args.firstRunLength) return;
  uint item = args.pass.source.at[place];
  uvec2 bin = placesOfBin(args.pass, item);
  uint sorted = place;
  if (bin.y - bin.x > args.runLength) {
    uint run = (place - bin.x) / args.runLength;
    sorted = bin.x + (run - run % runsPerMerge) * args.runLength;
    uint begin = sorted;
    for (uint merged = 0u; merged < runsPerMerge && begin < bin.y; ++merged, begin += args.runLength) {
      uint low = begin;
      uint high = min(begin + args.runLength, bin.y);
      while (low < high) {
        uint middle = low + (high - low) / 2u;
        if (args.pass.source.at[middle] < item) {
          low = middle + 1u;
        } else {
          high = middle;
        }
      }
      sorted += low - begin;
    }
  }
  args.pass.target.at[sorted] = item;
}
KERNEL(mergeRuns, MergeRunsArgs, 5)

struct TotalChunksArgs {
  DispatchRange range;
  Uints values;
  Uints totals;
};
GROUP_KERNEL(totalChunks, TotalChunksArgs, 30)

struct ScanChunksArgs {
  DispatchRange range;
  Uints values;
  Uints totals;
  Uints sums;
};
GROUP_KERNEL(scanChunks, ScanChunksArgs, 60)

END_KERNELS

#ifndef __cplusplus
#include "device/vulkan/workgroup_passes.comp"
#endif

#endif
