// The one Highway target for which ray kernels are built with short vectors, if the architecture has one.
// Each further target would cost a minute of compiling.
#pragma once

#include <hwy/detect_compiler_arch.h>

#if HWY_ARCH_X86_64
#define MENISCUS_RAY_TARGET HWY_AVX2
#elif HWY_ARCH_ARM_A64
#define MENISCUS_RAY_TARGET HWY_NEON
#endif
