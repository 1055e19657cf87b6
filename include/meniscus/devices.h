// The processors that a world can run on.
#pragma once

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
  /// For a Vulkan driver that has one. Without it, compute shaders trace the rays.
  bool rayPipeline = true;
};

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  std::string name;
  std::string details;    ///< Threads and SIMD target, or type and driver.
  bool software = false;  ///< A Vulkan driver that runs on the CPU.
  /// Rays go through the driver's ray-tracing pipeline; in `listDevices`, they would unless it is turned off.
  bool rayPipeline = false;
};

/// The CPU, then every usable Vulkan device, best first.
MENISCUS_API std::vector<DeviceInfo> listDevices();

/// A sentence for each Vulkan driver or card that is left out, or that `automatic` would pass over as faulty.
MENISCUS_API std::vector<std::string> deviceProblems();

}  // namespace meniscus
