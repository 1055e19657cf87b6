// Ray code: the part of a header that the ray kernels' SIMD build compiles with each vector in one register.
//
// Rays diverge too soon to put one in each lane, so that build is wide within one ray: see short_vectors.h.
// Those vectors are larger than GLM's. So a struct that lies in a buffer or in a kernel's arguments is
// declared before BEGIN_RAY_CODE, and its members are converted as they are read and written.
#ifndef MENISCUS_KERNEL_RAY_CODE_H
#define MENISCUS_KERNEL_RAY_CODE_H

#include "kernel/dialect.h"

#ifdef __cplusplus
namespace meniscus {
using glm::bvec3, glm::bvec4, glm::lessThanEqual, glm::mat2x4;  // NOLINT(misc-unused-using-decls)
}
#endif

#ifdef MENISCUS_SHORT_VECTORS
#include "kernel/short_vectors.h"
#else

#define BEGIN_RAY_CODE BEGIN_KERNELS
#define END_RAY_CODE END_KERNELS

BEGIN_KERNELS

/// Bit i is flag i.
inline uint bitsOf(bvec3 flags) { return uint(flags.x) | uint(flags.y) << 1u | uint(flags.z) << 2u; }
inline uint bitsOf(bvec4 flags) { return bitsOf(bvec3(flags)) | uint(flags.w) << 3u; }

inline vec3 threeAt(Floats values, uint index) {
  return vec3(values.at[index], values.at[index + 1u], values.at[index + 2u]);
}

inline ivec3 threeIntsAt(Uints values, uint index) {
  return ivec3(values.at[index], values.at[index + 1u], values.at[index + 2u]);
}

inline vec4 pairsAt(Floats values, uint first, uint second) {
  return vec4(values.at[first], values.at[first + 1u], values.at[second], values.at[second + 1u]);
}

inline mat2x4 times(IN(mat2x4) a, IN(mat2x4) b) { return mat2x4(a[0] * b[0], a[1] * b[1]); }
inline mat2x4 over(IN(mat2x4) a, IN(mat2x4) b) { return mat2x4(a[0] / b[0], a[1] / b[1]); }
inline mat2x4 atMost(IN(mat2x4) a, float most) { return mat2x4(min(a[0], most), min(a[1], most)); }
inline mat2x4 eightOf(float value) { return mat2x4(vec4(value), vec4(value)); }

inline float sumOf(vec4 values) { return (values.x + values.z) + (values.y + values.w); }
inline float leastOf(vec3 values) { return min(values.x, min(values.y, values.z)); }
inline float mostOf(vec3 values) { return max(values.x, max(values.y, values.z)); }

END_KERNELS

#endif
#endif
