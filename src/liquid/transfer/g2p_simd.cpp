// The CPU's SIMD schedule of G2P.
//
// Lanes are particles of one cell, which all read the same faces. Across a component's axis the spline is
// one quadratic in the whole cell, so the faces are first turned into its coefficients, for a line of cells
// at once. A value and its gradient then take three multiply-adds for each three faces.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "liquid/transfer/g2p_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "device/cpu/parallel.h"
#include "grid/tile_window.h"
#include "liquid/transfer/avx512_transfers.h"
#include "liquid/transfer/g2p_kernels.h"
#include "liquid/transfer/particle_batch.h"

BEGIN_LANE_KERNELS
namespace {

constexpr uint batchSize = 96;
using Batch = ParticleBatch<batchSize>;
using Column = Batch::Column;

/// Of the values on three nodes in a row.
struct Quadratic {
  FloatN middle;
  FloatN difference;
  FloatN curvature;
};

HWY_INLINE Quadratic through(FloatN below, FloatN middle, FloatN above) {
  return {middle, above - below, above + below - 2.0f * middle};
}

/// What a particle's place along one axis makes of the spline's weights.
struct alignas(32) Places {
  Column difference;  ///< This and the next multiply a Quadratic's terms, for its value.
  Column curvature;
  Column slope;  ///< Multiplies the curvature, for twice the gradient.
  Column faces[4];
  Column levers[4];  ///< Multiply the faces, for the gradient.
};

HWY_INLINE void weigh(FloatN within, Places& places, uint i) {
  const FloatN offset = within - 0.5f;
  store(places.difference + i, 0.5f * offset);
  store(places.curvature + i, 0.5f * offset * offset + 0.125f);
  store(places.slope + i, offset * (3.0f - 4.0f * offset * offset));
  const CellWeights weights = weightsInCell(within);
  UNROLL for (int node = 0; node < 4; ++node) {
    store(places.faces[node] + i, weights.faces[node]);
    store(places.levers[node] + i, weights.faces[node] * (4.0f * (node - 1) - 4.0f * within));
  }
}

/// One component around each cell of a line: by face along its axis, and by term along the two others.
struct alignas(32) Patch {
  float terms[4][3][3][laneCount];
};

template <int axis>
HWY_NOINLINE HWY_FLATTEN void fit(const float* faces, Patch& HWY_RESTRICT patch) {
  static constexpr std::array strides = TileWindow<1>::strides;
  for (int node = 0; node < 4; ++node) {
    auto& plane = patch.terms[node];
    const auto line = [&](int outer) HWY_ATTR {
      const float* middle = faces + (node - 1) * strides[axis] + outer * strides[secondAcross(axis)];
      return through(load(middle - strides[firstAcross(axis)]), load(middle),
                     load(middle + strides[firstAcross(axis)]));
    };
    const auto keep = [&](int term, const Quadratic& across) HWY_ATTR {
      store(plane[0][term], across.middle);
      store(plane[1][term], across.difference);
      store(plane[2][term], across.curvature);
    };
    const Quadratic lines[] = {line(-1), line(0), line(1)};
    keep(0, through(lines[0].middle, lines[1].middle, lines[2].middle));
    keep(1, through(lines[0].difference, lines[1].difference, lines[2].difference));
    keep(2, through(lines[0].curvature, lines[1].curvature, lines[2].curvature));
  }
}

/// A FaceSample for each particle of a batch.
struct alignas(32) Samples {
  Column value;
  Column gradient[3];
};

/// Lanes past the cell's last particle get rubbish, which the next cell overwrites.
template <int axis, bool withGradient>
HWY_NOINLINE HWY_FLATTEN void sample(const Patch& patch, std::size_t cellInLine, const Places (&places)[3],
                                     std::size_t i, Samples& HWY_RESTRICT samples) {
  struct Place {
    FloatN difference, curvature, slope;
    HWY_INLINE FloatN value(const Quadratic& of) const {
      return of.middle + difference * of.difference + curvature * of.curvature;
    }
    HWY_INLINE FloatN twiceGradient(const Quadratic& of) const {
      return of.difference + slope * of.curvature;
    }
  };
  const auto placeOn = [&](const Places& on) HWY_ATTR {
    return Place{load(on.difference + i), load(on.curvature + i), load(on.slope + i)};
  };
  const Place inner = placeOn(places[firstAcross(axis)]);
  const Place outer = placeOn(places[secondAcross(axis)]);

  FloatN value = 0.0f;
  FloatN along = 0.0f;
  FloatN twiceInner = 0.0f;
  FloatN twiceOuter = 0.0f;
#pragma GCC unroll 1
  for (int node = 0; node < 4; ++node) {
    FloatN values[3];
    FloatN slopes[3];
    UNROLL for (int term = 0; term < 3; ++term) {
      const auto& terms = patch.terms[node][term];
      const Quadratic line{terms[0][cellInLine], terms[1][cellInLine], terms[2][cellInLine]};
      values[term] = inner.value(line);
      slopes[term] = inner.twiceGradient(line);
    }
    const Quadratic plane{values[0], values[1], values[2]};
    const FloatN weight = load(places[axis].faces[node] + i);
    twiceInner += weight * outer.value({slopes[0], slopes[1], slopes[2]});
    value += weight * outer.value(plane);
    along += load(places[axis].levers[node] + i) * outer.value(plane);
    twiceOuter += weight * outer.twiceGradient(plane);
  }
  store(samples.value + i, value);
  if (!withGradient) return;
  store(samples.gradient[axis] + i, along);
  store(samples.gradient[firstAcross(axis)] + i, 0.5f * twiceInner);
  store(samples.gradient[secondAcross(axis)] + i, 0.5f * twiceOuter);
}

/// The velocity, or its change, as a batch of particles samples it.
template <bool withGradient>
class FieldSampler {
 public:
  FieldSampler(const Grid& grid, Floats field) : grid_(grid), field_(field) {}

  HWY_INLINE void sampleCell(uint cell, const Places (&places)[3], uint i) {
    if (cell - lineStart_ >= laneCount) fitLine(cell & ~(laneCount - 1));
    sample<0, withGradient>(patches_[0], cell - lineStart_, places, i, samples_[0]);
    sample<1, withGradient>(patches_[1], cell - lineStart_, places, i, samples_[1]);
    sample<2, withGradient>(patches_[2], cell - lineStart_, places, i, samples_[2]);
  }

  HWY_INLINE FaceSample at(int axis, uint i) const {
    const Samples& of = samples_[axis];
    return {load(of.value + i),
            {load(of.gradient[0] + i), load(of.gradient[1] + i), load(of.gradient[2] + i)}};
  }

 private:
  HWY_NOINLINE void fitLine(uint cell) {
    const ivec3 place = placeInTile(cell);
    if (cell / tileCells != lineStart_ / tileCells) nextLayer_ = -1;
    for (nextLayer_ = max(nextLayer_, place.z - 1); nextLayer_ <= place.z + 2; ++nextLayer_)
      readLayer(grid_, field_, cell / tileCells, nextLayer_, windows_);
    lineStart_ = cell;
    fit<0>(windows_[0].at(place), patches_[0]);
    fit<1>(windows_[1].at(place), patches_[1]);
    fit<2>(windows_[2].at(place), patches_[2]);
  }

  TileWindow<1> windows_[3];
  Patch patches_[3];
  Samples samples_[3];
  Grid grid_;
  Floats field_;
  uint lineStart_ = 0;  // In slot 0, where no particle is.
  int nextLayer_ = -1;  // Of the windows, to be read.
};

class G2pBatches {
 public:
  explicit G2pBatches(const G2pArgs& args)
      : velocity_(args.grid, args.velocity), change_(args.grid, args.change), args_(args) {}

  void moveBatch(uint begin, uint end) {
    batch_.locate(args_.source, begin, end);
    weighBatch();
    for (uint i = 0; i < batch_.size; i += batch_.lanesInCell(i)) sampleCell(i);
    if (args_.flip.ratio > 0) sampleChange();
    for (int axis = 0; axis < 3; ++axis) advance(axis);
  }

 private:
  HWY_NOINLINE HWY_FLATTEN void weighBatch() {
    for (int axis = 0; axis < 3; ++axis) {
      for (uint i = 0; i < batch_.size; i += laneCount)
        weigh(load(batch_.within[axis] + i), places_[axis], i);
    }
  }

  HWY_NOINLINE HWY_FLATTEN FloatN carriedNearSurface(uint i) const {
    return carriedShare(args_, stencilIn(batch_.cells[i], load(batch_.within[0] + i),
                                         load(batch_.within[1] + i), load(batch_.within[2] + i)));
  }

  HWY_INLINE void sampleCell(uint i) {
    const uint ahead = batch_.first + batchSize + i;
    prefetchMotion(args_.source, ahead);
    prefetchMotion(args_.target, ahead);
    if (args_.hasAffine != 0) prefetchGradients(args_.affine, args_.source.stride, ahead);

    const uint cell = batch_.cells[i];
    store(carried_ + i, isCarriedWhole(args_, cell) ? FloatN(1.0f) : carriedNearSurface(i));
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      store(shifts_[axis] + i, sampleShift(args_, cell, axis, load(batch_.within[axis] + i)));
      store(corners_[axis] + i, float(args_.source.corners.at[cell / tileCells][axis]));
    }
    velocity_.sampleCell(cell, places_, i);
  }

  /// Violent flow takes no FLIP, which saves its gather.
  HWY_NOINLINE void sampleChange() {
    for (uint i = 0; i < batch_.size; i += laneCount)
      store(flipShares_ + i, flipShareAt(args_, velocity_.at(0, i), velocity_.at(1, i), velocity_.at(2, i)));
    for (uint i = 0, lanes = 0; i < batch_.size; i += lanes) {
      lanes = batch_.lanesInCell(i);
      if (!inAllLanes(load(flipShares_ + i) == 0.0f || laneNumber() >= float(lanes)))
        change_.sampleCell(batch_.cells[i], places_, i);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void advance(int axis) const {
    // Copies cannot alias what is written.
    G2pArgs args = args_;
    StepLength step = args.step.at[0];
    args.step = {&step};
    for (uint i = 0; i < batch_.size; i += laneCount) {
      const Surroundings surroundings{
          velocity_.at(axis, i),

          load(flipShares_ + i),
          where(load(flipShares_ + i) > 0.0f, change_.at(axis, i).value, FloatN(0.0f)),
          load(shifts_[axis] + i),
          load(carried_ + i),
          load(corners_[axis] + i)};
      advanceAlong(args, axis, batch_.first + i, surroundings);
    }
  }

  Batch batch_{};
  Places places_[3]{};
  alignas(32) Column shifts_[3];
  Column corners_[3];
  Column carried_;
  Column flipShares_{};
  FieldSampler<true> velocity_;
  FieldSampler<false> change_;
  G2pArgs args_;
};

void g2pRange(const void* untyped, uint begin, uint end) {
  G2pBatches batches(*static_cast<const G2pArgs*>(untyped));
  for (; begin < end; begin += batchSize) batches.moveBatch(begin, end);
}

}  // namespace
END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(g2pRange);
void g2pSimd(const void* args, uint count) {
  if (g2pRangeWithAvx512 != nullptr && usesAvx512())
    return parallelRanges(count, 5, args, g2pRangeWithAvx512);
  // Whole vectors are written, so ranges are cut at multiples of eight.
  parallelRanges((count + 7) / 8, 100, [&](uint begin, uint end) {
    HWY_DYNAMIC_DISPATCH(g2pRange)(args, 8 * begin, min(8 * end, count));
  });
}

}  // namespace meniscus
#endif
