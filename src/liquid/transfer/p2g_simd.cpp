// The CPU's SIMD schedule of P2G: a scatter, cell by cell.
//
// All the particles of a cell reach the same 4×3×3 faces for a component, so their sums stay in registers
// until the cell is done. Eight lanes hold a line of four faces along the component's axis, as pairs of
// momentum and weight. Across the axis, only the outer lines are summed. The B-spline's weights add up to one
// and reproduce an affine velocity, so the middle lines are the total less the rest.
#include <utility>

#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "liquid/transfer/p2g_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <bit>

#include <algorithm>

#include "device/cpu/scratch.h"
#include "grid/tile_window.h"
#include "liquid/transfer/avx512_transfers.h"
#include "liquid/transfer/coloured_scatter.h"
#include "liquid/transfer/p2g_kernels.h"
#include "liquid/transfer/particle_batch.h"

BEGIN_LANE_KERNELS
namespace {

#if HWY_TARGET == HWY_SCALAR
void scatterTile(const void* /*args*/, ParticleRange /*particles*/) {
}  // The device runs no SIMD schedule without vectors.
#else

constexpr uint batchSize = 64;
constexpr uint lineLanes = 8;
using Batch = ParticleBatch<batchSize>;
using PairTag = simd::Repartition<std::uint64_t, LaneTag>;

/// What each particle of a batch gives to one component. A side is 0 for the low line, 1 for the high.
struct Contributions {
  alignas(32) float lines[batchSize][lineLanes];  ///< The sum of its nine lines.
  float sideWeights[2][2][batchSize];             ///< By direction across the axis, and side.
  float sideVelocities[2][2][batchSize];          ///< What the gradient adds to the velocity there.
  float cornerWeights[2][2][batchSize];           ///< By both sides.
};

/// Writes lane i of all eight values to `target` + 8i.
HWY_INLINE void storeTransposed(const FloatN (&values)[lineLanes], float* target) {
  float zipped[4][2 * laneCount];
  for (int i = 0; i < 4; ++i)
    simd::StoreInterleaved2(values[i].lanes, values[i + 4].lanes, LaneTag(), zipped[i]);
  for (uint half = 0; half < 2 * laneCount; half += laneCount) {
    simd::StoreInterleaved4(load(zipped[0] + half).lanes, load(zipped[1] + half).lanes,
                            load(zipped[2] + half).lanes, load(zipped[3] + half).lanes, LaneTag(),
                            target + 4 * half);
  }
}

template <bool hasAffine>
HWY_NOINLINE HWY_FLATTEN void weighParticles(const P2gArgs& args, const Batch& batch, const float* shares,
                                             int axis, Contributions& HWY_RESTRICT contributions) {
  const std::size_t stride = args.particles.stride;
  const int directions[] = {axis, firstAcross(axis), secondAcross(axis)};
  alignas(32) float slopes[3][batchSize];
  if constexpr (hasAffine) {
    const float* row = args.affine.at + 3 * axis * stride;
    const uint* order = args.order.at + batch.first;
    for (std::size_t i = 0; i < batch.size; ++i) {
      for (int d = 0; d < 3; ++d) slopes[d][i] = row[std::size_t{3} * order[i] + directions[d]];
    }
    for (float* column : slopes)
      std::fill(column + batch.size, column + hwy::RoundUpTo(batch.size, laneCount), 0);
  }

  const float* velocities = args.particles.velocity.at + axis * stride + batch.first;
  for (std::size_t i = 0; i < batch.size; i += laneCount) {
    const CellWeights along = weightsInCell(load(batch.within[axis] + i));
    FloatN line[lineLanes];
    UNROLL for (int node = 0; node < 4; ++node) {
      FloatN velocity = load(velocities + i);
      if constexpr (hasAffine) velocity += load(slopes[0] + i) * (float(node - 1) - along.within);
      line[2 * node + 1] = along.faces[node] * load(shares + i);
      line[2 * node] = line[2 * node + 1] * velocity;
    }
    storeTransposed(line, contributions.lines[i]);

    FloatN weights[2][2];
    UNROLL for (int d = 0; d < 2; ++d) {
      const CellWeights across = weightsInCell(load(batch.within[directions[d + 1]] + i));
      UNROLL for (int side = 0; side < 2; ++side) {
        weights[d][side] = across.centres[2 * side];
        store(contributions.sideWeights[d][side] + i, weights[d][side]);
        if constexpr (hasAffine) {
          store(contributions.sideVelocities[d][side] + i,
                load(slopes[d + 1] + i) * (2.0f * side - 0.5f - across.within));
        }
      }
    }
    UNROLL for (int corner = 0; corner < 4; ++corner) {
      store(contributions.cornerWeights[corner / 2][corner % 2] + i,
            weights[0][corner / 2] * weights[1][corner % 2]);
    }
  }
}

/// Some lanes of a cell's nine lines, by their places along the two axes across.
struct Lines {
  FloatN at[3][3];
};

template <bool hasAffine>
HWY_INLINE Lines sumLines(const Contributions& contributions, std::size_t begin, std::size_t end,
                          uint firstLane) {
  Lines sums;
  for (auto& row : sums.at) std::fill_n(row, 3, FloatN(0.0f));
  std::size_t i = begin;
  do {
    const FloatN line = load(contributions.lines[i] + firstLane);
    const FloatN weightsOnMomenta(
        simd::BitCast(LaneTag(), simd::ShiftRight<32>(simd::BitCast(PairTag(), line.lanes))));
    const auto onSide = [&](FloatN pairs, int d, int side) HWY_ATTR {
      return hasAffine ? pairs + weightsOnMomenta * contributions.sideVelocities[d][side][i] : pairs;
    };
    sums.at[1][1] += line;
    UNROLL for (int j = 0; j < 2; ++j) {
      sums.at[1][2 * j] += onSide(line, 1, j) * contributions.sideWeights[1][j][i];
      const FloatN side = onSide(line, 0, j);
      sums.at[2 * j][1] += side * contributions.sideWeights[0][j][i];
      UNROLL for (int k = 0; k < 2; ++k) sums.at[2 * j][2 * k] +=
          onSide(side, 1, k) * contributions.cornerWeights[j][k][i];
    }
  } while (++i < end);

  for (auto& row : sums.at) row[1] -= row[0] + row[2];
  for (int k = 0; k < 3; ++k) sums.at[1][k] -= sums.at[0][k] + sums.at[2][k];
  return sums;
}

HWY_INLINE void addTo(float* target, FloatN value) { store(target, load(target) + value); }

/// Memory runs along x, so lines along y or z are transposed first.
template <int axis>
HWY_INLINE void addLines(const Lines& sums, uint firstLane, float* cell) {
  static constexpr std::array strides = TileWindow<2>::strides;
  const auto faces = [&](int along, int inner, int outer) {
    return cell + along * strides[axis] + inner * strides[firstAcross(axis)] +
           outer * strides[secondAcross(axis)];
  };
  UNROLL for (int k = 0; k < 3; ++k) {
    if constexpr (axis == 0) {
      UNROLL for (int j = 0; j < 3; ++j) addTo(faces(-1, j - 1, k - 1) + firstLane, sums.at[j][k]);
    } else {
      const PairTag tag;
      const auto pairs = [&](int j) HWY_ATTR { return simd::BitCast(tag, sums.at[j][k].lanes); };
      std::uint64_t turned[2 * laneCount];
      simd::StoreInterleaved4(pairs(0), pairs(1), pairs(2), simd::Zero(tag), tag, turned);
      UNROLL for (std::size_t lane = 0; lane < 4 * laneCount; lane += laneCount) {
        addTo(faces(int(firstLane / 2 + lane / lineLanes) - 1, -1, k - 1) + lane % lineLanes,
              FloatN(simd::BitCast(LaneTag(), simd::LoadU(tag, turned + lane / 2))));
      }
    }
  }
}

template <int axis, bool hasAffine>
HWY_NOINLINE HWY_FLATTEN void scatterCell(const Contributions& contributions, std::size_t begin,
                                          std::size_t end, float* cell) {
  for (uint lane = 0; lane < lineLanes; lane += laneCount)
    addLines<axis>(sumLines<hasAffine>(contributions, begin, end, lane), lane, cell);
}

/// A thread's sums for one tile. They are zero between tiles.
struct TileSums {
  /// Into the grid, which has only the rows that the tile's particles reach.
  HWY_NOINLINE HWY_FLATTEN void flush(const P2gArgs& args, uint slot) {
    for (int z = 0; z < TileWindow<2>::side; ++z) {
      for (uint rest = std::exchange(reachedLines[z], 0); rest != 0; rest &= rest - 1) {
        const int y = std::countr_zero(rest);
        const WindowLine line(args.grid, slot, y - 1, z - 1);
        UNROLL for (int axis = 0; axis < 3; ++axis) {
          flushLine(line, windows[axis].at({0, y - 1, z - 1}), args.sums.at + faceIndex(args.grid, axis, 0),
                    args.sums.at + faceIndex(args.grid, 3 + axis, 0));
        }
      }
    }
  }

  TileWindow<2> windows[3];
  uint reachedLines[TileWindow<2>::side];
};

template <bool hasAffine>
void scatterRange(const P2gArgs& args, uint begin, uint end) {
  const Scratch<TileSums> ofThread;
  TileSums& sums = *ofThread;
  const uint slot = args.particles.cell.at[begin] / tileCells;
  Batch batch;
  Contributions contributions[3];
  alignas(32) float wholeShares[batchSize];
  std::fill_n(wholeShares, batchSize, 1);
  for (; begin < end; begin += batch.size) {
    // No cell is cut that need not be, so its sums are the same for a rank that has only some of the tile.
    uint stop = min(begin + batchSize, end);
    if (const uint firstOfCut =
            stop < end ? particlesOfCell(args.bins, args.particles.cell.at[stop]).begin : end;
        firstOfCut > begin)
      stop = firstOfCut;
    batch.locate(args.particles, begin, stop);
    const float* shares = args.particles.hasShares != 0 ? args.particles.share.at + begin : wholeShares;
    for (int axis = 0; axis < 3; ++axis)
      weighParticles<hasAffine>(args, batch, shares, axis, contributions[axis]);

    for (uint first = 0, last = 0; first < batch.size; first = last) {
      last += batch.lanesInCell(last);
      while (batch.cells[last] == batch.cells[first]) last += batch.lanesInCell(last);
      if (const uint ahead = begin + batchSize + first; ahead < end) {
        prefetchMotion(args.particles, ahead);
        if constexpr (hasAffine) prefetchGradients(args.affine, args.particles.stride, args.order.at[ahead]);
      }
      const ivec3 place = placeInTile(batch.cells[first]);
      UNROLL for (int z = 0; z < 4; ++z) sums.reachedLines[place.z + z] |= 15u << place.y;
      scatterCell<0, hasAffine>(contributions[0], first, last, sums.windows[0].at(place));
      scatterCell<1, hasAffine>(contributions[1], first, last, sums.windows[1].at(place));
      scatterCell<2, hasAffine>(contributions[2], first, last, sums.windows[2].at(place));
    }
  }
  sums.flush(args, slot);
}

void scatterTile(const void* untyped, ParticleRange particles) {
  const auto& args = *static_cast<const P2gArgs*>(untyped);
  (args.hasAffine != 0 ? scatterRange<true> : scatterRange<false>)(args, particles.begin, particles.end);
}
#endif

void scatterTiles(const void* untyped) {
  const auto& args = *static_cast<const P2gArgs*>(untyped);
  scatterByColour(args.bins, {args.wetSlots.at, args.wetTileCount.at[0]}, untyped,
                  scatterTileWithAvx512 != nullptr && usesAvx512() ? scatterTileWithAvx512 : scatterTile);
}

}  // namespace
END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(scatterTiles);
void p2gSimd(const void* args, uint /*cells*/) { HWY_DYNAMIC_DISPATCH(scatterTiles)(args); }

}  // namespace meniscus
#endif
