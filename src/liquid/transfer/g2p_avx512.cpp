// G2P with AVX-512.
//
// Lanes are the particles of one row of cells. A line of faces along x, from the cell before the row to two
// after it, fits in one vector, so a permutation gives each lane the face that it reads. Where the spline's
// first node along y or z differs from lane to lane, the permutation picks from two lines.
#include "kernel/avx512.h"

#define HWY_TARGET_INCLUDE "liquid/transfer/g2p_avx512.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <array>
#include <bit>

#include "grid/tile_window.h"
#include "liquid/transfer/avx512_transfers.h"
#include "liquid/transfer/g2p_kernels.h"

#if HWY_TARGET == HWY_AVX3
BEGIN_LANE_KERNELS
namespace {

using Line = __m512;

HWY_INLINE FloatN lanesOf(__m512 raw) { return FloatN(simd::Vec512<float>{raw}); }
HWY_INLINE FloatN pick(Line line, __m512i places) { return lanesOf(_mm512_permutexvar_ps(places, line)); }

/// Whole pairs of rows are read, since a vector that straddles two cache lines waits for both.
HWY_INLINE void readLines(const float* field, const WindowLine& pair, Line& first, Line& second) {
  const Line ends =
      _mm512_mask_loadu_ps(_mm512_loadu_ps(field + pair.after), 0x8080, field + pair.before - (tileSide - 1));
  const __m512i places = _mm512_setr_epi32(23, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 0, 0, 0, 0, 0);
  const Line middle = _mm512_loadu_ps(field + pair.row);
  first = _mm512_permutex2var_ps(middle, places, ends);
  second = _mm512_permutex2var_ps(middle, _mm512_add_epi32(places, _mm512_set1_epi32(tileSide)), ends);
}

/// The spline along one axis, about the node that is nearest to each particle.
struct Spline {
  HWY_INLINE explicit Spline(FloatN fromNode) {
    low = 0.5f * (0.5f - fromNode) * (0.5f - fromNode);
    high = 0.5f * (0.5f + fromNode) * (0.5f + fromNode);
    lowLever = low * (-4.0f - 4.0f * fromNode);
    highLever = high * (4.0f - 4.0f * fromNode);
  }

  /// The weights add up to one, and the levers to zero.
  HWY_INLINE FloatN value(const FloatN (&nodes)[3]) const {
    return nodes[1] + low * (nodes[0] - nodes[1]) + high * (nodes[2] - nodes[1]);
  }
  HWY_INLINE FloatN gradient(const FloatN (&nodes)[3]) const {
    return lowLever * (nodes[0] - nodes[1]) + highLever * (nodes[2] - nodes[1]);
  }

  FloatN low, high, lowLever, highLever;
};

constexpr int changeField = 3;
constexpr int fractionField = 6;
constexpr int linesInLayer = tileSide + 4;  // From y = −2.

/// The lines around one row, of the velocity, its change and the fraction. A line is read when a row first
/// needs it.
class Lines {
 public:
  HWY_INLINE void moveTo(const G2pArgs& args, uint cell) {
    const ivec3 place = placeInTile(cell);
    UNROLL for (int z = 0; z < 4; ++z) {
      Layer& layer = layers_[(place.z + z) % 4];
      if (const uint key = cell / tileCells * 16 + place.z + z; layer.key != key) {
        layer.key = key;
        layer.known = 0;
      }
      const uint pairs = (31u << place.y) & 0x555;
      for (uint rest = pairs & ~layer.known; rest != 0; rest &= rest - 1) {
        const int y = std::countr_zero(rest);
        read(args, WindowLine(args.grid, cell / tileCells, y - 2, place.z + z - 1), layer.lines + y);
      }
      layer.known |= pairs;
      around_[z] = layer.lines + place.y + 1;
    }
  }

  /// `y` and `z` count from the line before the row.
  HWY_INLINE Line at(int field, int y, int z) const { return around_[z][y][field]; }

 private:
  using Fields = Line[fractionField + 1];

  struct Layer {
    Fields lines[linesInLayer];
    uint key = 0;
    uint known = 0;
  };

  HWY_INLINE static void read(const G2pArgs& args, const WindowLine& pair, Fields* lines) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      readLines(args.velocity.at + faceIndex(args.grid, axis, 0), pair, lines[0][axis], lines[1][axis]);
      if (args.flip.ratio > 0)
        readLines(args.change.at + faceIndex(args.grid, axis, 0), pair, lines[0][changeField + axis],
                  lines[1][changeField + axis]);
    }
    readLines(args.fraction.at, pair, lines[0][fractionField], lines[1][fractionField]);
  }

  Layer layers_[4];
  const Fields* around_[4];
};

/// Where a vector of particles lie in their row.
struct Places {
  __m512i cells;  ///< Along x.
  FloatN within[3];
};

/// Of a field on the faces across `axis`; or with −1, on the cells.
template <int axis, bool withGradient>
HWY_INLINE FaceSample sample(const Lines& lines, int field, const Places& places) {
  __m512i first = places.cells;
  FloatN fromNode[3];
  UNROLL for (int i = 0; i < 3; ++i) {
    fromNode[i] = places.within[i] - 0.5f;
    if (i != axis) continue;
    const MaskN isUpper = places.within[i] >= 0.5f;
    fromNode[i] = where(isUpper, places.within[i] - 1.0f, places.within[i]);
    first = _mm512_mask_add_epi32(first, isUpper.lanes.raw, first, _mm512_set1_epi32(axis == 0 ? 1 : 16));
  }
  const Spline splines[] = {Spline(fromNode[0]), Spline(fromNode[1]), Spline(fromNode[2])};

  FloatN planes[3][3];  // The value and its gradients along x and y, at each z.
  UNROLL for (int z = 0; z < 3; ++z) {
    FloatN values[3];
    FloatN slopes[3];
    UNROLL for (int y = 0; y < 3; ++y) {
      FloatN nodes[3];
      UNROLL for (int x = 0; x < 3; ++x) {
        const __m512i place = _mm512_add_epi32(first, _mm512_set1_epi32(x));
        nodes[x] = axis <= 0 ? pick(lines.at(field, y, z), place)
                             : lanesOf(_mm512_permutex2var_ps(
                                   lines.at(field, y, z), place,
                                   lines.at(field, y + (axis == 1 ? 1 : 0), z + (axis == 2 ? 1 : 0))));
      }
      values[y] = splines[0].value(nodes);
      slopes[y] = splines[0].gradient(nodes);
    }
    planes[0][z] = splines[1].value(values);
    planes[1][z] = splines[1].value(slopes);
    planes[2][z] = splines[1].gradient(values);
  }
  if (!withGradient) return {splines[2].value(planes[0])};
  return {splines[2].value(planes[0]),
          {splines[2].value(planes[1]), splines[2].value(planes[2]), splines[2].gradient(planes[0])}};
}

/// A vector's worth of one row's particles.
class RowOfParticles {
 public:
  HWY_INLINE RowOfParticles(const G2pArgs& args, const Lines& lines, uint first, __mmask16 lanes,
                            __m512i cells)
      : args_(args), lines_(lines), first_(first), row_(args.source.cell.at[first] & ~7u), lanes_(lanes) {
    places_.cells = _mm512_and_epi32(cells, _mm512_set1_epi32(7));
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      const FloatN offset = load(args.source.offset.at + streamOf(axis));
      places_.within[axis] = offset - floor(offset);
    }
  }

  HWY_INLINE void advance() const {
    const FaceSample flow[] = {sample<0, true>(lines_, 0, places_), sample<1, true>(lines_, 1, places_),
                               sample<2, true>(lines_, 2, places_)};
    Surroundings at{.flipShare = flipShareAt(args_, flow[0], flow[1], flow[2]), .carried = 1.0f};
    const MaskN isWhole = pick(lines_.at(fractionField, 1, 1), next(places_.cells)) > carriedWholeFraction;
    if ((lanes_ & ~isWhole.lanes.raw) != 0)
      at.carried =
          where(isWhole, 1.0f, carriedAt(args_, sample<-1, false>(lines_, fractionField, places_).value));
    const bool takesChange = (lanes_ & (at.flipShare > 0.0f).lanes.raw) != 0;
    advanceAlong<0>(flow[0], takesChange, at);
    advanceAlong<1>(flow[1], takesChange, at);
    advanceAlong<2>(flow[2], takesChange, at);
  }

 private:
  HWY_INLINE static __m512i next(__m512i places) { return _mm512_add_epi32(places, _mm512_set1_epi32(1)); }
  HWY_INLINE std::size_t streamOf(int number) const {
    return std::size_t{args_.source.stride} * number + first_;
  }

  HWY_INLINE void put(Floats streams, int number, FloatN value) const {
    hwy::Prefetch(streams.at + streamOf(number) + 96);
    _mm512_mask_storeu_ps(streams.at + streamOf(number), lanes_, value.lanes.raw);
  }

  HWY_INLINE void putTriples(float* target, FloatN first, FloatN second, FloatN third) const {
    // For each of the 48 floats, its lane; and the same among the first two vectors.
    static constexpr auto places = [] {
      std::array<std::array<int, 48>, 2> table{};
      for (int place = 0; place < 48; ++place) {
        table[0][place] = place / 3;
        table[1][place] = place / 3 + 16 * (place % 3 % 2);
      }
      return table;
    }();
    const std::uint64_t floats = _bzhi_u64(~0ull, 3 * std::popcount(lanes_));
    UNROLL for (int part = 0; part < 3; ++part) {
      const Line two = _mm512_permutex2var_ps(first.lanes.raw, _mm512_loadu_si512(&places[1][16 * part]),
                                              second.lanes.raw);
      const Line three =
          _mm512_mask_permutexvar_ps(two, __mmask16(0x924924924924 >> 16 * part),
                                     _mm512_loadu_si512(&places[0][16 * part]), third.lanes.raw);
      hwy::Prefetch(target + 16 * part + 3 * 96);
      _mm512_mask_storeu_ps(target + 16 * part, __mmask16(floats >> 16 * part), three);
    }
  }

  template <int axis>
  HWY_INLINE void advanceAlong(const FaceSample& flow, bool takesChange, Surroundings at) const {
    at.flow = flow;
    at.change = takesChange ? sample<axis, false>(lines_, changeField + axis, places_).value : 0.0f;
    at.corner = float(args_.source.corners.at[row_ / tileCells][axis]);

    const float* shift = args_.shift.at + faceIndex(args_.grid, axis, 0);
    const uint beyond = rowBeside(args_.grid, row_, axis == 0 ? 1 : 0, axisStep(axis));
    const Line low = _mm512_castps256_ps512(_mm256_loadu_ps(shift + row_));
    const Line high = _mm512_castps256_ps512(_mm256_loadu_ps(shift + beyond));
    at.shift = mix(pick(low, places_.cells),
                   axis == 0 ? pick(_mm512_shuffle_f32x4(low, high, 0x44), next(places_.cells))
                             : pick(high, places_.cells),
                   places_.within[axis]);

    const float* offsets = args_.source.offset.at + streamOf(axis);
    const float* velocities = args_.source.velocity.at + streamOf(axis);
    hwy::Prefetch(offsets + 96);
    hwy::Prefetch(velocities + 96);
    const AxisMotion after = advanced(args_, axis, {load(offsets), load(velocities)}, at);
    put(args_.target.offset, axis, after.offset);
    put(args_.target.velocity, axis, after.velocity);
    if (args_.hasAffine != 0)
      putTriples(args_.affine.at + 3 * streamOf(axis), affineEntry(at, 0), affineEntry(at, 1),
                 affineEntry(at, 2));
  }

  const G2pArgs& args_;
  const Lines& lines_;
  uint first_;
  uint row_;
  __mmask16 lanes_;
  Places places_;
};

/// Of what a row will be the first to read.
HWY_INLINE void prefetchGrid(const G2pArgs& args, uint cell) {
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    const float* shift = args.shift.at + faceIndex(args.grid, axis, 0);
    hwy::Prefetch(shift + cell);
    hwy::Prefetch(shift + pairBeside(args.grid, cell, axisStep(axis)));
  }
  // Two rows share a cache line.
  const uint other = pairBeside(args.grid, cell, ivec3(0, 0, 2));
  const uint wanted = rowOf(cell) % 2 == 0 ? other : pairBeside(args.grid, other, axisStep(0));
  prefetchField(args.grid, args.velocity, 3, wanted);
  if (args.flip.ratio > 0) prefetchField(args.grid, args.change, 3, wanted);
  prefetchField(args.grid, args.fraction, 1, wanted);
}

HWY_FLATTEN void g2pRange(const void* untyped, uint begin, uint end) {
  // Copies cannot alias what is written.
  G2pArgs args = *static_cast<const G2pArgs*>(untyped);
  StepLength step = args.step.at[0];
  args.step = {&step};
  Lines lines;
  for (uint row = 0; begin < end;) {
    const uint cell = args.source.cell.at[begin];
    if (rowOf(cell) != row) {
      lines.moveTo(args, cell);
      prefetchGrid(args, args.source.cell.at[min(begin + 128, end - 1)]);
    }
    hwy::Prefetch(args.source.cell.at + begin + 384);
    row = rowOf(cell);
    const __m512i cells = _mm512_loadu_si512(args.source.cell.at + begin);
    const auto inRange = __mmask16(_bzhi_u32(0xffff, min(end - begin, 16u)));
    const __mmask16 lanes =
        _mm512_mask_cmpeq_epi32_mask(inRange, _mm512_srli_epi32(cells, 3), _mm512_set1_epi32(int(row)));
    RowOfParticles(args, lines, begin, lanes, cells).advance();
    begin += std::popcount(lanes);
  }
}

}  // namespace
END_LANE_KERNELS
#endif

#if HWY_ONCE
namespace meniscus {

const RangeBody g2pRangeWithAvx512 = HWY_CHOOSE_AVX3(g2pRange);

}  // namespace meniscus
#endif
