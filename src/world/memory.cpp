#include "world/memory.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "liquid/grid_layout.h"
#include "scene/scene_limits.h"
#include "whitewater/dot_index.h"
#include "whitewater/speck_pool.h"

namespace meniscus {
namespace {

std::uint64_t whitewaterBytes(const Whitewater& whitewater, ivec3 cells) {
  if (!whitewater.enabled) return 0;
  return SpeckPool::bytesFor(whitewater.capacity, gridAround(cells)) +
         DotIndex::bytesFor(whitewater.capacity, cells);
}

/// The least of the machine's memory and the caps that a shell, a container or a job queue has set.
std::uint64_t memoryAllowed() {
  std::uint64_t bytes = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path group = "/sys/fs/cgroup";
    for (const std::filesystem::path& part : std::filesystem::path("./" + line.substr(4))) {
      group /= part;
      if (std::uint64_t cap = 0; std::ifstream(group / "memory.max") >> cap) bytes = std::min(bytes, cap);
    }
  }
  return bytes;
}

}  // namespace

std::uint64_t bytesFor(const Scene& scene, std::uint64_t particles, ivec3 cells, const Cohesion& cohesion) {
  const std::uint64_t particleBytes = scene.liquid.transfer == Transfer::apic ? 96 : 60;
  const std::uint64_t surfaceCellBytes = 51;
  const std::uint64_t ellipsoidBytes = scene.surface.kernel == SurfaceKernel::anisotropic ? 68 : 0;
  const std::uint64_t solverCellBytes = (scene.liquid.transfer == Transfer::flip ? 156 : 132) +
                                        (cohesion.viscosity > 0 ? 142 : 0) + (cohesion.tension > 0 ? 23 : 0);
  const std::uint64_t pixelBytes = 300;  // Exposures, footings, guides, the filter and the caustics.
  const std::uint64_t causticBytes = 16 << 20;
  return particles * (particleBytes + ellipsoidBytes) + gridAround(cells).fieldSize * solverCellBytes +
         volumeOf(cells) * surfaceCellBytes + pixelBytes * scene.render.size[0] * scene.render.size[1] +
         causticBytes + whitewaterBytes(scene.whitewater, cells);
}

void refuseIfTooLarge(std::uint64_t particles, std::uint64_t bytes, const char* hedge) {
  if (particles > limits::particles) {
    throw SceneError("domain.cell", fmt::format("gives {}{} particles, and the limit is {}; use larger cells",
                                                hedge, particles, limits::particles));
  }
  const std::uint64_t memory = memoryAllowed();
  if (bytes > memory) {
    throw SceneError("domain.cell",
                     fmt::format("needs {}{} MiB, and this machine allows {} MiB; use larger cells", hedge,
                                 bytes >> 20, memory >> 20));
  }
}

}  // namespace meniscus
