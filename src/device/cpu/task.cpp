#include "device/cpu/task.h"

#include <utility>

namespace meniscus {

Task::~Task() {
  finish();
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Task::start(std::function<void()> work) {
  finish();
  work_ = std::move(work);
  if (system_.enqueue != nullptr) {
    isDone_ = false;
    const auto run = [](void* self) {
      static_cast<Task*>(self)->work_();
      static_cast<Task*>(self)->isDone_ = true;
    };
    handle_ = system_.enqueue(run, this, system_.user);
    return;
  }
  if (!thread_.joinable()) thread_ = std::thread(&Task::serve, this);
  {
    const std::scoped_lock lock(mutex_);
    isDone_ = false;
  }
  changed_.notify_all();
}

void Task::finish() {
  if (handle_ != nullptr) return system_.finish(std::exchange(handle_, nullptr), system_.user);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return isDone(); });
}

void Task::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return !isDone() || isClosing_; });
    if (isClosing_) return;
    lock.unlock();
    work_();
    lock.lock();
    isDone_ = true;
    changed_.notify_all();
  }
}

}  // namespace meniscus
