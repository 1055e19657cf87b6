// The vector side of lanes.h, which includes it once for each Highway target and describes each name.
#include <hwy/highway.h>

#include "kernel/dialect.h"

#undef BEGIN_LANE_KERNELS
#undef END_LANE_KERNELS
#undef LANE_KERNEL
// The pragma comes last, since GCC 14 drops whatever follows a target pragma in the same macro.
#define BEGIN_LANE_KERNELS            \
  namespace meniscus::HWY_NAMESPACE { \
  HWY_BEFORE_NAMESPACE();
#define END_LANE_KERNELS \
  }                      \
  HWY_AFTER_NAMESPACE();

#define LANE_KERNEL(name, Args, nanoseconds)                                         \
  inline HWY_FLATTEN void name##Eights(const void* untyped, uint begin, uint end) {  \
    const Args args = *static_cast<const Args*>(untyped);                            \
    for (uint item = 8 * begin; item < 8 * end; item += laneCount) name(args, item); \
  }

BEGIN_LANE_KERNELS

namespace simd = hwy::HWY_NAMESPACE;
using LaneTag = simd::CappedTag<float, 8>;
constexpr uint laneCount = simd::MaxLanes(LaneTag());

struct Real {
  Real() = default;
  HWY_INLINE Real(float value) : lanes(simd::Set(LaneTag(), value)) {}
  HWY_INLINE explicit Real(simd::Vec<LaneTag> values) : lanes(values) {}
  simd::Vec<LaneTag> lanes;
};

struct Mask {
  simd::Mask<LaneTag> lanes;
};

HWY_INLINE Real operator+(Real a, Real b) { return Real(simd::Add(a.lanes, b.lanes)); }
HWY_INLINE Real operator-(Real a, Real b) { return Real(simd::Sub(a.lanes, b.lanes)); }
HWY_INLINE Real operator*(Real a, Real b) { return Real(simd::Mul(a.lanes, b.lanes)); }
HWY_INLINE Real operator/(Real a, Real b) { return Real(simd::Div(a.lanes, b.lanes)); }
HWY_INLINE Real operator-(Real a) { return Real(simd::Neg(a.lanes)); }
HWY_INLINE void operator+=(Real& a, Real b) { a = a + b; }
HWY_INLINE void operator-=(Real& a, Real b) { a = a - b; }
HWY_INLINE void operator*=(Real& a, Real b) { a = a * b; }

HWY_INLINE Mask operator<(Real a, Real b) { return {simd::Lt(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator>(Real a, Real b) { return {simd::Gt(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator>=(Real a, Real b) { return {simd::Ge(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator==(Real a, Real b) { return {simd::Eq(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator!=(Real a, Real b) { return {simd::Ne(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator&&(Mask a, Mask b) { return {simd::And(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator||(Mask a, Mask b) { return {simd::Or(a.lanes, b.lanes)}; }
HWY_INLINE Mask operator!(Mask a) { return {simd::Not(a.lanes)}; }

// NOLINTNEXTLINE(misc-unused-using-decls): lane code calls these on plain numbers too
using glm::abs, glm::clamp, glm::floor, glm::max, glm::min, glm::mix, glm::sqrt;
HWY_INLINE Real abs(Real a) { return Real(simd::Abs(a.lanes)); }
HWY_INLINE Real floor(Real a) { return Real(simd::Floor(a.lanes)); }
HWY_INLINE Real sqrt(Real a) { return Real(simd::Sqrt(a.lanes)); }
HWY_INLINE Real min(Real a, Real b) { return Real(simd::Min(a.lanes, b.lanes)); }
HWY_INLINE Real max(Real a, Real b) { return Real(simd::Max(a.lanes, b.lanes)); }
HWY_INLINE Real clamp(Real a, Real low, Real high) { return min(max(a, low), high); }
HWY_INLINE Real mix(Real a, Real b, Real share) { return a + (b - a) * share; }

HWY_INLINE Real load(const float* values) { return Real(simd::LoadU(LaneTag(), values)); }
HWY_INLINE void store(float* values, Real value) { simd::StoreU(value.lanes, LaneTag(), values); }
HWY_INLINE Real load(Floats values, uint index) { return load(values.at + index); }
HWY_INLINE void store(Floats values, uint index, Real value) { store(values.at + index, value); }

template <int half>
HWY_INLINE Real loadHalfOfPair(Floats values, uint index) {
  simd::Vec<LaneTag> halves[2];
  simd::LoadInterleaved2(LaneTag(), values.at + index, halves[0], halves[1]);
  return Real(halves[half]);
}

HWY_INLINE Real loadFirstOfPair(Floats values, uint index) { return loadHalfOfPair<0>(values, index); }
HWY_INLINE Real loadSecondOfPair(Floats values, uint index) { return loadHalfOfPair<1>(values, index); }

HWY_INLINE Real loadEachTwice(Floats values, uint index) {
  static constexpr int halves[] = {0, 0, 1, 1, 2, 2, 3, 3};
  return Real(simd::TableLookupLanes(load(values, index).lanes, simd::SetTableIndices(LaneTag(), halves)));
}

HWY_INLINE Real laneNumber() {
  static constexpr float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(numbers);
}

HWY_INLINE Real where(Mask condition, Real yes, Real no) {
  return Real(simd::IfThenElse(condition.lanes, yes.lanes, no.lanes));
}

HWY_INLINE bool inAllLanes(Mask condition) { return simd::AllTrue(LaneTag(), condition.lanes); }

END_LANE_KERNELS
