// The processors that a world can run on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/api.h"

namespace meniscus {

class Communicator;

enum class DeviceKind {
  automatic,  ///< A real GPU that passes a check and has room, else the CPU; never a software driver.
  cpu,
  vulkan,  ///< The best Vulkan device, software ones included.
};

/// The host's job system, in place of threads of our own. Both functions may be called from its tasks.
struct TaskSystem {
  /// Has `task(data)` called once, on any thread. Returns what `finish` takes, or null if it has run it
  /// already.
  void* (*enqueue)(void (*task)(void* data), void* data, void* user) = nullptr;
  /// Returns once that task has. It is called once for each.
  void (*finish)(void* handle, void* user) = nullptr;
  void* user = nullptr;
};

/// For the CPU device's arrays, which are nearly all of a world's memory. They are aligned and zeroed by us.
struct Allocator {
  void* (*allocate)(std::size_t bytes, void* user) = nullptr;  ///< Null if there is no room.
  void (*free)(void* memory, std::size_t bytes, void* user) = nullptr;
  void* user = nullptr;
};

/// The host's own Vulkan 1.2 device, made through the system's loader with `bufferDeviceAddress`,
/// `scalarBlockLayout` and `timelineSemaphore`. It must outlive the world.
struct HostGpu {
  void* instance = nullptr;
  void* physicalDevice = nullptr;
  void* device = nullptr;
  /// One that computes. It is used within the world's calls and ticks, and must then be left alone.
  void* queue = nullptr;
  std::uint32_t queueFamily = 0;
};

/// A value of a timeline semaphore.
struct TimelinePoint {
  std::uint64_t semaphore = 0;  ///< A VkSemaphore, or 0 for none.
  std::uint64_t value = 0;
};

/// An array that a world lends out: in the host's memory, or on the host's GPU.
struct SharedArray {
  const void* data = nullptr;  ///< Null on the GPU.
  std::uint64_t buffer = 0;    ///< A VkBuffer, for vertices, indices, storage and transfers.
  std::uint64_t offset = 0;    ///< In bytes, into that.
  std::uint64_t address = 0;   ///< The VkDeviceAddress of the first element.
  std::uint64_t count = 0;
  std::uint64_t stride = 0;  ///< The bytes of an element.
};

struct DeviceOptions {
  DeviceKind kind = DeviceKind::automatic;
  int threads = 0;  ///< That work for the world, the calling one included; 0 takes every core.
  /// For a card with ray hardware. Without it, compute shaders trace the rays.
  bool rayPipeline = true;
  bool forceRayPipeline = false;  ///< Also where the driver only emulates that hardware.
  /// A Vulkan device by its place among those of `listDevices`, from 0.
  std::optional<int> card;
  /// Without a `card`, processes on one machine take its best cards in turn by this number.
  int localRank = 0;
  TaskSystem tasks;
  Allocator allocator;
  std::optional<HostGpu> gpu;  ///< In place of `kind` and `card`.
  /// Splits the simulation over its ranks; see ranks.h. It must outlive the world.
  Communicator* ranks = nullptr;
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
