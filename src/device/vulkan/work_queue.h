// The work that a device gives to one of a GPU's queues, in order: kernels, transfers and readbacks, and the
// loop whose end the host has not seen yet.
#pragma once

#include "device/vulkan/launcher.h"

namespace meniscus::vulkan {

/// For the kernels that a ray-tracing pipeline can run.
struct RayLaunch {
  RayPipelines* pipelines = nullptr;
  VkDeviceAddress contexts = 0;  ///< For the hit shaders.
};

class WorkQueue {
 public:
  WorkQueue(Gpu& gpu, Queue which);

  // As in Device.
  void dispatch(const Kernel& kernel, const void* args, Count count, const RayLaunch& rays);
  void upload(const Place& target, const void* source, std::size_t bytes);
  void download(void* target, const Place& source, std::size_t bytes);
  void readBack(const Place& source, std::size_t bytes, std::function<void(const void*)> take);
  void clear(const Place& target, std::size_t bytes);
  void repeat(const std::shared_ptr<const DeviceLoop>& loop);
  void sendReadbacks();
  void finish();

  /// Waits for those that have been sent, if any.
  void receiveReadbacks();
  /// Whether some of its work may be given again, and so still needs the arrays that it names.
  bool mayRepeat() const { return openLoop_ || isClosingLoop_; }

  /// Gives the stream all the work so far, though an open loop may switch some off.
  CommandStream& flushed();
  /// The same with no open loop: for commands that no condition can switch off.
  CommandStream& caughtUp();
  CommandStream& stream() { return stream_; }
  const CommandStream& stream() const { return stream_; }

 private:
  struct OpenLoop {
    std::weak_ptr<const DeviceLoop> loop;
    Uints condition;
    uint rounds;
    bool isSent = false;  ///< Its condition, with the readbacks.
    std::vector<std::function<void()>> workSince;
  };

  struct PendingReadback {
    std::size_t offset;
    std::function<void(const void*)> take;
    bool followsLoop;  ///< The open one, which may have switched it off.
  };

  /// The first `count`, which have come.
  void deliver(std::size_t count);
  void queueRounds(const DeviceLoop& loop, uint done, uint rounds);
  void readBackCondition(Uints condition);
  bool seemsToGoOn() const;
  bool goesOn(Uints condition);
  void closeLoop();
  void addRounds(OpenLoop& open, const DeviceLoop& loop);
  void copy(const Place& target, const Place& source, std::size_t bytes);

  // In this order, the stream waits for the GPU before the staging buffer is destroyed.
  GpuBuffer staging_;
  std::size_t stagingUsed_;
  std::vector<PendingReadback> readbacks_;
  std::size_t sentReadbacks_ = 0;  ///< The first of those.
  std::optional<OpenLoop> openLoop_;
  bool isClosingLoop_ = false;
  CommandStream stream_;
  Launcher launcher_;
};

}  // namespace meniscus::vulkan
