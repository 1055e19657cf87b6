// The C++ side of the kernel dialect: GLSL's built-in names, and how a device finds a kernel's code.
#pragma once

#include <atomic>
#include <cstdint>
#include <glm/glm.hpp>
#include <span>

namespace meniscus {

// NOLINTBEGIN(misc-unused-using-decls): kernels in other headers use them
using glm::abs, glm::ceil, glm::clamp, glm::floor, glm::fract, glm::max, glm::min, glm::mix, glm::sign;
using glm::acos, glm::atan, glm::cos, glm::exp, glm::inversesqrt, glm::log, glm::pow, glm::sin, glm::sqrt;
using glm::all, glm::any, glm::equal, glm::greaterThan, glm::greaterThanEqual, glm::lessThan;
using glm::bitCount, glm::findLSB, glm::floatBitsToUint, glm::uintBitsToFloat;
using glm::cross, glm::dot, glm::length, glm::normalize, glm::outerProduct, glm::reflect, glm::smoothstep,
    glm::transpose;
using glm::ivec2, glm::ivec3, glm::mat3, glm::uint, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2, glm::vec3,
    glm::vec4;
// NOLINTEND(misc-unused-using-decls)

/// An address on a device. Only kernels may index it.
template <class T>
struct Span {
  T* at = nullptr;
};

// Integer atomics only: their results do not depend on the order of the threads.
inline uint atomicAdd(uint& target, uint value) {
  return std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
}

inline uint atomicCompSwap(uint& target, uint expected, uint value) {
  std::atomic_ref(target).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
}

/// For a flag that many items set to the same value.
inline void atomicWrite(uint& target, uint value) {
  std::atomic_ref(target).store(value, std::memory_order_relaxed);
}

/// Of a low and a high word, which is how kernels hold 64 bits.
inline std::uint64_t joinWords(uvec2 words) { return std::uint64_t{words.y} << 32 | words.x; }
inline uvec2 splitWords(std::uint64_t whole) { return {uint(whole), uint(whole >> 32)}; }

inline uint atomicRead(uint& target) { return std::atomic_ref(target).load(std::memory_order_relaxed); }

inline void atomicMax(uint& target, uint value) {
  for (uint seen = atomicRead(target); seen < value;) seen = atomicCompSwap(target, seen, value);
}

inline uint atomicMin(uint& target, uint value) {
  uint seen = atomicRead(target);
  while (seen > value &&
         !std::atomic_ref(target).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
  return seen;
}

using Spirv = std::span<const std::uint32_t> (*)();

struct Kernel {
  const char* name;
  uint argumentBytes;
  uint nanosecondsPerItem;
  void (*scalar)(const void* args, uint begin, uint end);
  void (*simd)(const void* args, uint count);  ///< May be null.
  Spirv spirv;
  Spirv rayGeneration = nullptr;  ///< This and the next are for a RAY_KERNEL alone.
  Spirv reorderingRayGeneration = nullptr;
  bool isWide = false;  ///< See group.h.
};

template <class Args, void (*body)(const Args&, uint)>
[[gnu::flatten]] void runItems(const void* untyped, uint begin, uint end) {
  const Args args = *static_cast<const Args*>(untyped);  // A copy cannot alias what the kernel writes.
  for (uint item = begin; item < end; ++item) body(args, item);
}

}  // namespace meniscus

#define MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, simd, ...)                         \
  std::span<const std::uint32_t> name##Spirv();                                            \
  inline const Kernel& kernelFor(const Args&) {                                            \
    static constexpr Kernel kernel{#name, sizeof(Args), nanoseconds, runItems<Args, name>, \
                                   simd,  name##Spirv,  __VA_ARGS__};                      \
    return kernel;                                                                         \
  }
