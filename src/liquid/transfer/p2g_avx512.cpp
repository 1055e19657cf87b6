// P2G with AVX-512: a scatter, particle by particle.
//
// Lanes are the 4×4 lines along x that a row's particles reach, so a particle adds a vector of momentum
// and one of weight for each component and each node along x, with no sum across lanes. When the row is done,
// its sums are transposed into the lines of the tile.
#include "kernel/avx512.h"

#define HWY_TARGET_INCLUDE "liquid/transfer/p2g_avx512.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <bit>

#include <utility>

#include "device/cpu/scratch.h"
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
HWY_INLINE void transposeQuarters(__m512 a, __m512 b, __m512 c, __m512 d, __m512* result) {
  const __m512 lows[] = {_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d)};
  const __m512 highs[] = {_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d)};
  result[0] = _mm512_shuffle_ps(lows[0], lows[1], 0x44);
  result[1] = _mm512_shuffle_ps(lows[0], lows[1], 0xee);
  result[2] = _mm512_shuffle_ps(highs[0], highs[1], 0x44);
  result[3] = _mm512_shuffle_ps(highs[0], highs[1], 0xee);
}

/// The gradients of sixteen particles, whose places are `order`: of each component, along each axis.
HWY_INLINE void gatherGradients(const float* rows, std::size_t stride, const uint* order,
                                __m512 (&gradients)[3][4]) {
  __m512 fours[3][4];
  UNROLL for (int i = 0; i < 4; ++i) {
    UNROLL for (int quarter = 0; quarter < 4; ++quarter) {
      const float* first = rows + std::size_t{3} * order[4 * quarter + i];
      UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
        const __m128 row = _mm_loadu_ps(first + 3 * axis * stride);
        fours[axis][i] = quarter == 0 ? _mm512_castps128_ps512(row)
                                      : _mm512_mask_broadcast_f32x4(fours[axis][i], 15 << 4 * quarter, row);
      }
    }
  }
  UNROLL for (int axis = 0; axis < 3; ++axis)
      transposeQuarters(fours[axis][0], fours[axis][1], fours[axis][2], fours[axis][3], gradients[axis]);
}

/// What the particles of a row give, found sixteen at a time. A kind is 0 for nodes at the cells' centres,
/// and 1 for those on faces.
struct Weights {
  /// The i-th particle of a tile has the place i modulo this.
  static constexpr uint places = 128;

  template <bool hasAffine, bool hasShares>
  HWY_NOINLINE HWY_FLATTEN void find(const P2gArgs& args, std::size_t first, std::size_t place) {
    const Particles& particles = args.particles;
    FloatN within[3];
    UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
      const FloatN offset = load(particles.offset.at + axis * particles.stride + first);
      within[axis] = offset - floor(offset);
    }
    const FloatN share = hasShares ? load(particles.share.at + first) : FloatN(1.0f);
    const CellWeights ofX = weightsInCell(within[0]);
    UNROLL for (int node = 0; node < 3; ++node) store(alongX[0][node] + place, share * ofX.centres[node]);
    UNROLL for (int node = 0; node < 4; ++node) store(alongX[1][node] + place, share * ofX.faces[node]);
    findAcross(within[1], across[0], place);
    findAcross(within[2], across[1], place);

    __m512 gradients[3][4];
    if constexpr (hasAffine)
      gatherGradients(args.affine.at, particles.stride, args.order.at + first, gradients);

    UNROLL for (std::size_t axis = 0; axis < 3; ++axis) {
      FloatN velocity = load(particles.velocity.at + axis * particles.stride + first);
      if constexpr (hasAffine) {
        UNROLL for (std::size_t along = 0; along < 3; ++along) {
          const FloatN slope(simd::Vec512<float>{gradients[axis][along]});
          store(slopes[axis][along] + place, slope);
          velocity -= slope * (along == axis ? within[along] : within[along] - 0.5f);
        }
      }
      store(velocities[axis] + place, velocity);
    }
  }

  HWY_INLINE static void findAcross(FloatN within, __m128 (&kinds)[2][places + 4], std::size_t place) {
    // Transposing these lanes first leaves the particles in order.
    const __m512i lanes = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const auto [unused, centres, faces] =
        weightsInCell(FloatN(simd::Vec512<float>{_mm512_permutexvar_ps(lanes, within.lanes.raw)}));
    transposeQuarters(centres[0].lanes.raw, centres[1].lanes.raw, centres[2].lanes.raw, _mm512_setzero_ps(),
                      reinterpret_cast<__m512*>(kinds[0] + place));
    transposeQuarters(faces[0].lanes.raw, faces[1].lanes.raw, faces[2].lanes.raw, faces[3].lanes.raw,
                      reinterpret_cast<__m512*>(kinds[1] + place));
  }

  using Column = float[places + 16];            ///< The padding spreads them over the cache's sets.
  alignas(64) __m128 across[2][2][places + 4];  ///< Along y and z, by kind.
  Column alongX[2][4];
  Column velocities[3];  ///< At node 0 of the particle's cell.
  Column slopes[3][3];
};

/// The sums at the nodes along x that one cell reaches, from the cell before it. They stay in registers.
struct CellSums {
  HWY_INLINE CellSums() {
#pragma GCC unroll 24
    for (int i = 0; i < 4 * fields; ++i) nodes[i / fields][i % fields] = _mm512_setzero_ps();
  }

  template <bool hasAffine>
  HWY_INLINE void add(const Weights& weights, std::size_t i) {
    const __m512i quarter = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const __m512 toY = _mm512_setr_ps(-1, 0, 1, 2, -1, 0, 1, 2, -1, 0, 1, 2, -1, 0, 1, 2);
    const __m512 toZ = _mm512_setr_ps(-1, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      __m512 velocity = _mm512_set1_ps(weights.velocities[axis][i]);
      __m512 slope = _mm512_setzero_ps();
      if constexpr (hasAffine) {
        slope = _mm512_set1_ps(weights.slopes[axis][0][i]);
        velocity += toY * weights.slopes[axis][1][i];
        velocity += toZ * weights.slopes[axis][2][i];
      }
      const __m512 plane =
          _mm512_broadcast_f32x4(weights.across[0][axis == 1][i]) *
          _mm512_permutevar_ps(_mm512_broadcast_f32x4(weights.across[1][axis == 2][i]), quarter);
      const __m512 velocities[] = {velocity - slope, velocity, velocity + slope, velocity + slope + slope};
      UNROLL for (int node = 0; node < (axis == 0 ? 4 : 3); ++node) {
        const __m512 weight = plane * weights.alongX[axis == 0][node][i];
        nodes[node][axis] += weight * velocities[node];
        nodes[node][3 + axis] += weight;
      }
    }
  }

  /// To the next cell. No later one reaches the first node.
  HWY_INLINE void slide(__m512 (&finished)[fields]) {
#pragma GCC unroll 6
    for (int field = 0; field < fields; ++field) {
      finished[field] = nodes[0][field];
      nodes[0][field] = nodes[1][field];
      nodes[1][field] = nodes[2][field];
      nodes[2][field] = field % 3 == 0 ? nodes[3][field] : _mm512_setzero_ps();
      nodes[3][field] = _mm512_setzero_ps();
    }
  }

  __m512 nodes[4][fields];
};

/// A thread's sums. Its lines are zero between tiles.
struct TileSums {
  /// `ends` are those of the row's cells. `prepare(p)` sees to it that particle p has its weights.
  template <bool hasAffine, class Prepare>
  HWY_NOINLINE HWY_FLATTEN void sumRow(const uint* ends, uint begin, uint firstOfTile,
                                       const Prepare& prepare) {
    CellSums sums;
    uint i = begin - firstOfTile;
#pragma GCC unroll 1
    for (int x = 0; x < tileSide; ++x) {
      for (const uint end = ends[x] - firstOfTile; i < end; ++i) {
        prepare(firstOfTile + i);
        sums.add<hasAffine>(weights, i % Weights::places);
      }
      sums.slide(row[x]);
    }
    UNROLL for (int x = tileSide; x < side; ++x) sums.slide(row[x]);
  }

  HWY_NOINLINE HWY_FLATTEN void finishRow(uint cell) {
    const ivec3 place = placeInTile(cell);

    UNROLL for (int z = 0; z < 4; ++z) reachedPairs[place.z + z] |= 31u << place.y & 0x555;
    __m512(*layers[4])[fields];
    UNROLL for (int z = 0; z < 4; ++z) layers[z] = lines[(place.z + z) % 4] + place.y + 1;
#pragma GCC unroll 6
    for (int field = 0; field < fields; ++field) {
      __m512 fours[3][4];  // By x in fours, and by y; a quarter is one z.
      UNROLL for (int x = 0; x < side; x += 4)
          transposeQuarters(row[x][field], row[x + 1][field], row[x + 2][field],
                            row[min(x + 3, side - 1)][field], fours[x / 4]);
      UNROLL for (int y = 0; y < (field % 3 == 1 ? 4 : 3); ++y) {
        const __m512 halves[] = {_mm512_shuffle_f32x4(fours[0][y], fours[1][y], 0x44),
                                 _mm512_shuffle_f32x4(fours[0][y], fours[1][y], 0xee)};
        // Lanes beyond the line's end get copies, which nothing reads.
        layers[0][y][field] += _mm512_shuffle_f32x4(halves[0], fours[2][y], 0x08);
        layers[1][y][field] += _mm512_shuffle_f32x4(halves[0], fours[2][y], 0x5d);
        layers[2][y][field] += _mm512_shuffle_f32x4(halves[1], fours[2][y], 0xa8);
        if (field % 3 == 2) layers[3][y][field] += _mm512_shuffle_f32x4(halves[1], fours[2][y], 0xfd);
      }
    }
  }

  /// Into the grid, which has only the pairs of rows that the tile's particles reach.
  HWY_NOINLINE HWY_FLATTEN void finishLayer(const P2gArgs& args, uint slot, int z) {
    for (uint rest = std::exchange(reachedPairs[z], 0); rest != 0; rest &= rest - 1) {
      const int y = std::countr_zero(rest);
      const WindowLine pair(args.grid, slot, y - 2, z - 1);
      __m512(*sums)[fields] = lines[z % 4] + y;
      addLanes(args, sums, pair.row, 1, 0xffff);
      addLanes(args, sums, pair.before - (tileSide - 1), 1 - tileSide, 0x8080);
      addLanes(args, sums, pair.after, 1 + tileSide, 0x0303);
#pragma GCC unroll 6
      for (int field = 0; field < fields; ++field) sums[0][field] = sums[1][field] = _mm512_setzero_ps();
    }
  }

  /// To the pair of rows from `cell`, which lies at `firstX` in the two lines.
  HWY_INLINE static void addLanes(const P2gArgs& args, const __m512 (*sums)[fields], uint cell, int firstX,
                                  __mmask16 lanes) {
    const __m512i places = _mm512_add_epi32(
        _mm512_set1_epi32(firstX), _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23));
    __m512 values[fields];
#pragma GCC unroll 6
    for (int field = 0; field < fields; ++field)
      values[field] = _mm512_permutex2var_ps(sums[0][field], places, sums[1][field]);
    if (_mm512_mask_cmpneq_ps_mask(lanes, values[3] + values[4] + values[5], _mm512_setzero_ps()) == 0)
      return;
#pragma GCC unroll 6
    for (int field = 0; field < fields; ++field) {
      float* target = args.sums.at + faceIndex(args.grid, field, cell);
      _mm512_mask_storeu_ps(target, lanes, _mm512_maskz_loadu_ps(lanes, target) + values[field]);
    }
  }

  Weights weights;
  __m512 row[side][fields];           ///< By x, from the cell before the row; y is the faster in the lanes.
  __m512 lines[4][side + 1][fields];  ///< By z from −1, modulo 4, and by y from −2.
  uint reachedPairs[side];            ///< A bit for the first line of each.
};

template <bool hasAffine, bool hasShares>
HWY_INLINE void prefetchAhead(const P2gArgs& args, std::size_t ahead) {
  const std::size_t stride = args.particles.stride;

  prefetchMotion(args.particles, ahead);
  hwy::Prefetch(args.particles.cell.at + ahead);
  if (hasShares) hwy::Prefetch(args.particles.share.at + ahead);
  if (!hasAffine || ahead + 64 >= stride) return;
  hwy::Prefetch(args.order.at + ahead + 96);

#pragma GCC unroll 16
  for (int i = 0; i < 16; ++i)
    prefetchStreams<3>(args.affine, 3 * stride, std::size_t{3} * args.order.at[ahead + i] + 1);
}

template <bool hasAffine, bool hasShares>
HWY_FLATTEN void scatter(const P2gArgs& shared, ParticleRange tile, TileSums& sums) {
  const P2gArgs args = shared;  // A copy cannot alias what is written.
  const uint slot = args.particles.cell.at[tile.begin] / tileCells;
  constexpr uint lead = 64;
  for (uint first = tile.begin; first < tile.begin + lead; first += 16)
    prefetchAhead<hasAffine, hasShares>(args, first);
  int layer = 0;
  for (uint begin = tile.begin, found = begin; begin < tile.end;) {
    const uint cell = args.particles.cell.at[begin] & ~(rowLength - 1);
    const uint* ends = args.bins.starts.at + binOf(args.bins, cell) + 1;
    hwy::Prefetch(ends + 64);
    prefetchField(args.grid, args.sums, fields,
                  neighbourOf(args.grid, cell, ivec3(rowOf(cell) % 2 == 0 ? 0 : tileSide, 0, 1)));
    const uint end = ends[rowLength - 1];
    for (; found < min(end, begin + Weights::places - 16); found += 16) {
      sums.weights.find<hasAffine, hasShares>(args, found, (found - tile.begin) % Weights::places);
      prefetchAhead<hasAffine, hasShares>(args, found + lead);
    }
    for (; layer < placeInTile(cell).z; ++layer) sums.finishLayer(shared, slot, layer);
    // A crowded row is still summed in one go, as it is by a rank that has only its last cells.
    if (found < end) {
      sums.sumRow<hasAffine>(ends, begin, tile.begin, [&](uint particle) HWY_ATTR {
        if (particle < found) return;
        sums.weights.find<hasAffine, hasShares>(shared, particle, (particle - tile.begin) % Weights::places);
        found += 16;
      });
    } else {
      sums.sumRow<hasAffine>(ends, begin, tile.begin, [](uint) {});
    }
    begin = end;
    sums.finishRow(cell);
  }
  for (; layer < side; ++layer) sums.finishLayer(shared, slot, layer);
}

void scatterTile(const void* untyped, ParticleRange particles) {
  const Scratch<TileSums> sums;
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
