// The commands that only print: `check` and `devices`.
#include <fmt/core.h>

#include <cmath>

#include "commands.h"
#include "console.h"
#include "meniscus/scene_file.h"
#include "meniscus/world.h"

namespace meniscus::cli {

void checkScene(const SceneOptions& options) {
  const Scene scene = loadScene(options.fileOrName, options.overrides);
  const SceneEstimate expected = estimate(scene);
  for (const std::string& warning : expected.warnings) printWarning(warning);

  const auto& [x, y, z] = expected.cells;
  fmt::print("{} is valid\n", options.fileOrName);
  fmt::print("particles  {}\n", expected.particles);
  fmt::print("cells      {} ({} x {} x {})\n", std::int64_t{x} * y * z, x, y, z);
  fmt::print("memory     up to {} MiB\n", std::ceil(static_cast<double>(expected.bytes) / (1 << 20)));
  fmt::print("frames     {}\n", frameCount(scene.time));
}

void printDevices() {
  for (const DeviceInfo& device : listDevices()) {
    fmt::print("{:<7} {} ({}){}\n", nameOf(device.kind), device.name, device.details,
               device.software ? "; runs on the CPU, so --device auto passes it over" : "");
  }
}

}  // namespace meniscus::cli
