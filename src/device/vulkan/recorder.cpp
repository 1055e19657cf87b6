#include "device/vulkan/recorder.h"

#include <utility>

namespace meniscus::vulkan {
namespace {

// A step has a few batches, each in a version for every number of pressure iterations.
constexpr std::size_t mostKept = 48;

}  // namespace

Recorder::Recorder(Gpu& gpu)
    : device_(gpu.device()),
      pool_(gpu.create(vkCreateCommandPool, vkDestroyCommandPool,
                       {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                        VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu.adapter().queueFamily},
                       "opening")),
      once_(allocate()) {}

VkCommandBuffer Recorder::allocate() const {
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device_, &one, &commands), "recording work");
  return commands;
}

void Recorder::beginWithScript(VkCommandBuffer commands, VkCommandBufferUsageFlags usage) const {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage};
  check(vkBeginCommandBuffer(commands, &begin), "recording work");
  for (std::size_t at = 0; at < script_.size();)
    at += sizeof(Player) + valueAt<Player>(&script_[at])(&script_[at + sizeof(Player)], commands);
}

VkCommandBuffer Recorder::recording() {
  if (!std::exchange(isRecording_, true)) beginWithScript(once_, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
  return once_;
}

VkCommandBuffer Recorder::kept() {
  if (std::exchange(isOutOfDate_, false) || kept_.size() > mostKept) {
    for (const auto& [script, commands] : kept_) vkFreeCommandBuffers(device_, pool_.get(), 1, &commands);
    kept_.clear();
  }
  if (const auto found = kept_.find(script_); found != kept_.end()) return found->second;
  VkCommandBuffer commands = allocate();
  beginWithScript(commands, 0);
  check(vkEndCommandBuffer(commands), "recording work");
  return kept_[script_] = commands;
}

VkCommandBuffer Recorder::finish() {
  if (isRecording_) check(vkEndCommandBuffer(once_), "recording work");
  VkCommandBuffer commands = std::exchange(isRecording_, false) ? once_ : kept();
  script_.clear();
  return commands;
}

}  // namespace meniscus::vulkan
