// Group kernels are for a GPU alone. Their workgroups share memory, so they have no C++ body.
//
// A GROUP_KERNEL with barriers must be run on whole workgroups of items. In a WIDE_GROUP_KERNEL an item is a
// workgroup, of as many threads as suit the device; wide_group.comp has what such kernels share. A
// CHAIN_KERNEL is a wide one whose threads can read each other's writes to buffers, so that one workgroup can
// make several passes.
//
// A FUSED_KERNEL saves a dispatch: it runs two kernels on each item, with the members `first` and `second` of
// its arguments. Neither may read what the other writes for another item.
#ifndef MENISCUS_KERNEL_GROUP_H
#define MENISCUS_KERNEL_GROUP_H

#include "kernel/dispatch_range.h"

#ifdef __cplusplus
#define GROUP_KERNEL(name, Args, nanoseconds) \
  inline void name(const Args&, uint) {}      \
  KERNEL(name, Args, nanoseconds)
#define WIDE_GROUP_KERNEL(name, Args, nanoseconds) \
  inline void name(const Args&, uint) {}           \
  MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, nullptr, nullptr, nullptr, true)
#define FUSED_KERNEL(name, Args, nanoseconds, one, other) GROUP_KERNEL(name, Args, nanoseconds)
#else
#define FUSED_KERNEL(name, Args, nanoseconds, one, other) \
  void name(Args args, uint item) {                       \
    one(args.first, item);                                \
    other(args.second, item);                             \
  }
#define GROUP_KERNEL(name, Args, nanoseconds)
#define WIDE_GROUP_KERNEL(name, Args, nanoseconds)
#endif
#define CHAIN_KERNEL(name, Args, nanoseconds) WIDE_GROUP_KERNEL(name, Args, nanoseconds)

#ifdef WIDE_GROUP
#include "kernel/wide_group.comp"
#endif

#endif
