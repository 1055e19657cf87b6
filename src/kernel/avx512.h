// Comes first in a file that is also built for AVX-512, with 16 lanes. Other SIMD code is at most a row wide.
#pragma once

#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | (HWY_AVX3 - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define MENISCUS_SIMD
