// The commands that describe: `check` and `devices`.
#include <fmt/core.h>

#include <cmath>

#include "commands.h"
#include "console.h"
#include "meniscus/scene_file.h"
#include "meniscus/world.h"
#include "named_result.h"
#include "previews.h"
#include "progress.h"

namespace meniscus::cli {

void checkScene(const SceneOptions& options, const std::string& picture, bool force) {
  std::optional<NoteIfSlow> note(std::in_place, "Setting up the scene");
  const Scene scene = loadScene(options.fileOrName, options.overrides);
  const SceneEstimate expected = estimate(scene);
  if (!picture.empty()) {
    const NamedResult result(picture, force);
    result.prepare();
    const Image layout = pictureOfLayout(scene, options.device);
    result.write("", [&] { writePng(layout, picture); });
  }
  note.reset();
  for (const std::string& warning : expected.warnings) printWarning(warning);

  const auto& [x, y, z] = expected.cells;
  fmt::print("{} is valid\n", options.fileOrName);
  fmt::print("particles  {}\n", expected.particles);
  fmt::print("cells      {} ({} x {} x {})\n", std::int64_t{x} * y * z, x, y, z);
  fmt::print("memory     {} MiB at the start\n", std::ceil(static_cast<double>(expected.bytes) / (1 << 20)));
  fmt::print("frames     {}\n", frameCount(scene.time));
  fmt::print("steps      from {} to about {}\n", expected.steps[0], expected.steps[1]);
  // To a hundredth of a cell, which also rounds away the noise of a turned mesh.
  const int decimals = std::max(0, int(std::ceil(2 - std::log10(scene.domain.cell) - 1e-9)));
  const auto spelt = [&](const Vec3& point) {
    const auto tidy = [&](double value) {
      return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals) + 0.0;
    };
    return fmt::format("[{}, {}, {}]", tidy(point.x), tidy(point.y), tidy(point.z));
  };
  for (const auto& [key, takenFor, lower, upper] : expected.meshes)
    fmt::print("mesh       {} is taken for {}, from {} to {}\n", key, takenFor, spelt(lower), spelt(upper));
  if (!expected.sea) return;
  const auto& [lower, upper, share, wavelengths] = *expected.sea;
  fmt::print("sea        its zones leave {:.0f} % of the domain, from {} to {}\n", 100 * share, spelt(lower),
             spelt(upper));
  for (std::size_t wave = 0; wave < wavelengths.size(); ++wave)
    fmt::print("wave       sea.wave[{}] is {:.4g} m long, which is {:.0f} cells\n", wave, wavelengths[wave],
               wavelengths[wave] / scene.domain.cell);
}

void printDevices() {
  const std::vector<DeviceInfo> devices = listDevices();
  const bool hasSeveralCards = devices.size() > 2;
  for (int card = -1; const DeviceInfo& device : devices) {
    const std::string name =
        hasSeveralCards && card >= 0 ? fmt::format("vulkan:{}", card) : nameOf(device.kind);
    ++card;
    fmt::print("{:<{}} {} ({}){}\n", name, hasSeveralCards ? 9 : 7, device.name, device.details,
               device.software ? "; runs on the CPU, so --device auto passes it over" : "");
  }
  for (const std::string& problem : deviceProblems()) fmt::print("left out: {}\n", problem);
}

}  // namespace meniscus::cli
