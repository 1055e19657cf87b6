// The state of the pipe solver.
//
// Every volume is a whole number of drops, 2^24 to a cell. A float holds each such number exactly
// (a double, for tanks), so adding and subtracting never round: volume is conserved to the bit, no
// sum depends on its order, and a draining cell never decays into slow denormals.
//
// SIMD lanes run across pipes, not along them. Inner cells are stored as [block][cell][pipe in block].
// The two end cells of each pipe, its mouths, are kept apart, where the junction pass finds them
// close together.
#pragma once

#include <tbb/cache_aligned_allocator.h>
#include <tbb/task_arena.h>

#include <vector>

#include "meniscus/pipes.h"

namespace meniscus::pipes {

constexpr float dropsPerCell = 1 << 24;
constexpr std::size_t pipesPerBlock = 16;
/// The junction pass prefetches this many mouths ahead, so `mouthsByTank` has as many to spare.
constexpr std::size_t mouthLookahead = 24;

using AlignedFloats = std::vector<float, tbb::cache_aligned_allocator<float>>;

struct TankState {
  double level = 0;     // drops
  double capacity = 0;  // drops
  std::uint32_t firstMouth = 0;
  std::uint32_t mouthCount = 0;

  bool operator==(const TankState&) const = default;
};

/// A tank's dealings with the outside.
struct Account {
  double inflow = 0;    // drops/s
  double outflow = 0;   // drops/s
  double supplied = 0;  // drops
  double drained = 0;   // drops

  bool operator==(const Account&) const = default;
};

struct Network {
  Network(std::span<const Tank> tankList, std::span<const Pipe> pipeList, const PipeSettings& chosen);

  void aimGravity(const std::array<double, 3>& towards);
  void aimPipe(std::size_t pipe, const std::array<double, 3>& towards);
  void charge(std::uint64_t seed, double level);

  float slope(std::size_t pipe) const {
    return float(gravity[0]) * direction[0][pipe] + float(gravity[1]) * direction[1][pipe] +
           float(gravity[2]) * direction[2][pipe];
  }

  TankState& tank(std::size_t index) { return tanks[slotOfTank[index]]; }

  std::size_t fromMouth(std::size_t pipe) const { return pipe; }
  std::size_t toMouth(std::size_t pipe) const { return paddedCount + pipe; }
  /// Where cell 1 is. Each later cell is `pipesPerBlock` further on.
  std::size_t firstInnerCell(std::size_t pipe) const {
    const std::size_t lane = pipe % pipesPerBlock;
    return 2 * paddedCount + (pipe - lane) * (settings.cellsPerPipe - 2) + lane;
  }
  std::size_t cellIndex(std::size_t pipe, int cell) const {
    if (cell == 0) return fromMouth(pipe);
    if (cell == settings.cellsPerPipe - 1) return toMouth(pipe);
    return firstInnerCell(pipe) + (cell - 1) * pipesPerBlock;
  }

  PipeSettings settings;
  tbb::task_arena arena;

  std::array<double, 3> gravity{0, -1, 0};

  std::size_t pipeCount;
  std::size_t paddedCount;  // whole blocks; the spare pipes stay level and dry
  std::array<AlignedFloats, 3> direction;
  AlignedFloats velocity;  // cells/s
  AlignedFloats drops;     // all mouths, then all inner cells
  AlignedFloats descent;   // by mouth: the slope down towards its tank, as of the last step

  std::vector<TankState> tanks;  // in order of degree
  std::vector<std::uint32_t> slotOfTank;
  std::vector<Account> accounts;
  std::vector<std::uint32_t> openTanks;  // those with an inflow or an outflow
  std::vector<std::uint32_t> mouthsByTank;
};

}  // namespace meniscus::pipes
