// SIMD_RAY_KERNEL: a RAY_KERNEL in ray code, which ray_kernels_simd.cpp compiles again with short vectors.
// CPU_RAY_KERNEL is the same, but for a schedule that a GPU never runs.
#ifndef MENISCUS_RENDER_SIMD_RAY_KERNEL_H
#define MENISCUS_RENDER_SIMD_RAY_KERNEL_H

#include "kernel/ray_code.h"

#ifdef __cplusplus
#include "kernel/ray_target.h"
#endif

#ifndef __cplusplus
#define SIMD_RAY_KERNEL(name, Args, nanoseconds)
#elif defined(MENISCUS_SHORT_VECTORS)
#define SIMD_RAY_KERNEL(name, Args, nanoseconds)                                 \
  /* NOLINTNEXTLINE(misc-definitions-in-headers): one source file sees this */   \
  [[gnu::flatten]] void name##Items(const void* untyped, uint begin, uint end) { \
    const Args args = *static_cast<const Args*>(untyped);                        \
    for (uint item = begin; item < end; ++item) name(args, item);                \
  }
#define CPU_RAY_KERNEL SIMD_RAY_KERNEL
#else
#include <hwy/targets.h>

#include "device/cpu/parallel.h"

#ifdef MENISCUS_RAY_TARGET
#define MENISCUS_RAY_SCHEDULE(name, Args, nanoseconds)                                              \
  namespace wide {                                                                                  \
  void name##Items(const void* args, uint begin, uint end);                                         \
  }                                                                                                 \
  inline void name##Simd(const void* args, uint count) {                                            \
    static const bool hasTarget = (hwy::SupportedTargets() & MENISCUS_RAY_TARGET) != 0;             \
    parallelRanges(count, nanoseconds, args, hasTarget ? wide::name##Items : runItems<Args, name>); \
  }
#else
#define MENISCUS_RAY_SCHEDULE(name, Args, nanoseconds)              \
  inline void name##Simd(const void* args, uint count) {            \
    parallelRanges(count, nanoseconds, args, runItems<Args, name>); \
  }
#endif

#define SIMD_RAY_KERNEL(name, Args, nanoseconds)                             \
  MENISCUS_RAY_SCHEDULE(name, Args, nanoseconds)                             \
  std::span<const std::uint32_t> name##RgenSpirv(), name##ReorderingSpirv(); \
  MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, name##Simd, name##RgenSpirv, name##ReorderingSpirv)
#define CPU_RAY_KERNEL(name, Args, nanoseconds)                                                 \
  MENISCUS_RAY_SCHEDULE(name, Args, nanoseconds)                                                \
  inline const Kernel& kernelFor(const Args&) {                                                 \
    static constexpr Kernel kernel{#name,      sizeof(Args), nanoseconds, runItems<Args, name>, \
                                   name##Simd, nullptr};                                        \
    return kernel;                                                                              \
  }
#endif

#endif
