// The common subset of C++20 (through GLM) and GLSL in which kernels are written.
//
// A kernel is `void name(IN(Args) args, uint item)`, declared with KERNEL. Its arguments struct has the
// same bytes in both languages, so it holds only 32-bit scalars, vectors, matrices, buffers, and arrays
// and structs of those. Mind that:
//   - `0.5 * x` is a double in C++, and `bool` is one byte: write `0.5f`, and store flags as `uint`;
//   - C++ evaluates arguments in any order: never draw random numbers inside a call;
//   - GLM neither swizzles nor mixes vector types: convert with a constructor;
//   - GLSL reuses a nested struct's tail padding: give one that holds a buffer a multiple of 8 bytes;
//   - a buffer whose elements hold buffers is an ADDRESS_BUFFER (address_buffer.h).
#ifndef MENISCUS_KERNEL_DIALECT_H
#define MENISCUS_KERNEL_DIALECT_H

#ifdef __cplusplus

#include "kernel/host.h"

#define BEGIN_KERNELS namespace meniscus {
#define END_KERNELS }
#define UNROLL _Pragma("GCC unroll 4")
#define UNROLL_ON_CPU UNROLL  // For a loop whose loads a GPU would run out of registers for.
#define PRECISE  // On a variable: a GPU may not fuse or reorder the arithmetic that gives its value.
#define UNUSED(parameter)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define IN(Type) const Type&
#define INOUT(Type) Type&
#define BUFFER(Name, Type) using Name = Span<Type>;
// NOLINTEND(bugprone-macro-parentheses)

// `nanoseconds` is the rough cost of an item on one core, from which a device sizes its tasks.
#define KERNEL(name, Args, nanoseconds) MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, nullptr)

// A kernel that traces rays, and so is also built for ray-tracing pipelines.
#define RAY_KERNEL(name, Args, nanoseconds)                                  \
  std::span<const std::uint32_t> name##RgenSpirv(), name##ReorderingSpirv(); \
  MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, nullptr, name##RgenSpirv, name##ReorderingSpirv)

// A kernel that a CPU runs through a schedule of its own, `void nameSimd(const void* args, uint count)`.
#define SIMD_KERNEL(name, Args, nanoseconds)     \
  void name##Simd(const void* args, uint count); \
  MENISCUS_DEFINE_KERNEL(name, Args, nanoseconds, name##Simd)

#else

#define inline
#define BEGIN_KERNELS
#define END_KERNELS
#define UNROLL [[unroll]]
#define UNROLL_ON_CPU [[dont_unroll]]
#define PRECISE precise
#define UNUSED(parameter) parameter
#define IN(Type) Type
#define INOUT(Type) inout Type
#ifndef BUFFER_MEMORY  // The build makes it `coherent` where a kernel's items read each other's work.
#define BUFFER_MEMORY
#endif
// clang-format off
#define BUFFER(Name, Type) layout(buffer_reference, scalar, buffer_reference_align = 4) BUFFER_MEMORY buffer Name { Type at[]; };
// clang-format on
#define KERNEL(name, Args, nanoseconds)
#define RAY_KERNEL(name, Args, nanoseconds)
#define SIMD_KERNEL(name, Args, nanoseconds)
#define atomicRead(target) (target)
#define atomicWrite(target, value) target = value

#endif

BEGIN_KERNELS

BUFFER(Floats, float)
// One type for all buffers of these: glslc 2023 confuses two that are alike.
BUFFER(Vec4s, vec4)
BUFFER(Uints, uint)
BUFFER(Vec3s, vec3)
BUFFER(Ivec3s, ivec3)

const float pi = 3.14159265f;
const float farAway = 1e30f;

END_KERNELS

#endif
