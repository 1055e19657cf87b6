// A loop for each colour would leave threads idle eight times. Instead a thread takes the bricks of its own
// share of the particles, which it has in its cache, and first sees to the neighbours that must precede them.
#include "liquid/transfer/coloured_scatter.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "device/cpu/parallel.h"
#include "grid/grid_layout.h"

namespace meniscus {
namespace {

enum class BrickState : char { waiting, begun, finished };

uint colourInLayer(ivec3 brick) { return (brick.x & 1) + 2 * (brick.y & 1); }

class ColouredScatter {
 public:
  ColouredScatter(const Bins& bins, Uints occupiedBricks, const void* context, BrickBody body)
      : bins_(bins),
        occupiedBricks_(occupiedBricks),
        context_(context),
        body_(body),
        states_(bins.brickSlots.at[volumeOf(bins.bricks)]) {}

  /// Layers along z of one parity do not touch.
  void takeLayers(int parity) {
    std::vector<uint> slots;
    std::vector<uint> particlesBefore{0};
    for (uint slot = 0; slot < states_.size(); ++slot) {
      if (brickIn(slot).z % 2 != parity) continue;
      slots.push_back(slot);
      particlesBefore.push_back(particlesBefore.back() + particlesOf(slot).end - particlesOf(slot).begin);
    }
    parallelRanges(particlesBefore.back(), 30, [&](uint begin, uint end) {
      for (auto before = std::ranges::lower_bound(particlesBefore, begin); *before < end; ++before)
        take(slots[before - particlesBefore.begin()]);
    });
  }

 private:
  ivec3 brickIn(uint slot) const { return cellOfBox(bins_.bricks, occupiedBricks_.at[slot]); }

  ParticleRange particlesOf(std::size_t slot) const {
    return {bins_.starts.at[slot * brickCells], bins_.starts.at[(slot + 1) * brickCells]};
  }

  template <class Visit>
  void forEarlierNeighbours(uint slot, const Visit& visit) const {
    const ivec3 brick = brickIn(slot);
    for (uint i = 0; i < 9; ++i) {
      const ivec3 other = brick + cellOfBox({3, 3, 1}, i) - ivec3(1, 1, 0);
      if (!isInBox(bins_.bricks, other) || colourInLayer(other) >= colourInLayer(brick)) continue;
      const uint* slots = bins_.brickSlots.at + numberInBox(bins_.bricks, other);
      if (slots[0] < slots[1]) visit(slots[0]);
    }
  }

  /// Returns once some thread has begun the brick. A brick that is begun waits for nothing.
  void take(uint slot) {
    if (states_[slot] != BrickState::waiting) return;
    forEarlierNeighbours(slot, [&](uint earlier) { take(earlier); });
    forEarlierNeighbours(slot, [&](uint earlier) {
      while (states_[earlier] != BrickState::finished) std::this_thread::yield();
    });
    if (BrickState waiting = BrickState::waiting;
        !states_[slot].compare_exchange_strong(waiting, BrickState::begun))
      return;
    body_(context_, particlesOf(slot));
    states_[slot] = BrickState::finished;
  }

  Bins bins_;
  Uints occupiedBricks_;
  const void* context_;
  BrickBody body_;
  std::vector<std::atomic<BrickState>> states_;
};

}  // namespace

void scatterByColour(const Bins& bins, Uints occupiedBricks, const void* context, BrickBody body) {
  ColouredScatter scatter(bins, occupiedBricks, context, body);
  scatter.takeLayers(0);
  scatter.takeLayers(1);
}

}  // namespace meniscus
