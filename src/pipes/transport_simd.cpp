// The SIMD schedule of transport.cpp, with a pipe in each lane. Sweeping along the pipes keeps the old value
// of a cell in a register until both its faces are known, so the second buffer costs no memory.
#include <algorithm>

#include "pipes/passes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipes/transport_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace meniscus::pipes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, pipesPerBlock>;
using Floats = hn::Vec<Tag>;

/// Returns how many cells the liquid travels in this step.
HWY_INLINE Floats accelerate(Network& network, const StepRates& rates, std::size_t pipe) {
  const Tag tag;
  const auto along = [&](int axis) HWY_ATTR {
    return hn::Mul(hn::Set(tag, float(network.gravity[axis])), hn::Load(tag, &network.direction[axis][pipe]));
  };
  const Floats slope = hn::Add(hn::Add(along(0), along(1)), along(2));
  hn::Store(hn::Neg(slope), tag, &network.descent[network.fromMouth(pipe)]);
  hn::Store(slope, tag, &network.descent[network.toMouth(pipe)]);

  const Floats kick = hn::Mul(hn::Set(tag, rates.kick), slope);
  const Floats kicked = hn::Add(hn::Load(tag, &network.velocity[pipe]), kick);
  const Floats free = hn::Div(kicked, hn::Set(tag, rates.damping));
  const Floats capped = hn::Clamp(free, hn::Set(tag, -rates.topSpeed), hn::Set(tag, rates.topSpeed));
  const Floats velocity = hn::IfThenZeroElse(hn::Lt(hn::Abs(free), hn::Set(tag, restingSpeed)), capped);
  hn::Store(velocity, tag, &network.velocity[pipe]);
  return hn::Mul(velocity, hn::Set(tag, rates.dt));
}

HWY_INLINE Floats faceFlux(Floats here, Floats next, Floats forwardShare, Floats backwardShare) {
  const Tag tag;
  const Floats full = hn::Set(tag, dropsPerCell);
  const Floats wanted = hn::Sub(hn::Mul(forwardShare, here), hn::Mul(backwardShare, next));
  const Floats highest = hn::Mul(hn::Set(tag, 0.5F), hn::Min(here, hn::Sub(full, next)));
  const Floats lowest = hn::Mul(hn::Set(tag, -0.5F), hn::Min(next, hn::Sub(full, here)));
  return hn::Trunc(hn::Clamp(wanted, lowest, highest));
}

void transport(Network& network, const StepRates& rates, std::size_t begin, std::size_t end) {
  const Tag tag;
  const int innerCells = network.settings.cellsPerPipe - 2;
  float* const drops = network.drops.data();
  for (std::size_t pipe = begin; pipe < end; pipe += hn::Lanes(tag)) {
    const Floats travel = accelerate(network, rates, pipe);
    const Floats forwardShare = hn::Add(hn::Set(tag, rates.levelling), hn::Max(travel, hn::Zero(tag)));
    const Floats backwardShare = hn::Sub(hn::Set(tag, rates.levelling), hn::Min(travel, hn::Zero(tag)));

    float* cell = drops + network.fromMouth(pipe);
    Floats here = hn::Load(tag, cell);
    Floats entering = hn::Zero(tag);
    const auto advanceTo = [&](float* nextCell) HWY_ATTR {
      const Floats next = hn::Load(tag, nextCell);
      const Floats leaving = faceFlux(here, next, forwardShare, backwardShare);
      hn::Store(hn::Sub(hn::Add(here, entering), leaving), tag, cell);
      cell = nextCell;
      here = next;
      entering = leaving;
    };
    float* const inner = drops + network.firstInnerCell(pipe);
    const float* const nextBlock = drops + network.firstInnerCell(std::min(pipe + pipesPerBlock, end - 1));
    for (int index = 0; index < innerCells; ++index) {
      __builtin_prefetch(nextBlock + index * pipesPerBlock);
      advanceTo(inner + index * pipesPerBlock);
    }
    advanceTo(drops + network.toMouth(pipe));
    hn::Store(hn::Add(here, entering), tag, cell);
  }
}

}  // namespace meniscus::pipes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meniscus::pipes {

HWY_EXPORT(transport);

void transportSimd(Network& network, const StepRates& rates, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(transport)(network, rates, begin, end);
}

}  // namespace meniscus::pipes
#endif
