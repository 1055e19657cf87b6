// P2G with AVX-512: a scatter, particle by particle.
//
// Lanes are the 4×4 lines along x that a row's particles reach, so a particle adds three vectors of momentum
// and three of weight for each component, with no sum across lanes. When the row is done, its sums are
// transposed into the lines of the tile.
#include "kernel/avx512.h"

#define HWY_TARGET_INCLUDE "liquid/transfer/p2g_avx512.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <memory>
#include <utility>

#include "grid/tile_window.h"
#include "liquid/transfer/avx512_transfers.h"
#include "liquid/transfer/p2g_kernels.h"
#include "liquid/transfer/particle_batch.h"

#if HWY_TARGET == HWY_AVX3
BEGIN_LANE_KERNELS
namespace {

constexpr int side = tileSide + 3;
constexpr int fields = 6;  // As in P2gArgs::sums.

/// Transposes the 4×4 floats in each quarter of four vectors.
HWY_INLINE void transposeQuarters(__m512 a, __m512 b, __m512 c, __m512 d, __m512 (&result)[4]) {
  const __m512 lows[] = {_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d)};
  const __m512 highs[] = {_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d)};
  result[0] = _mm512_shuffle_ps(lows[0], lows[1], 0x44);
  result[1] = _mm512_shuffle_ps(lows[0], lows[1], 0xee);
  result[2] = _mm512_shuffle_ps(highs[0], highs[1], 0x44);
  result[3] = _mm512_shuffle_ps(highs[0], highs[1], 0xee);
}

/// The gradient of one component for sixteen particles, whose places are `order`.
HWY_INLINE void gatherRows(const float* rows, const uint* order, __m512 (&columns)[4]) {
  __m512 fours[4];
  UNROLL for (int i = 0; i < 4; ++i) {
    const auto rowIn = [&](int quarter)
                           HWY_ATTR { return _mm_loadu_ps(rows + std::size_t{3} * order[4 * quarter + i]); };
    fours[i] = _mm512_insertf32x4(
        _mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512(rowIn(0)), rowIn(1), 1), rowIn(2), 2),
        rowIn(3), 3);
  }
  transposeQuarters(fours[0], fours[1], fours[2], fours[3], columns);
}

/// What sixteen particles give. A kind is 0 for nodes at the cells' centres, and 1 for those on faces.
struct Weights {
  template <bool hasAffine, bool hasShares>
  HWY_INLINE void find(const P2gArgs& args, std::size_t first, const uint* order) {
    const Particles& particles = args.particles;
    FloatN toNode[3]
                 [2];  // By axis and kind: along x to the second of its three nodes, and otherwise to node 0.
    UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
      const FloatN offset = load(particles.offset.at + axis * particles.stride + first);
      const CellWeights weights = weightsInCell(offset - floor(offset));
      toNode[axis][0] = 0.5f - weights.within;
      toNode[axis][1] = -weights.within;
      if (axis == 0) {
        const FloatN share = hasShares ? load(particles.share.at + first) : FloatN(1.0f);
        const MaskN isUpper = weights.within >= 0.5f;
        UNROLL for (int node = 0; node < 3; ++node) {
          store(alongX[0][node], share * weights.centres[node]);
          store(alongX[1][node], share * where(isUpper, weights.faces[node + 1], weights.faces[node]));
        }
        toNode[0][1] += where(isUpper, 1.0f, 0.0f);
        _mm512_store_si512(firstX[0], _mm512_mullo_epi32(_mm512_cvttps_epi32(offset.lanes.raw),
                                                         _mm512_set1_epi32(fields * 16)));
        _mm512_store_si512(
            firstX[1], _mm512_mask_add_epi32(_mm512_load_si512(firstX[0]), isUpper.lanes.raw,
                                             _mm512_load_si512(firstX[0]), _mm512_set1_epi32(fields * 16)));
        continue;
      }

      const auto& [centres, faces] = std::pair(weights.centres, weights.faces);
      transposeQuarters(centres[0].lanes.raw, centres[1].lanes.raw, centres[2].lanes.raw, _mm512_setzero_ps(),
                        across[axis - 1][0]);
      transposeQuarters(faces[0].lanes.raw, faces[1].lanes.raw, faces[2].lanes.raw, faces[3].lanes.raw,
                        across[axis - 1][1]);
    }
    UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
      FloatN velocity = load(particles.velocity.at + axis * particles.stride + first);
      if constexpr (hasAffine) {
        __m512 columns[4];
        gatherRows(args.affine.at + 3 * axis * particles.stride, order, columns);
        UNROLL for (std::size_t along = 0; along < 3; ++along) {
          const FloatN slope(simd::Vec512<float>{columns[along]});
          store(slopes[axis][along], slope);
          velocity += slope * toNode[along][along == axis ? 1 : 0];
        }
      }
      store(velocities[axis], velocity);
    }
  }

  /// A particle's four weights, in each quarter.
  HWY_INLINE __m512 fourOf(int direction, int kind, std::size_t particle) const {
    return _mm512_broadcast_f32x4(_mm_load_ps(
        reinterpret_cast<const float*>(&across[direction][kind][particle % 4]) + particle / 4 * 4));
  }

  __m512 across[2][2][4];  ///< Along y and z, by kind.
  alignas(64) float alongX[2][3][16];

  uint firstX[2][16];       ///< The place of the first of those three nodes in TileSums::row.
  float velocities[3][16];  ///< At the second, on the line of the particle's own row.
  float slopes[3][3][16];
};

/// A thread's sums. They are zero between tiles.
struct TileSums {
  template <bool hasAffine>
  HWY_INLINE void add(const Weights& weights, std::size_t i) {
    const __m512i quarter = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const __m512 toY = _mm512_setr_ps(-1, 0, 1, 2, -1, 0, 1, 2, -1, 0, 1, 2, -1, 0, 1, 2);
    const __m512 toZ = _mm512_setr_ps(-1, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2);
    const __m512 ofY[] = {weights.fourOf(0, 0, i), weights.fourOf(0, 1, i)};
    const __m512 ofZ[] = {_mm512_permutevar_ps(weights.fourOf(1, 0, i), quarter),
                          _mm512_permutevar_ps(weights.fourOf(1, 1, i), quarter)};

    UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
      const int x = axis == 0 ? 1 : 0;
      const int y = axis == 1 ? 1 : 0;
      const int z = axis == 2 ? 1 : 0;
      __m512 velocity = _mm512_set1_ps(weights.velocities[axis][i]);
      __m512 slope = _mm512_setzero_ps();
      if constexpr (hasAffine) {
        slope = _mm512_set1_ps(weights.slopes[axis][0][i]);
        velocity += toY * weights.slopes[axis][1][i];
        velocity += toZ * weights.slopes[axis][2][i];
      }
      const __m512 velocities[] = {velocity - slope, velocity, velocity + slope};
      const __m512 plane = ofY[y] * ofZ[z];
      auto* sums = reinterpret_cast<__m512(*)[fields]>(reinterpret_cast<float*>(row) + weights.firstX[x][i]);
      UNROLL for (int node = 0; node < 3; ++node) {
        const __m512 weight = plane * weights.alongX[x][node][i];
        sums[node][axis] += weight * velocities[node];
        sums[node][3 + axis] += weight;
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void finishRow(uint cell) {
    const ivec3 place = placeInTile(cell);
    UNROLL for (int z = 0; z < 4; ++z) reachedLines[place.z + z] |= 15u << place.y;
#pragma GCC unroll 6
    for (int field = 0; field < fields; ++field) {
      __m512 fours[3][4];  // By x in fours, and by y; a quarter is one z.
      UNROLL for (int x = 0; x < side; x += 4) transposeQuarters(
          take(x, field), take(x + 1, field), take(x + 2, field), take(x + 3, field), fours[x / 4]);
      UNROLL for (int y = 0; y < (field % 3 == 1 ? 4 : 3); ++y) {
        const __m512 halves[] = {_mm512_shuffle_f32x4(fours[0][y], fours[1][y], 0x44),
                                 _mm512_shuffle_f32x4(fours[0][y], fours[1][y], 0xee)};
        // Lanes beyond the line's end get copies, which nothing reads.
        lines[place.z][place.y + y][field] += _mm512_shuffle_f32x4(halves[0], fours[2][y], 0x08);
        lines[place.z + 1][place.y + y][field] += _mm512_shuffle_f32x4(halves[0], fours[2][y], 0x5d);
        lines[place.z + 2][place.y + y][field] += _mm512_shuffle_f32x4(halves[1], fours[2][y], 0xa8);
        if (field % 3 == 2)
          lines[place.z + 3][place.y + y][field] += _mm512_shuffle_f32x4(halves[1], fours[2][y], 0xfd);
      }
    }
  }

  /// Into the grid, which has only the rows that the tile's particles reach.
  HWY_NOINLINE HWY_FLATTEN void finishLayer(const P2gArgs& args, uint slot, int z) {
    for (uint rest = std::exchange(reachedLines[z], 0); rest != 0; rest &= rest - 1) {
      const int y = __builtin_ctz(rest);
      const WindowLine line(args.grid, slot, y - 1, z - 1);
      __m512* sums = lines[z][y];
      const __mmask16 isReached = _mm512_cmpneq_ps_mask(sums[3] + sums[4] + sums[5], _mm512_setzero_ps());
#pragma GCC unroll 6
      for (int field = 0; field < fields; ++field) {
        float* target = args.sums.at + faceIndex(args.grid, field, 0);
        const float* values = reinterpret_cast<const float*>(sums + field);
        _mm256_storeu_ps(target + line.row, _mm256_loadu_ps(target + line.row) + _mm256_loadu_ps(values + 1));
        if ((isReached & 0x1) != 0) target[line.before] += values[0];
        if ((isReached & 0x600) != 0) {
          target[line.after] += values[9];
          if (field % 3 == 0) target[line.after + 1] += values[10];
        }
        sums[field] = _mm512_setzero_ps();
      }
    }
  }

  HWY_INLINE __m512 take(int x, int field) {
    if (x >= side) return _mm512_setzero_ps();
    const __m512 sum = row[x][field];
    row[x][field] = _mm512_setzero_ps();
    return sum;
  }

  __m512 row[side][fields];  ///< By x, from the cell before the row; y is the faster in the lanes.
  __m512 lines[side][side][fields];
  uint reachedLines[side];
};

template <bool hasAffine, bool hasShares>
HWY_INLINE void prefetchAhead(const P2gArgs& args, std::size_t first) {
  const std::size_t stride = args.particles.stride;
  const std::size_t ahead = first + 96;
  prefetchMotion(args.particles, ahead);
  __builtin_prefetch(args.particles.cell.at + ahead);
  if (hasShares) __builtin_prefetch(args.particles.share.at + ahead);
  if (!hasAffine || ahead + 64 >= stride) return;
  __builtin_prefetch(args.order.at + ahead + 96);
  UNROLL for (int i = 0; i < 16; i += 4)
      prefetchStreams<3>(args.affine, 3 * stride, std::size_t{3} * args.order.at[ahead + i] + 8);
}

template <bool hasAffine, bool hasShares>
HWY_FLATTEN void scatter(const P2gArgs& shared, ParticleRange particles, TileSums& sums) {
  const P2gArgs args = shared;  // A copy cannot alias what is written.
  const uint* cells = args.particles.cell.at;
  const uint slot = cells[particles.begin] / tileCells;
  uint last = cells[particles.begin];
  int layer = 0;
  Weights weights;
  for (std::size_t first = particles.begin; first < particles.end; first += 16) {
    const std::size_t count = std::min<std::size_t>(particles.end - first, 16);
    alignas(64) uint order[16];
    _mm512_store_si512(order, _mm512_maskz_loadu_epi32(_bzhi_u32(0xffff, count), args.order.at + first));
    weights.find<hasAffine, hasShares>(args, first, order);
    prefetchAhead<hasAffine, hasShares>(args, first);
    for (std::size_t i = 0; i < count; ++i) {
      if (const uint cell = cells[first + i]; rowOf(cell) != rowOf(last)) {
        sums.finishRow(std::exchange(last, cell));
        for (; layer < placeInTile(cell).z; ++layer) sums.finishLayer(shared, slot, layer);
      }
      sums.add<hasAffine>(weights, i);
    }
  }
  sums.finishRow(last);
  for (; layer < side; ++layer) sums.finishLayer(shared, slot, layer);
}

void scatterTile(const void* untyped, ParticleRange particles) {
  static thread_local const auto sums = std::make_unique<TileSums>();
  const auto& args = *static_cast<const P2gArgs*>(untyped);
  if (args.hasAffine != 0)
    return (args.particles.hasShares != 0 ? scatter<true, true> : scatter<true, false>)(args, particles,
                                                                                        *sums);
  (args.particles.hasShares != 0 ? scatter<false, true> : scatter<false, false>)(args, particles, *sums);
}

}  // namespace
END_LANE_KERNELS
#endif

#if HWY_ONCE
namespace meniscus {

void (*const scatterTileWithAvx512)(const void*, ParticleRange) = HWY_CHOOSE_AVX3(scatterTile);

}  // namespace meniscus
#endif
