#ifndef MENISCUS_KERNEL_FLAGS_H
#define MENISCUS_KERNEL_FLAGS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Looking first keeps threads from taking a cache line from each other for nothing.
inline void raiseFlag(Uints flags, uint flag) {
  if (atomicRead(flags.at[flag]) == 0u) atomicWrite(flags.at[flag], 1u);
}

/// The word holds the bits of a float that is not negative, which order as integers do.
inline void raiseMaximum(Uints maxima, uint word, float value) {
  if (value > uintBitsToFloat(atomicRead(maxima.at[word])))
    atomicMax(maxima.at[word], floatBitsToUint(value));
}

END_KERNELS

#endif
