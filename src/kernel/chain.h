// Chain kernels: several passes too small to be worth a dispatch each, run one after the other in one.
//
// A chain is a lane kernel that is run on `chainMembers` items. On a GPU they are one workgroup, which shares
// each pass out. On the CPU the first does everything.
#if defined(MENISCUS_KERNEL_CHAIN_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_KERNEL_CHAIN_H
#undef MENISCUS_KERNEL_CHAIN_H
#else
#define MENISCUS_KERNEL_CHAIN_H
#endif

#include "kernel/dispatch_range.h"
#include "kernel/lanes.h"

#ifndef CHAIN_PASS
#define LANE_CHAIN_KERNEL(name, Args, nanoseconds) LANE_KERNEL(name, Args, nanoseconds)

// Calls `body(args, item)` for each of `count` items, and waits until the whole chain can see what it wrote.
#ifdef __cplusplus
#define CHAIN_PASS(member, count, body, args) \
  for (uint item = 0, end = (member) == 0 ? (count) : 0; item < end; item += laneCount) body(args, item)
#else
#define CHAIN_PASS(member, count, body, args)                                    \
  for (uint item = member; item < count; item += chainMembers) body(args, item); \
  memoryBarrierBuffer();                                                         \
  barrier()
#endif
#endif

BEGIN_LANE_KERNELS

const uint chainMembers = workgroupSize;

END_LANE_KERNELS

#endif
