// Highway's dispatch is asked, since it has the answer at hand; to ask the processor again takes a virtual
// machine 0.1 ms.
#include "kernel/avx512.h"

#define HWY_TARGET_INCLUDE "device/cpu/uses_avx512.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace meniscus::HWY_NAMESPACE {

bool isAvx512() { return HWY_TARGET == HWY_AVX3; }

}  // namespace meniscus::HWY_NAMESPACE

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(isAvx512);
bool usesAvx512() { return HWY_DYNAMIC_DISPATCH(isAvx512)(); }

}  // namespace meniscus
#endif
