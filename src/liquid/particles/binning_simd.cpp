// The CPU's `locateParticles`: a vector at a time, wherever particles stay among the tiles beside their own.
#include "kernel/avx512.h"

#define HWY_TARGET_INCLUDE "liquid/particles/binning_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "device/cpu/parallel.h"
#include "kernel/lanes.h"
#include "liquid/particles/binning_kernels.h"

BEGIN_LANE_KERNELS

HWY_FLATTEN void locateRange(const void* untyped, uint begin, uint end) {
  const LocateParticlesArgs args = *static_cast<const LocateParticlesArgs*>(untyped);
  const Particles& particles = args.particles;
  const simd::Rebind<int, LaneTag> tag;
  const auto integers = [&](int value) HWY_ATTR { return simd::Set(tag, value); };
  FloatN top = 0.0f;
  float topCarried = 0;
  float topGuided = 0;
  int noted = 0;
  for (; begin < end; begin += laneCount) {
    int* cells = reinterpret_cast<int*>(particles.cell.at + begin);
    const auto slot = simd::ShiftRight<9>(simd::LoadU(tag, cells));
    MaskN isNear{simd::RebindMask(LaneTag(), simd::Gt(slot, integers(0)))};
    FloatN offsets[3];
    FloatN link = 0.0f;
    FloatN place = 0.0f;
    FloatN squared = 0.0f;
    UNROLL for (int axis = 2; axis >= 0; --axis) {
      const FloatN offset = load(particles.offset, axis * particles.stride + begin);
      const FloatN velocity = load(particles.velocity, axis * particles.stride + begin);
      const FloatN step = floor(offset * (1.0f / tileSide));
      isNear = isNear && abs(step) < 1.5f;
      offsets[axis] = min(offset - float{tileSide} * step, FloatN(lastOffset));
      link = 3.0f * link + step;
      place = float{tileSide} * place + (floor(offsets[axis]) + float{tileSide} * step);
      squared += velocity * velocity;
    }
    auto cell = simd::Add(simd::ShiftLeft<9>(slot), simd::ConvertTo(tag, place.lanes));
    bool isPlain = begin + laneCount <= end && inAllLanes(isNear);
    if (isPlain && !inAllLanes(link == 0.0f)) {
      const auto links =
          simd::Add(simd::Mul(slot, integers(linksPerTile)), simd::ConvertTo(tag, (link + 13.0f).lanes));
      cell = simd::Add(cell, simd::GatherIndex(tag, reinterpret_cast<const int*>(args.grid.links.at), links));
      isPlain = simd::AllTrue(tag, simd::Gt(cell, integers(tileCells - 1)));
      for (int axis = 0; axis < 3 && isPlain; ++axis)
        store(particles.offset, axis * particles.stride + begin, offsets[axis]);
    }
    if (!isPlain) {
      // With the vector's rounding, or the step's length would depend on which particles share one.
      float speeds[laneCount];
      store(speeds, squared);
      for (uint lane = 0; lane < min(laneCount, end - begin); ++lane)
        locateParticle(args, begin + lane, speeds[lane]);
      continue;
    }
    if (!inAllLanes(!(squared > (args.flow.hasSolids != 0 ? topGuided : topCarried)))) {
      float speeds[laneCount];
      store(speeds, squared);
      for (uint lane = 0; lane < laneCount; ++lane) {
        if (!wasCarried(args, cells[lane])) continue;
        topCarried = std::max(topCarried, speeds[lane]);
        if (wasBesideSolid(args, cells[lane])) topGuided = std::max(topGuided, speeds[lane]);
      }
    }
    simd::StoreU(cell, tag, cells);
    top = where(squared > top, squared, top);
    // The bits of an index that tell its octant and its tile. Each octant is noted once.
    const auto octant = simd::And(cell, integers(~0b011011011));
    auto isLeft = simd::Ne(octant, integers(noted));
    for (int lane = 0; (lane = int(simd::FindFirstTrue(tag, isLeft))) >= 0;) {
      noted = cells[lane] & ~0b011011011;
      noteOctant(args.census, noted);
      isLeft = simd::And(isLeft, simd::Ne(octant, integers(noted)));
    }
  }
  raiseMaximum(args.census, topSpeedWord, simd::GetLane(simd::MaxOfLanes(LaneTag(), top.lanes)));
  raiseMaximum(args.census, carriedSpeedWord, topCarried);
  raiseMaximum(args.census, guidedSpeedWord, topGuided);
}

END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(locateRange);
void locateParticlesSimd(const void* args, uint count) {
  parallelRanges(count, 1, args, HWY_DYNAMIC_DISPATCH(locateRange));
}

}  // namespace meniscus
#endif
