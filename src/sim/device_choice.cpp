#include "sim/device_choice.h"

#include <fmt/core.h>

#include "device/vulkan/vulkan_device.h"

namespace meniscus {
namespace {

/// Steps a still pool once, which runs the sort, both transfers and the pressure solve. Throws DeviceError
/// unless it stays still, with every particle, under the pressure ρgh.
void requireKnownAnswer(std::unique_ptr<Device> device) {
  constexpr double depth = 0.4;
  constexpr double height = 0.15;
  const std::uint64_t particles = std::uint64_t(particlesPerCell) * 8 * 4 * 8;
  const Scene pool{.domain = {.size = {0.8, 0.8, 0.8}, .cell = 0.1},
                   .time = {.duration = 1},
                   .fills = {{{.position = {0.4, depth / 2, 0.4}, .size = {0.8, depth, 0.8}}}},
                   .probes = {{"pressure", ProbeKind::pressure, {.position = {0.4, height, 0.4}}}}};
  const double expected = pool.liquid.density * -pool.domain.gravity.y * (depth - height);
  Measurements found;
  try {
    WorldState state(std::move(device), pool);
    if (state.compiled.estimate().particles == particles) state.step(0.01);
    found = state.instruments.read();
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    throw DeviceError(fmt::format("it gets a still pool wrong ({})", error.what()));
  }
  const double pressure = found.probes.at(0).value.value_or(0);
  if (found.particles == particles && found.maxSpeed < 0.01 && std::abs(pressure / expected - 1) < 0.1)
    return;
  throw DeviceError(
      fmt::format("it gets a still pool wrong, with {} particles of {}, {:.3g} m/s, and {:.4g} Pa for {:.4g}",
                  found.particles, particles, found.maxSpeed, pressure, expected));
}

/// Null if there is no real GPU. Throws DeviceError if there is one that will not do.
std::unique_ptr<Device> checkedGpu(const DeviceOptions& options) {
  std::unique_ptr<Device> device =
      openVulkanDevice(SoftwareDrivers::refused, tracingOf(options), cardOf(options));
  if (!device) return nullptr;
  device->setWorkers(options.threads, options.tasks);
  // A second device on the same GPU shares the compiled kernels, and keeps the check out of the timings.
  requireKnownAnswer(anotherDeviceBeside(*device));
  return device;
}

/// The same.
std::unique_ptr<WorldState> stateOnGpu(const Scene& scene, const DeviceOptions& options) {
  std::unique_ptr<Device> device = checkedGpu(options);
  if (!device) return nullptr;
  const std::uint64_t memory = gpuMemoryOf(*device);
  auto state = std::make_unique<WorldState>(std::move(device), scene);
  const std::uint64_t needed = state->compiled.estimate().bytes;
  if (needed <= memory) return state;
  throw DeviceMemoryError(
      fmt::format("the scene needs {} MiB, and it has {} MiB", needed >> 20, memory >> 20));
}

/// Each rank chooses for itself, and before any state is made, since that takes them all.
std::unique_ptr<WorldState> splitState(const Scene& scene, DeviceOptions options) {
  Ranks ranks(options.ranks);
  std::unique_ptr<Device> device;
  std::optional<std::string> warning;
  ranks.together([&] {
    if (options.kind == DeviceKind::automatic && !options.gpu) {
      options.kind = DeviceKind::cpu;
      try {
        device = checkedGpu(options);
      } catch (const DeviceError& error) {
        warning = fmt::format("rank {} uses the CPU in place of the GPU: {}", ranks.rank(), error.what());
      }
    }
    if (!device) device = openDevice(options);
  });
  device->ranks() = ranks;
  auto state = std::make_unique<WorldState>(std::move(device), scene);
  state->diagnostics.noteDeviceChoice(ranks.firstOf(warning).value_or(""));
  return state;
}

}  // namespace

std::unique_ptr<WorldState> stateOnChosenDevice(const Scene& scene, const DeviceOptions& options) {
  if (Ranks(options.ranks).areSeveral()) return splitState(scene, options);
  if (options.kind != DeviceKind::automatic || options.gpu)
    return std::make_unique<WorldState>(openDevice(options), scene);
  std::string warning;
  try {
    if (std::unique_ptr<WorldState> state = stateOnGpu(scene, options)) return state;
  } catch (const DeviceError& error) {
    warning = fmt::format("using the CPU in place of the GPU: {}", error.what());
  }
  DeviceOptions onCpu = options;
  onCpu.kind = DeviceKind::cpu;
  auto state = std::make_unique<WorldState>(openDevice(onCpu), scene);
  state->diagnostics.noteDeviceChoice(warning);
  return state;
}

std::vector<std::string> deviceProblems() {
  std::vector<std::string> problems = vulkanProblems();
  const std::vector<DeviceInfo> devices = listVulkanDevices();
  for (std::size_t index = 0; index < devices.size(); ++index) {
    try {
      if (!devices[index].software)
        requireKnownAnswer(openDevice({.kind = DeviceKind::vulkan, .card = int(index)}));
    } catch (const DeviceError& error) {
      problems.push_back(fmt::format("{}, by --device auto: {}", devices[index].name, error.what()));
    }
  }
  return problems;
}

}  // namespace meniscus
