#include "sim/memory.h"

#include <fmt/core.h>

#include <numeric>

#include "platform/machine.h"
#include "scene/scene_limits.h"
#include "surface/reconstruction.h"
#include "whitewater/diffuse_pool.h"
#include "whitewater/splatting.h"

namespace meniscus {
namespace {

std::uint64_t whitewaterBytes(const Whitewater& whitewater) {
  if (!whitewater.enabled) return 0;
  return DiffusePool::bytesFor(whitewater.capacity) + Splatting::bytesFor(whitewater.capacity);
}

/// Bytes that one setting governs.
struct Expense {
  std::uint64_t bytes;
  const char* key;
  const char* mend;
};

std::array<Expense, 3> expensesOf(const Scene& scene, const SceneSize& size) {
  const UnitBytes surface = Reconstruction::unitBytes(scene.surface.kernel);
  const std::uint64_t particleBytes = size.bytes.particle + surface.particle;
  const std::uint64_t gridBytes = size.tiles * (size.bytes.tile + surface.tile);
  const std::uint64_t pixelBytes = 300;  // The film, gather points, G-buffer, denoiser and caustics.
  const std::uint64_t causticBytes = 16 << 20;
  return {{{size.particles * particleBytes + gridBytes, "domain.cell", "use larger cells"},

           {pixelBytes * scene.render.size[0] * scene.render.size[1] + causticBytes, "render.size",
            "use a smaller picture"},
           {whitewaterBytes(scene.whitewater), "whitewater.capacity", "lower it"}}};
}

}  // namespace

std::uint64_t particleLimit(uint ranks) {
  return std::min<std::uint64_t>(std::uint64_t{limits::particles} * ranks, 4'000'000'000);
}

std::uint64_t bytesIfAffordable(Ranks& ranks, const Scene& scene, const SceneSize& size, const char* hedge) {
  if (size.particles > particleLimit(ranks.size())) {
    throw SceneError("domain.cell", fmt::format("gives {}{} particles, and the limit is {}; use larger cells",
                                                hedge, size.particles, particleLimit(ranks.size())));
  }
  const std::array expenses =
      expensesOf(scene, {size.particles / ranks.size(), size.tiles / ranks.size(), size.bytes});
  const std::uint64_t bytes = std::transform_reduce(expenses.begin(), expenses.end(), std::uint64_t{0},
                                                    std::plus(), std::mem_fn(&Expense::bytes));
  const std::uint64_t memory = std::ranges::min(ranks.gather(std::vector{memoryAllowed()}));
  if (bytes <= memory) return bytes;
  const Expense largest = std::ranges::max(expenses, {}, &Expense::bytes);
  throw SceneError(largest.key, fmt::format("the scene needs {}{} MiB{}, and this machine allows {} MiB; {}",
                                            hedge, bytes >> 20, ranks.areSeveral() ? " on each rank" : "",
                                            memory >> 20, largest.mend));
}

void MemoryWatch::check(const Solver& solver, double time) {
  const ParticleStore& store = solver.particles();
  const Tiles& tiles = solver.tiles();
  // Generous for one step, going by the last.
  const double particles =
      store.count() + 4.0 * std::max(double(store.count()) - std::exchange(particles_, store.count()), 0.0);
  const double tileCount =
      1.1 * tiles.table().size() + 8 +
      std::max(double(tiles.table().size()) - std::exchange(tiles_, tiles.table().size()), 0.0);
  const bool isFirst = checkedBytes_ == 0;

  const UnitBytes unit = solver.unitBytes();
  const double ofParticles = double(unit.particle) * store.count();
  const double ofTiles = double(unit.tile) * tiles.table().size();
  // An array that grows is copied, so for a moment it is there twice.
  double needed = 0.04 * (ofParticles + ofTiles);
  const bool particlesGrow = !isFirst && particles > store.capacity();
  const bool tilesGrow = !isFirst && tileCount > tiles.capacity();
  if (particlesGrow) needed += 0.7 * ofParticles;
  if (tilesGrow)
    needed += double(unit.tile) * (1.25 * Tiles::capacityFor(uint(tileCount)) - tiles.capacity());
  if (!particlesGrow && !tilesGrow && ofParticles + ofTiles < 1.02 * checkedBytes_) return;
  checkedBytes_ = std::max(ofParticles + ofTiles, 1.0);
  if (isFirst) return;

  constexpr double ofWriting = 96 << 20;  // A thread, with its heap and its compressor.
  if (keepsRoom_) needed += 1.2 * ofParticles + 0.1 * ofTiles + ofWriting;
  const std::uint64_t left = memoryLeft();
  if (needed <= double(left) && tileCount < Tiles::mostTiles) return;
  const std::string limit = tileCount < Tiles::mostTiles
                                ? fmt::format("the {} MiB that this machine allows", memoryAllowed() >> 20)
                                : fmt::format("the limit of {} tiles", Tiles::mostTiles);
  checkedBytes_ = 1;  // So that the next step is refused too.
  throw MemoryError(
      fmt::format("at {:.4g} s the liquid, with {} particles on {} tiles, is about to outgrow {}; go on with "
                  "more memory, "
                  "or use larger cells, a drain or liquid.max_particles",
                  time, store.count(), tiles.table().size(), limit));
}

}  // namespace meniscus
