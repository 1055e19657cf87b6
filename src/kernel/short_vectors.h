// GLSL's vectors of three and four, each in one SIMD register, for ray_code.h. Arithmetic and shuffles are
// the compiler's vector operators, and the rest is Highway's.
//
// They hide GLM's within `meniscus::wide`, and only functions there are compiled for the SIMD target, so no
// inline function that the rest of the program shares can come out needing it. The spare lane of a vector of
// three holds any ordinary number or NaN.
#pragma once

#include <hwy/highway.h>

#include <cmath>

#include "kernel/dialect.h"

// The pragma comes last, since GCC 14 drops whatever follows a target pragma in the same macro.
#define BEGIN_RAY_CODE       \
  namespace meniscus::wide { \
  HWY_BEFORE_NAMESPACE();
#define END_RAY_CODE \
  }                  \
  HWY_AFTER_NAMESPACE();

BEGIN_RAY_CODE

namespace simd = hwy::HWY_NAMESPACE;
using FourTag = simd::Full128<float>;
using IntLanes = int __attribute__((vector_size(16)));
using FloatLanes = float __attribute__((vector_size(16)));

inline simd::Vec<FourTag> toSimd(FloatLanes lanes) { return __builtin_bit_cast(simd::Vec<FourTag>, lanes); }
inline FloatLanes toLanes(simd::Vec<FourTag> vector) { return __builtin_bit_cast(FloatLanes, vector); }
inline FloatLanes loadFour(const float* first) { return toLanes(simd::LoadU(FourTag(), first)); }
inline FloatLanes minOfLanes(FloatLanes a, FloatLanes b) { return toLanes(simd::Min(toSimd(a), toSimd(b))); }
inline FloatLanes maxOfLanes(FloatLanes a, FloatLanes b) { return toLanes(simd::Max(toSimd(a), toSimd(b))); }

// GLM's functions are still found for its own vectors. Its forms for plain numbers branch.
inline float floor(float a) { return std::floor(a); }
inline float atan(float y, float x) { return std::atan2(y, x); }
inline int min(int a, int b) { return b < a ? b : a; }
inline uint min(uint a, uint b) { return b < a ? b : a; }
inline uint max(uint a, uint b) { return a < b ? b : a; }
inline float abs(float a) { return std::fabs(a); }
int abs(int) = delete;
int clamp(int, int, int) = delete;

#if HWY_ARCH_X86
// Written with a comparison, these branch when one number is a constant.
inline float min(float a, float b) {
  asm("vminss %1, %2, %0" : "=x"(a) : "x"(a), "x"(b));
  return a;
}
inline float max(float a, float b) {
  asm("vmaxss %1, %2, %0" : "=x"(a) : "x"(a), "x"(b));
  return a;
}
#else
inline float min(float a, float b) { return std::fmin(a, b); }
inline float max(float a, float b) { return std::fmax(a, b); }
#endif
inline float clamp(float a, float low, float high) { return min(max(a, low), high); }
inline float mix(float a, float b, float share) { return a * (1 - share) + b * share; }
inline float smoothstep(float from, float to, float a) {
  const float share = clamp((a - from) * (1 / (to - from)), 0.0f, 1.0f);
  return share * share * (3 - 2 * share);
}
inline int findLSB(uint bits) { return __builtin_ctz(bits); }

template <int size>
struct Flags {
  FloatLanes lanes;  ///< All bits set, or none.
};
using bvec3 = Flags<3>;
using bvec4 = Flags<4>;

template <int size>
uint bitsOf(Flags<size> flags) {
  std::uint8_t bits[8];
  simd::StoreMaskBits(FourTag(), simd::MaskFromVec(toSimd(flags.lanes)), bits);
  return bits[0] & ((1 << size) - 1);
}
inline bool any(bvec3 flags) { return bitsOf(flags) != 0; }
inline bool all(bvec3 flags) { return bitsOf(flags) == 7; }

/// A component to read, as in `v.x`. It reads the whole vector: a float in the union would keep that out of
/// registers.
template <class Lanes, class Scalar, int index>
struct Component {
  Lanes lanes;
  operator Scalar() const {
    const Lanes all = lanes;
    return all[index];
  }
  Component& operator=(const Component&) = delete;
};

template <int size>
struct Vector;

struct ivec3 {  // NOLINT(readability-identifier-naming): GLSL's name
  union {
    IntLanes lanes;
    Component<IntLanes, int, 0> x;
    Component<IntLanes, int, 1> y;
    Component<IntLanes, int, 2> z;
  };

  ivec3() = default;
  ivec3(const ivec3&) = default;
  ivec3& operator=(const ivec3& other) {
    lanes = other.lanes;
    return *this;
  }
  explicit ivec3(IntLanes values) : lanes(values) {}
  explicit ivec3(int value) : lanes{value, value, value, value} {}
  ivec3(int first, int second, int third) : lanes{first, second, third, 0} {}
  ivec3(const glm::ivec3& stored) : lanes{stored.x, stored.y, stored.z, 0} {}
  explicit ivec3(bvec3 flags) : lanes(IntLanes(flags.lanes) & 1) {}
  explicit ivec3(Vector<3> values);
  operator glm::ivec3() const { return {lanes[0], lanes[1], lanes[2]}; }
  int operator[](int axis) const { return lanes[axis]; }
};

template <int size>
struct Vector {
  using Stored = glm::vec<size, float>;
  union {
    FloatLanes lanes;
    Component<FloatLanes, float, 0> x;
    Component<FloatLanes, float, 1> y;
    Component<FloatLanes, float, 2> z;
    Component<FloatLanes, float, 3> w;
  };

  Vector() = default;
  Vector(const Vector&) = default;
  Vector& operator=(const Vector& other) {
    lanes = other.lanes;
    return *this;
  }
  explicit Vector(FloatLanes values) : lanes(values) {}
  explicit Vector(float value) : lanes{value, value, value, value} {}
  Vector(float first, float second, float third, float fourth = 0) : lanes{first, second, third, fourth} {}
  Vector(vec2 pair, float third) : lanes{pair.x, pair.y, third, 0} {}
  Vector(Vector<3> three, float fourth)
      : lanes(__builtin_shufflevector(three.lanes, FloatLanes{fourth, fourth, fourth, fourth}, 0, 1, 2, 7)) {}
  Vector(const Stored& stored)
      : lanes(size == 3 ? FloatLanes{stored.x, stored.y, stored.z, 0} : loadFour(&stored.x)) {}
  explicit Vector(ivec3 values) : lanes(__builtin_convertvector(values.lanes, FloatLanes)) {}
  explicit Vector(const glm::ivec3& stored) : Vector(ivec3(stored)) {}
  explicit operator vec2() const { return {lanes[0], lanes[1]}; }
  operator Stored() const { return Stored(glm::vec4(lanes[0], lanes[1], lanes[2], lanes[3])); }
  float operator[](int axis) const { return lanes[axis]; }
};
using vec3 = Vector<3>;
using vec4 = Vector<4>;

inline ivec3::ivec3(vec3 values) : lanes(__builtin_convertvector(values.lanes, IntLanes)) {}

inline FloatLanes blend(FloatLanes no, FloatLanes yes, FloatLanes flags) {
  return toLanes(simd::IfThenElse(simd::MaskFromVec(toSimd(flags)), toSimd(yes), toSimd(no)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators
#define OPERATOR(Type, Scalar, sign)                                                \
  inline Type operator sign(Type a, Type b) { return Type(a.lanes sign b.lanes); }  \
  inline Type operator sign(Type a, Scalar b) { return Type(a.lanes sign b); }      \
  inline Type operator sign(Scalar a, Type b) { return Type(a sign b.lanes); }      \
  inline void operator sign##=(Type& a, Type b) { a.lanes = a.lanes sign b.lanes; } \
  inline void operator sign##=(Type& a, Scalar b) { a.lanes = a.lanes sign b; }

#define COMPARISON(Type, Result, name, sign) \
  inline Result name(Type a, Type b) { return {FloatLanes(a.lanes sign b.lanes)}; }

#define FOR_ALL_VECTORS(Type, Scalar, Result)                                                         \
  OPERATOR(Type, Scalar, +)                                                                           \
  OPERATOR(Type, Scalar, -)                                                                           \
  OPERATOR(Type, Scalar, *)                                                                           \
  COMPARISON(Type, Result, equal, ==)                                                                 \
  COMPARISON(Type, Result, lessThan, <)                                                               \
  COMPARISON(Type, Result, lessThanEqual, <=)                                                         \
  COMPARISON(Type, Result, greaterThan, >)                                                            \
  COMPARISON(Type, Result, greaterThanEqual, >=)                                                      \
  inline Type operator-(Type a) { return Type(-a.lanes); }                                            \
  inline Type min(Type a, Scalar b) { return min(a, Type(b)); }                                       \
  inline Type max(Type a, Scalar b) { return max(a, Type(b)); }                                       \
  inline Type clamp(Type a, Type low, Type high) { return min(max(a, low), high); }                   \
  inline Type clamp(Type a, Scalar low, Scalar high) { return min(max(a, low), high); }               \
  inline Type mix(Type no, Type yes, Result flags) {                                                  \
    return Type(decltype(no.lanes)(blend(FloatLanes(no.lanes), FloatLanes(yes.lanes), flags.lanes))); \
  }

#define FOR_FLOAT_VECTORS(Type, Result)                                                \
  inline Type min(Type a, Type b) { return Type(minOfLanes(b.lanes, a.lanes)); }       \
  inline Type max(Type a, Type b) { return Type(maxOfLanes(b.lanes, a.lanes)); }       \
  FOR_ALL_VECTORS(Type, float, Result)                                                 \
  OPERATOR(Type, float, /)                                                             \
  inline Type abs(Type a) { return Type(FloatLanes(IntLanes(a.lanes) & 0x7fffffff)); } \
  inline Type floor(Type a) { return Type(toLanes(simd::Floor(toSimd(a.lanes)))); }    \
  inline Type mix(Type a, Type b, float share) { return a * (1 - share) + b * share; } \
  inline Type mix(Type a, Type b, Type share) { return a * (1 - share) + b * share; }
// NOLINTEND(bugprone-macro-parentheses)

inline ivec3 min(ivec3 a, ivec3 b) { return ivec3(a.lanes < b.lanes ? a.lanes : b.lanes); }
inline ivec3 max(ivec3 a, ivec3 b) { return ivec3(a.lanes < b.lanes ? b.lanes : a.lanes); }
FOR_ALL_VECTORS(ivec3, int, bvec3)
OPERATOR(ivec3, int, &)
OPERATOR(ivec3, int, >>)
FOR_FLOAT_VECTORS(vec3, bvec3)
FOR_FLOAT_VECTORS(vec4, bvec4)

#undef OPERATOR
#undef COMPARISON
#undef FOR_ALL_VECTORS
#undef FOR_FLOAT_VECTORS

template <int... order>
FloatLanes shuffled(FloatLanes lanes) {
  return __builtin_shufflevector(lanes, lanes, order...);
}

inline void operator+=(glm::vec3& stored, vec3 b) { stored = vec3(stored) + b; }
inline void operator+=(glm::vec4& stored, vec4 b) { stored = vec4(stored) + b; }
inline bool operator==(ivec3 a, ivec3 b) { return all(equal(a, b)); }
inline bool operator==(vec3 a, vec3 b) { return all(equal(a, b)); }
inline float leastOf(vec3 a) {
  return minOfLanes(minOfLanes(a.lanes, shuffled<1, 1, 3, 3>(a.lanes)), shuffled<2, 3, 2, 3>(a.lanes))[0];
}
inline float mostOf(vec3 a) {
  return maxOfLanes(maxOfLanes(a.lanes, shuffled<1, 1, 3, 3>(a.lanes)), shuffled<2, 3, 2, 3>(a.lanes))[0];
}
inline float sumOf(vec4 a) {
  const FloatLanes pairs = a.lanes + shuffled<2, 3, 2, 3>(a.lanes);
  return pairs[0] + pairs[1];
}
inline float dot(vec3 a, vec3 b) {
  const FloatLanes products = a.lanes * b.lanes;
  return products[0] + products[1] + products[2];
}
inline float dot(vec4 a, vec4 b) { return sumOf(a * b); }
inline float length(vec3 a) { return std::sqrt(dot(a, a)); }
inline vec3 normalize(vec3 a) { return a / length(a); }
inline vec3 reflect(vec3 direction, vec3 normal) { return direction - 2 * dot(normal, direction) * normal; }
inline vec3 cross(vec3 a, vec3 b) {
  return vec3(shuffled<1, 2, 0, 3>(a.lanes * shuffled<1, 2, 0, 3>(b.lanes) -
                                   shuffled<1, 2, 0, 3>(a.lanes) * b.lanes));
}

inline vec3 threeAt(Floats values, uint index) {
  const float* first = values.at + index;
  return {first[0], first[1], first[2]};
}

inline ivec3 threeIntsAt(Uints values, uint index) {
  const uint* first = values.at + index;
  return {int(first[0]), int(first[1]), int(first[2])};
}

inline vec4 pairsAt(Floats values, uint first, uint second) {
  const simd::Half<FourTag> two;
  return vec4(toLanes(
      simd::Combine(FourTag(), simd::LoadU(two, values.at + second), simd::LoadU(two, values.at + first))));
}

END_RAY_CODE

#include "kernel/short_matrices.h"
