// Group kernels are for a GPU alone. Their workgroups share memory, so they have no C++ body, and they must
// be run on whole workgroups.
#ifndef MENISCUS_KERNEL_GROUP_H
#define MENISCUS_KERNEL_GROUP_H

#include "kernel/dispatch_range.h"

#ifdef __cplusplus
#define GROUP_KERNEL(name, Args, nanoseconds) \
  inline void name(const Args&, uint) {}      \
  KERNEL(name, Args, nanoseconds)
#else
#define GROUP_KERNEL(name, Args, nanoseconds)
#endif

#endif
