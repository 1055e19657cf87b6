// Turns one batch after another into a command buffer, and records none that it has recorded before.
//
// Kernels find their arguments in memory, so a step's commands are those of earlier steps. They are noted as
// bytes, which are both the key to a kept command buffer and the script from which to record a new one.
#pragma once

#include <array>
#include <cstring>
#include <string>
#include <unordered_map>

#include "device/vulkan/gpu.h"

namespace meniscus::vulkan {

class Recorder {
 public:
  Recorder(Gpu& gpu, std::uint32_t queueFamily);

  /// It is a plain value; see commands.h.
  template <class Command>
  void add(const Command& command) {
    static_assert(std::is_aggregate_v<Command> && std::has_unique_object_representations_v<Command>);
    const Player player = play<Command>;
    script_.append(reinterpret_cast<const char*>(&player), sizeof(player));
    script_.append(reinterpret_cast<const char*>(&command), sizeof(command));
  }

  /// The GPU must be done with the last batch.
  VkCommandBuffer finish();
  /// Call it when a buffer is destroyed, since a new one may get its handle.
  void forget() noexcept { isOutOfDate_ = true; }

 private:
  /// Records the command at `bytes`, and returns its size.
  using Player = std::size_t (*)(const char* bytes, VkCommandBuffer commands);

  template <class Value>
  static Value valueAt(const char* bytes) {
    std::array<char, sizeof(Value)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(Value));
    return std::bit_cast<Value>(copy);
  }

  template <class Command>
  static std::size_t play(const char* bytes, VkCommandBuffer commands) {
    valueAt<Command>(bytes)(commands);
    return sizeof(Command);
  }

  VkCommandBuffer record() const;

  VkDevice device_ = VK_NULL_HANDLE;
  Owned<VkCommandPool> pool_;
  bool isOutOfDate_ = false;
  std::string script_;
  std::unordered_map<std::string, VkCommandBuffer> kept_;
};

}  // namespace meniscus::vulkan
