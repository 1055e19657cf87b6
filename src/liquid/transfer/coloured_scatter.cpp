// A loop for each colour would leave threads idle eight times. Instead a thread takes the tiles of its own
// share of the particles, which it has in its cache, and first sees to the neighbours that must precede them.
#include "liquid/transfer/coloured_scatter.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "device/cpu/parallel.h"

namespace meniscus {
namespace {

enum class TileState : char { waiting, begun, finished };

uint colourInLayer(ivec3 tile) { return (tile.y & 1) + 2 * (tile.x & 1); }

class ColouredScatter {
 public:
  ColouredScatter(const Bins& bins, std::span<const uint> wetSlots, const void* context, TileBody body)
      : bins_(bins), wetSlots_(wetSlots), context_(context), body_(body), states_(wetSlots.size()) {}

  /// Layers along z of one parity do not touch.
  void takeLayers(int parity) {
    std::vector<uint> numbers;
    std::vector<uint> particlesBefore{0};
    for (uint number = 0; number < states_.size(); ++number) {
      if ((tileIn(number).z & 1) != parity) continue;
      numbers.push_back(number);
      particlesBefore.push_back(particlesBefore.back() + particlesOf(number).end - particlesOf(number).begin);
    }
    parallelRanges(particlesBefore.back(), 30, [&](uint begin, uint end) {
      for (auto before = std::ranges::lower_bound(particlesBefore, begin); *before < end; ++before)
        take(numbers[before - particlesBefore.begin()]);
    });
  }

 private:
  ivec3 tileIn(uint number) const { return tileOf(bins_.grid.map.corners.at[wetSlots_[number]]); }

  ParticleRange particlesOf(std::size_t number) const {
    return particlesInBins(bins_, (number + 1) * tileCells, tileCells);
  }

  template <class Visit>
  void forEarlierNeighbours(uint number, const Visit& visit) const {
    const ivec3 tile = tileIn(number);
    for (uint i = 0; i < 9; ++i) {
      const ivec3 step = cellOfBox({3, 3, 1}, i) - ivec3(1, 1, 0);
      if (colourInLayer(tile + step) >= colourInLayer(tile)) continue;
      const uint bin = binOf(bins_, neighbourOf(bins_.grid, wetSlots_[number] * tileCells, tileSide * step));
      if (bin != 0) visit(bin / tileCells - 1);
    }
  }

  /// Returns once some thread has begun the tile. A tile that is begun waits for nothing.
  void take(uint number) {
    if (states_[number] != TileState::waiting) return;
    forEarlierNeighbours(number, [&](uint earlier) { take(earlier); });
    forEarlierNeighbours(number, [&](uint earlier) {
      while (states_[earlier] != TileState::finished) std::this_thread::yield();
    });
    if (TileState waiting = TileState::waiting;
        !states_[number].compare_exchange_strong(waiting, TileState::begun))
      return;
    body_(context_, particlesOf(number));
    states_[number] = TileState::finished;
  }

  Bins bins_;
  std::span<const uint> wetSlots_;
  const void* context_;
  TileBody body_;
  std::vector<std::atomic<TileState>> states_;
};

}  // namespace

void scatterByColour(const Bins& bins, std::span<const uint> wetSlots, const void* context, TileBody body) {
  ColouredScatter scatter(bins, wetSlots, context, body);
  scatter.takeLayers(0);
  scatter.takeLayers(1);
}

}  // namespace meniscus
