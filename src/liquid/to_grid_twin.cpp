// The CPU's particle-to-grid transfer: a scatter, cell by cell.
//
// All the particles of a cell reach the same faces, so their sums stay in registers until the cell is
// done. Eight lanes hold four faces along x, as pairs of momentum and weight. Bricks are taken in eight
// parity colours; two bricks of one colour share no face, so sums need no atomics and have a fixed order.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "liquid/to_grid_twin.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "device/cpu/parallel.h"
#include "liquid/grid_layout.h"
#include "liquid/to_grid_kernels.h"

BEGIN_LANE_KERNELS
namespace {

constexpr uint pairLanes = 8;
constexpr uint batchSize = 32;

/// What the three components share, for a batch of particles in one cell.
struct Batch {
  uint first;
  uint size;
  alignas(32) float within[3][batchSize];
  alignas(32) float centres[3][3][batchSize];  ///< By axis, node and particle. The x axis is not used.
  alignas(32) float faces[3][4][batchSize];
};

HWY_INLINE void weigh(const Particles& particles, ivec3 cell, Batch& batch) {
  for (uint i = 0; i < batch.size; i += laneCount) {
    for (int axis = 0; axis < 3; ++axis) {
      const Real position = load(particles.position, axis * particles.stride + batch.first + i);
      const CellWeights weights = weightsInCell(position - static_cast<float>(cell[axis]));
      store(batch.within[axis] + i, weights.within);
      if (axis == 0) continue;
      for (int node = 0; node < 3; ++node) store(batch.centres[axis][node] + i, weights.centres[node]);
      for (int node = 0; node < 4; ++node) store(batch.faces[axis][node] + i, weights.faces[node]);
    }
  }
}

/// Every product of weights has one factor along y.
HWY_INLINE void applyShares(const SumOnFacesArgs& args, Batch& batch) {
  for (uint i = 0; i < batch.size; ++i) {
    const float share = shareOf(args.shares, args.particles, batch.first + i);
    if (share == 1) continue;
    for (float* weights : batch.centres[1]) weights[i] *= share;
    for (float* weights : batch.faces[1]) weights[i] *= share;
  }
}

template <int axis, bool hasAffine>
HWY_INLINE void scatterComponent(const SumOnFacesArgs& args, const Batch& batch, uint lowCell,
                                 uint firstLane) {
  static constexpr float nodeOfLane[] = {0, 0, 1, 1, 2, 2, 3, 3};
  static constexpr float isMomentum[] = {1, 0, 1, 0, 1, 0, 1, 0};
  // The longer of the two other axes goes innermost, where a node costs least.
  constexpr int inner = axis == 2 ? 2 : 1;
  constexpr int outer = 3 - inner;
  constexpr int innerNodes = axis == inner ? 4 : 3;
  constexpr float firstInnerNode = axis == inner ? -1.0f : -0.5f;
  const Real nodeX = load(nodeOfLane + firstLane) - (axis == 0 ? 1.0f : 0.5f);
  const Real momentumLanes = load(isMomentum + firstLane);

  const std::size_t stride = args.particles.stride;
  const float* velocity = args.particles.velocity.at + axis * stride + batch.first;
  Real sums[3][innerNodes];
  for (auto& line : sums) std::fill_n(line, innerNodes, Real(0.0f));

  for (uint i = 0; i < batch.size; ++i) {
    const Real offsetX = nodeX - batch.within[0][i];
    const Real weightX = splineWeight(offsetX);
    const Real momentumWeight = weightX * momentumLanes;
    Real corner = weightX - momentumWeight + momentumWeight * velocity[i];
    Real innerSlope = 0.0f;
    Real outerSlope = 0.0f;
    if constexpr (hasAffine) {
      const float* gradient = args.affine.at + 3 * axis * stride + args.order.at[batch.first + i];
      innerSlope = momentumWeight * gradient[inner * stride];
      outerSlope = momentumWeight * gradient[outer * stride];
      corner += momentumWeight * offsetX * gradient[0] +
                innerSlope * (firstInnerNode - Real(batch.within[inner][i])) +
                outerSlope * (-0.5f - Real(batch.within[outer][i]));
    }
    for (int j = 0; j < 3; ++j) {
      const Real outerWeight = batch.centres[outer][j][i];
      const Real step = outerWeight * innerSlope;
      Real value = outerWeight * corner;
      for (int k = 0; k < innerNodes; ++k) {
        sums[j][k] += value * (axis == inner ? batch.faces[inner][k][i] : batch.centres[inner][k][i]);
        if constexpr (hasAffine) value += step;
      }
      if constexpr (hasAffine) corner += outerSlope;
    }
  }

  float* target = args.sums.at + std::size_t{2} * faceIndex(args.grid, axis, lowCell) + firstLane;
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t k = 0; k < innerNodes; ++k) {
      float* row = target + 2 * (j * args.grid.stride[outer] + k * args.grid.stride[inner]);
      store(row, load(row) + sums[j][k]);
    }
  }
}

template <bool hasAffine>
HWY_FLATTEN void scatterCells(const SumOnFacesArgs args,
                              uint slot) {  // NOLINT(performance-*): a copy cannot alias
  const ivec3 origin = cellOfBox(args.bins.bricks, args.occupiedBricks.at[slot]) * brickSide;
  const uint* starts = args.bins.starts.at + std::size_t{slot} * brickCells;
  Batch batch;
  for (uint bin = 0; bin < brickCells; ++bin) {
    for (batch.first = starts[bin]; batch.first < starts[bin + 1]; batch.first += batchSize) {
      batch.size = min(starts[bin + 1] - batch.first, batchSize);
      const ivec3 cell = origin + cellOfBox(ivec3(brickSide), bin);
      const uint lowCell = cellIndex(args.grid, cell - 1);
      weigh(args.particles, cell, batch);
      if (args.shares.count > 0) applyShares(args, batch);
      for (uint lane = 0; lane < pairLanes; lane += laneCount) {
        scatterComponent<0, hasAffine>(args, batch, lowCell, lane);
        scatterComponent<1, hasAffine>(args, batch, lowCell, lane);
        scatterComponent<2, hasAffine>(args, batch, lowCell, lane);
      }
    }
  }
}

void scatterBricks(const void* untyped) {
  const auto& args = *static_cast<const SumOnFacesArgs*>(untyped);
  const auto particlesInSlot = [&](uint slot) {
    return args.bins.starts.at[(slot + 1) * brickCells] - args.bins.starts.at[slot * brickCells];
  };

  std::array<std::vector<uint>, 8> colours;
  for (uint slot = 0; slot < args.bins.brickSlots.at[volumeOf(args.bins.bricks)]; ++slot) {
    colours[numberInBox(ivec3(2), cellOfBox(args.bins.bricks, args.occupiedBricks.at[slot]) & 1)].push_back(
        slot);
  }
  for (std::vector<uint>& slots : colours) {
    // A colour has few bricks, so the fullest go first and the threads finish together.
    std::ranges::sort(slots, std::greater(), particlesInSlot);
    std::atomic<uint> next = 0;
    parallelRanges(min<uint>(threadCount(), slots.size()), 1'000'000, [&](uint, uint) {
      for (uint i = next++; i < slots.size(); i = next++) {
        (args.hasAffine != 0 ? scatterCells<true> : scatterCells<false>)(args, slots[i]);
      }
    });
  }
}

}  // namespace
END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(scatterBricks);
void sumOnFacesTwin(const void* args, uint /*cells*/) { HWY_DYNAMIC_DISPATCH(scatterBricks)(args); }

}  // namespace meniscus
#endif
