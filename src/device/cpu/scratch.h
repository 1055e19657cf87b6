#pragma once

#include <atomic>
#include <list>
#include <mutex>

namespace meniscus {

/// Lends a thread a T, as the last user left it. A thread gets the one that it had before if that is free,
/// and so finds it in its own cache. A `thread_local` T would leave one with each of a host's threads, and
/// MinGW runs the destructor of one after freeing it (GCC's bug 83562).
template <class T>
class Scratch {
 public:
  Scratch() {
    static thread_local Slot* last = nullptr;
    slot_ = last =
        last != nullptr && !last->isTaken.test_and_set(std::memory_order_acquire) ? last : takeAny();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { slot_->isTaken.clear(std::memory_order_release); }

  T& operator*() const { return slot_->value; }

 private:
  struct Slot {
    T value{};
    std::atomic_flag isTaken;
  };

  static Slot* takeAny() {
    static std::mutex mutex;
    static auto& slots = *new std::list<Slot>;  // A world may still be in a tick when the program ends.
    const std::scoped_lock lock(mutex);
    for (Slot& slot : slots) {
      if (!slot.isTaken.test_and_set(std::memory_order_acquire)) return &slot;
    }
    slots.emplace_back().isTaken.test_and_set();
    return &slots.back();
  }

  Slot* slot_;
};

}  // namespace meniscus
