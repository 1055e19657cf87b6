// The processors that a world can run on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "meniscus/api.h"

namespace meniscus {

enum class DeviceKind {
  automatic,  ///< A real GPU that passes a check and has room, else the CPU; never a software driver.
  cpu,
  vulkan,  ///< The best Vulkan device, software ones included.
};

struct DeviceOptions {
  DeviceKind kind = DeviceKind::automatic;
  int threads = 0;  ///< For the CPU device; 0 takes every core.
  /// For a card with ray hardware. Without it, compute shaders trace the rays.
  bool rayPipeline = true;
  bool forceRayPipeline = false;  ///< Also where the driver only emulates that hardware.
  /// A Vulkan device by its place among those of `listDevices`, from 0.
  std::optional<int> card;
  /// Without a `card`, processes on one machine take its best cards in turn by this number.
  int localRank = 0;
};

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  std::string name;
  std::string details;    ///< Threads and SIMD target, or type and driver.
  bool software = false;  ///< A Vulkan driver that runs on the CPU.
  /// Rays go through the driver's ray-tracing pipeline; in `listDevices`, they would unless it is turned off.
  bool rayPipeline = false;
};

/// Sets `kind` and `card` from "auto", "cpu", "vulkan" or "vulkan:N". Throws InputError.
MENISCUS_API void chooseDevice(DeviceOptions& options, const std::string& name);

/// The CPU, then every usable Vulkan device, best first.
MENISCUS_API std::vector<DeviceInfo> listDevices();

/// A sentence for each Vulkan driver or card that is left out, or that `automatic` would pass over as faulty.
MENISCUS_API std::vector<std::string> deviceProblems();

}  // namespace meniscus
