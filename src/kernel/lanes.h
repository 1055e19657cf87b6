// Lane kernels: one body that is built both as a scalar kernel and with SIMD.
//
// A lane kernel computes with `FloatN`. That is a float in GLSL and in the scalar C++ build, and a Highway
// vector of consecutive items in the SIMD build. It branches only on what all lanes share, and otherwise
// picks with `where`. Its item count is a multiple of 8, or for a WIDE_LANE_KERNEL of 16, which AVX-512
// takes at once. A header that holds lane code is compiled once for each SIMD target, so it carries
// the same toggling guard as this one.
#if defined(MENISCUS_KERNEL_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_KERNEL_LANES_H
#undef MENISCUS_KERNEL_LANES_H
#else
#define MENISCUS_KERNEL_LANES_H
#endif

#include "kernel/dialect.h"

#ifdef MENISCUS_SIMD
#include "kernel/simd_lanes.h"
#else

#define BEGIN_LANE_KERNELS BEGIN_KERNELS
#define END_LANE_KERNELS END_KERNELS
#define LANE_KERNEL(name, Args, nanoseconds) SIMD_KERNEL(name, Args, nanoseconds)
#define WIDE_LANE_KERNEL LANE_KERNEL

BEGIN_KERNELS

#ifdef __cplusplus
using FloatN = float;
using MaskN = bool;
#else
#define FloatN float
#define MaskN bool
#endif

const uint laneCount = 1u;

inline FloatN load(Floats values, uint index) { return values.at[index]; }
inline void store(Floats values, uint index, FloatN value) { values.at[index] = value; }

/// Lane i writes three floats from `index` + 3i.
inline void storeTriples(Floats values, uint index, FloatN first, FloatN second, FloatN third) {
  values.at[index] = first;
  values.at[index + 1u] = second;
  values.at[index + 2u] = third;
}

/// Of the lanes of `low` and then those of `high`.
inline FloatN evenLanes(FloatN low, FloatN UNUSED(high)) { return low; }
inline FloatN oddLanes(FloatN UNUSED(low), FloatN high) { return high; }

/// Lane i reads at `index` + (i mod 8) / 2.
inline FloatN loadEachTwice(Floats values, uint index) { return values.at[index]; }

/// The value of a signed integer that was loaded as if it were a float.
inline FloatN fromIntegerBits(FloatN bits) { return float(int(floatBitsToUint(bits))); }

inline FloatN laneNumber() { return 0.0f; }
inline FloatN where(MaskN condition, FloatN yes, FloatN no) { return condition ? yes : no; }
inline bool inAllLanes(MaskN condition) { return condition; }

END_KERNELS

#endif
#endif
