// Lane kernels: one body that is both the plain kernel and its SIMD twin.
//
// A lane kernel computes with `Real`, which is a float in GLSL and in the plain C++ build, and a vector
// of consecutive items in the twin. It branches only on what all lanes share, and otherwise picks with
// `where`. Its item count is a multiple of 8. A header that holds lane code is compiled once for each
// SIMD target, so it carries the same toggling guard as this one.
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
#define LANE_KERNEL(name, Args, nanoseconds) TWINNED_KERNEL(name, Args, nanoseconds)

BEGIN_KERNELS

#ifdef __cplusplus
using Real = float;
using Mask = bool;
#else
#define Real float
#define Mask bool
#endif

const uint laneCount = 1u;

inline Real load(Floats values, uint index) { return values.at[index]; }
inline void store(Floats values, uint index, Real value) { values.at[index] = value; }

/// Lane i reads a half of the pair of floats at `index` + 2i.
inline Real loadFirstOfPair(Floats values, uint index) { return values.at[index]; }
inline Real loadSecondOfPair(Floats values, uint index) { return values.at[index + 1u]; }

/// Lane i reads at `index` + i/2.
inline Real loadEachTwice(Floats values, uint index) { return values.at[index]; }

inline Real laneNumber() { return 0.0f; }
inline Real where(Mask condition, Real yes, Real no) { return condition ? yes : no; }
inline bool inAllLanes(Mask condition) { return condition; }

END_KERNELS

#endif
#endif
