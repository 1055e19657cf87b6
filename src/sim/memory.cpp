#include "sim/memory.h"

#include <fmt/core.h>

#include <numeric>

#include "grid/grid_layout.h"
#include "platform/machine.h"
#include "scene/scene_limits.h"
#include "whitewater/diffuse_pool.h"
#include "whitewater/sphere_index.h"

namespace meniscus {
namespace {

std::uint64_t whitewaterBytes(const Whitewater& whitewater, ivec3 cells) {
  if (!whitewater.enabled) return 0;
  return DiffusePool::bytesFor(whitewater.capacity, gridAround(cells)) +
         SphereIndex::bytesFor(whitewater.capacity, cells);
}

/// Bytes that one setting governs.
struct Expense {
  std::uint64_t bytes;
  const char* key;
  const char* mend;
};

std::array<Expense, 4> expensesOf(const Scene& scene, const SceneSize& size) {
  const std::uint64_t ellipsoidBytes = scene.surface.kernel == SurfaceKernel::anisotropic ? 68 : 0;
  const std::uint64_t particleBytes =
      (hasAffine(scene.liquid.transfer) ? 96 : 60) + ellipsoidBytes + (size.hasThinWalls ? 4 : 0);
  const std::uint64_t surfaceCellBytes = 51;
  const std::uint64_t solverCellBytes =
      (hasChange(scene.liquid.transfer) ? 183 : 159) + (scene.domain.air ? 35 : 0) +
      (size.cohesion.viscosity > 0 ? 242 : 0) + (size.cohesion.tension > 0 ? 23 : 0) +
      (scene.solids.empty() ? 0 : 36) + (size.hasThinWalls ? 60 : 0);
  const std::uint64_t gridBytes =
      gridAround(size.cells).fieldSize * solverCellBytes + volumeOf(size.cells) * surfaceCellBytes;
  const std::uint64_t pixelBytes = 300;  // The film, gather points, G-buffer, denoiser and caustics.
  const std::uint64_t causticBytes = 16 << 20;
  return {{{size.particles * particleBytes + gridBytes, "domain.cell", "use larger cells"},
           {(size.capacity - size.particles) * particleBytes, "liquid.max_particles",
            "leave the emitters room for fewer particles, or use larger cells"},
           {pixelBytes * scene.render.size[0] * scene.render.size[1] + causticBytes, "render.size",
            "use a smaller picture"},
           {whitewaterBytes(scene.whitewater, size.cells), "whitewater.capacity", "lower it"}}};
}

}  // namespace

std::uint64_t bytesIfAffordable(const Scene& scene, const SceneSize& size, const char* hedge) {
  if (size.particles > limits::particles) {
    throw SceneError("domain.cell", fmt::format("gives {}{} particles, and the limit is {}; use larger cells",
                                                hedge, size.particles, limits::particles));
  }
  const std::array expenses = expensesOf(scene, size);
  const std::uint64_t bytes = std::transform_reduce(expenses.begin(), expenses.end(), std::uint64_t{0},
                                                    std::plus(), std::mem_fn(&Expense::bytes));
  const std::uint64_t memory = memoryAllowed();
  if (bytes <= memory) return bytes;
  const Expense largest = std::ranges::max(expenses, {}, &Expense::bytes);
  throw SceneError(largest.key, fmt::format("the scene needs {}{} MiB, and this machine allows {} MiB; {}",
                                            hedge, bytes >> 20, memory >> 20, largest.mend));
}

}  // namespace meniscus
