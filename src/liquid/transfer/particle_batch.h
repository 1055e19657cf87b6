// For the transfers' SIMD schedules: consecutive sorted particles, few enough to stay in the nearest cache.
#if defined(MENISCUS_LIQUID_TRANSFER_PARTICLE_BATCH_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_PARTICLE_BATCH_H
#undef MENISCUS_LIQUID_TRANSFER_PARTICLE_BATCH_H
#else
#define MENISCUS_LIQUID_TRANSFER_PARTICLE_BATCH_H
#endif

#include <algorithm>

#include "grid/stencil.h"
#include "liquid/particles/particles.h"

BEGIN_LANE_KERNELS

/// A batch reads and writes memory in bursts. So its arithmetic asks, as it goes, for what the next will
/// need.
template <int count>
HWY_INLINE void prefetchStreams(Floats streams, std::size_t stride, std::size_t particle) {
  for (int stream = 0; stream < count; ++stream) hwy::Prefetch(streams.at + stream * stride + particle);
}

HWY_INLINE void prefetchMotion(const Particles& particles, std::size_t particle) {
  prefetchStreams<3>(particles.offset, particles.stride, particle);
  prefetchStreams<3>(particles.velocity, particles.stride, particle);
}

HWY_INLINE void prefetchGradients(Floats affine, std::size_t stride, std::size_t particle) {
  prefetchStreams<3>(affine, 3 * stride, 3 * particle);
  prefetchStreams<3>(affine, 3 * stride, 3 * particle + 16);
}

template <uint capacity>
struct ParticleBatch {
  /// A value for each particle, with room for a vector that starts at the last.
  using Column = float[capacity + 8];
  using Integers = simd::Rebind<int, LaneTag>;

  void locate(const Particles& particles, uint begin, uint end) {
    first = begin;
    size = min(end - begin, capacity);
    for (uint i = 0; i < size; i += laneCount) {
      for (int axis = 0; axis < 3; ++axis) {
        const FloatN offset = load(particles.offset, axis * particles.stride + first + i);
        store(within[axis] + i, offset - floor(offset));
      }
      simd::StoreU(simd::LoadU(Integers(), reinterpret_cast<const int*>(particles.cell.at + first + i)),
                   Integers(), cells + i);
    }
    std::fill_n(cells + size, laneCount, -1);
  }

  /// How many particles from the i-th on share its cell, up to a vector's worth.
  uint lanesInCell(uint i) const {
    const Integers tag;
    const int other =
        simd::FindFirstTrue(tag, simd::Ne(simd::LoadU(tag, cells + i), simd::Set(tag, cells[i])));
    return other < 0 ? laneCount : other;
  }

  uint first = 0;
  uint size = 0;
  alignas(32) Column within[3];
  alignas(32) int cells[capacity + 8];  ///< Their indices in the grid.
};

END_LANE_KERNELS

#endif
