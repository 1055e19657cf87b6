// The vector side of lanes.h, which includes it once for each Highway target and describes each name.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernel/dialect.h"

#undef BEGIN_LANE_KERNELS
#undef END_LANE_KERNELS
#undef LANE_KERNEL
#undef WIDE_LANE_KERNEL
#undef MENISCUS_WIDE_LANES
// The pragma comes last, since GCC 14 drops whatever follows a target pragma in the same macro.
#define BEGIN_LANE_KERNELS            \
  namespace meniscus::HWY_NAMESPACE { \
  HWY_BEFORE_NAMESPACE();
#define END_LANE_KERNELS \
  }                      \
  HWY_AFTER_NAMESPACE();

#undef LANE_LOOP
#define LANE_LOOP(name, Args, itemsAtOnce)                                                               \
  inline HWY_FLATTEN void name##Lanes(const void* untyped, uint begin, uint end) {                       \
    const Args args = *static_cast<const Args*>(untyped);                                                \
    for (uint item = (itemsAtOnce)*begin; item < (itemsAtOnce)*end; item += laneCount) name(args, item); \
  }
#define WIDE_LANE_KERNEL(name, Args, nanoseconds) LANE_LOOP(name, Args, 16)
#if HWY_TARGET == HWY_AVX3
#define MENISCUS_WIDE_LANES
#define LANE_KERNEL(name, Args, nanoseconds) using N_AVX2::name##Lanes;
#else
#define LANE_KERNEL(name, Args, nanoseconds) LANE_LOOP(name, Args, 8)
#endif

BEGIN_LANE_KERNELS

namespace simd = hwy::HWY_NAMESPACE;
// Only code that includes avx512.h is built for that target.
using LaneTag = simd::CappedTag<float, HWY_TARGET == HWY_AVX3 ? 16 : 8>;
constexpr uint laneCount = simd::MaxLanes(LaneTag());

struct FloatN {
  FloatN() = default;
  HWY_INLINE FloatN(float value) : lanes(simd::Set(LaneTag(), value)) {}
  HWY_INLINE explicit FloatN(simd::Vec<LaneTag> values) : lanes(values) {}
  simd::Vec<LaneTag> lanes;
};

struct MaskN {
  simd::Mask<LaneTag> lanes;
};

HWY_INLINE FloatN operator+(FloatN a, FloatN b) { return FloatN(simd::Add(a.lanes, b.lanes)); }
HWY_INLINE FloatN operator-(FloatN a, FloatN b) { return FloatN(simd::Sub(a.lanes, b.lanes)); }
HWY_INLINE FloatN operator*(FloatN a, FloatN b) { return FloatN(simd::Mul(a.lanes, b.lanes)); }
HWY_INLINE FloatN operator/(FloatN a, FloatN b) { return FloatN(simd::Div(a.lanes, b.lanes)); }
HWY_INLINE FloatN operator-(FloatN a) { return FloatN(simd::Neg(a.lanes)); }
HWY_INLINE void operator+=(FloatN& a, FloatN b) { a = a + b; }
HWY_INLINE void operator-=(FloatN& a, FloatN b) { a = a - b; }
HWY_INLINE void operator*=(FloatN& a, FloatN b) { a = a * b; }

HWY_INLINE MaskN operator<(FloatN a, FloatN b) { return {simd::Lt(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator>(FloatN a, FloatN b) { return {simd::Gt(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator>=(FloatN a, FloatN b) { return {simd::Ge(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator==(FloatN a, FloatN b) { return {simd::Eq(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator!=(FloatN a, FloatN b) { return {simd::Ne(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator&&(MaskN a, MaskN b) { return {simd::And(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator||(MaskN a, MaskN b) { return {simd::Or(a.lanes, b.lanes)}; }
HWY_INLINE MaskN operator!(MaskN a) { return {simd::Not(a.lanes)}; }

// NOLINTNEXTLINE(misc-unused-using-decls): lane code calls these on plain numbers too
using glm::abs, glm::clamp, glm::floor, glm::max, glm::min, glm::mix, glm::sqrt;
HWY_INLINE FloatN abs(FloatN a) { return FloatN(simd::Abs(a.lanes)); }
HWY_INLINE FloatN floor(FloatN a) { return FloatN(simd::Floor(a.lanes)); }
HWY_INLINE FloatN sqrt(FloatN a) { return FloatN(simd::Sqrt(a.lanes)); }
HWY_INLINE FloatN min(FloatN a, FloatN b) { return FloatN(simd::Min(a.lanes, b.lanes)); }
HWY_INLINE FloatN max(FloatN a, FloatN b) { return FloatN(simd::Max(a.lanes, b.lanes)); }
HWY_INLINE FloatN clamp(FloatN a, FloatN low, FloatN high) { return min(max(a, low), high); }
HWY_INLINE FloatN mix(FloatN a, FloatN b, FloatN share) { return a + (b - a) * share; }

HWY_INLINE FloatN load(const float* values) { return FloatN(simd::LoadU(LaneTag(), values)); }
HWY_INLINE void store(float* values, FloatN value) { simd::StoreU(value.lanes, LaneTag(), values); }
HWY_INLINE FloatN load(Floats values, uint index) { return load(values.at + index); }
HWY_INLINE void store(Floats values, uint index, FloatN value) { store(values.at + index, value); }

HWY_INLINE void storeTriples(Floats values, uint index, FloatN first, FloatN second, FloatN third) {
  simd::StoreInterleaved3(first.lanes, second.lanes, third.lanes, LaneTag(), values.at + index);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE FloatN evenLanes(FloatN low, FloatN /*high*/) { return low; }
HWY_INLINE FloatN oddLanes(FloatN /*low*/, FloatN high) { return high; }
#else
HWY_INLINE FloatN evenLanes(FloatN low, FloatN high) {
  return FloatN(simd::ConcatEven(LaneTag(), high.lanes, low.lanes));
}
HWY_INLINE FloatN oddLanes(FloatN low, FloatN high) {
  return FloatN(simd::ConcatOdd(LaneTag(), high.lanes, low.lanes));
}
#endif

HWY_INLINE FloatN loadEachTwice(Floats values, uint index) {
  static constexpr int halves[] = {0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3};
  return FloatN(simd::TableLookupLanes(load(values, index).lanes, simd::SetTableIndices(LaneTag(), halves)));
}

HWY_INLINE FloatN fromIntegerBits(FloatN bits) {
  return FloatN(simd::ConvertTo(LaneTag(), simd::BitCast(simd::RebindToSigned<LaneTag>(), bits.lanes)));
}

HWY_INLINE FloatN laneNumber() {
  static constexpr float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers);
}

HWY_INLINE FloatN where(MaskN condition, FloatN yes, FloatN no) {
  return FloatN(simd::IfThenElse(condition.lanes, yes.lanes, no.lanes));
}

HWY_INLINE bool inAllLanes(MaskN condition) { return simd::AllTrue(LaneTag(), condition.lanes); }

END_LANE_KERNELS
