// Which items a GPU dispatch covers.
#ifndef MENISCUS_KERNEL_DISPATCH_RANGE_H
#define MENISCUS_KERNEL_DISPATCH_RANGE_H

#include "kernel/address_buffer.h"

BEGIN_KERNELS

const uint workgroupSize = 64u;
/// Of a wide group kernel; see group.h.
const uint widestWorkgroup = 512u;

/// From `first` up to `scale` times the counter, cut off at `most`. With no scale there is no counter.
struct DispatchRange {
  Uints counter;
  uint scale;
  uint largestCounter;  ///< most / scale, so that the product cannot overflow.
  uint first;
  uint most;
};

inline uint endOfDispatch(IN(DispatchRange) range) {
  if (range.scale == 0u) return range.most;
  uint counted = range.counter.at[0];
  return counted > range.largestCounter ? range.most : counted * range.scale;
}

/// All that may change from one run of a recorded dispatch to the next, but for the kernel's arguments.
struct DispatchHeader {
  DispatchRange range;
  Uints condition;  ///< Two words, as of a DeviceLoop.
  uint ifAbove;     ///< Whether it runs if the first is above the second, or if it is not.
  uvec3 workgroups;
  uvec2 zeros;  ///< The condition of a dispatch that always runs.
};
ADDRESS_BUFFER(DispatchHeaders, DispatchHeader)

inline uint endOfItems(IN(DispatchHeader) header) {
  bool isAbove = header.condition.at[0] > header.condition.at[1];
  return isAbove == (header.ifAbove != 0u) ? endOfDispatch(header.range) : 0u;
}

END_KERNELS

#endif
