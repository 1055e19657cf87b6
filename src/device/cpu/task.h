#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "meniscus/devices.h"

namespace meniscus {

/// Runs one piece of work at a time beside its caller: in the host's task system, or else on a thread of its
/// own, which starts with the first.
class Task {
 public:
  explicit Task(const TaskSystem& system) : system_(system) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task();

  /// Finishes the last piece first. `work` must not throw. Throws std::system_error if no thread can be had.
  void start(std::function<void()> work);
  bool isDone() const { return isDone_.load(std::memory_order_acquire); }
  void finish();

 private:
  void serve();

  TaskSystem system_;
  std::function<void()> work_;
  std::atomic<bool> isDone_ = true;
  void* handle_ = nullptr;  ///< The host's.

  std::mutex mutex_;
  std::condition_variable changed_;
  bool isClosing_ = false;
  std::thread thread_;
};

}  // namespace meniscus
