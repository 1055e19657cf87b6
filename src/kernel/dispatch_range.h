// Which items a GPU dispatch covers.
#ifndef MENISCUS_KERNEL_DISPATCH_RANGE_H
#define MENISCUS_KERNEL_DISPATCH_RANGE_H

#include "kernel/dialect.h"

BEGIN_KERNELS

const uint workgroupSize = 64u;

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

END_KERNELS

#endif
