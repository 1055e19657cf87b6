#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "meniscus/error.h"

namespace meniscus {

/// The things of one kind that C programs hold ids of. It may be used from any thread.
template <class CId, class Thing>
class Registry {
 public:
  explicit Registry(const char* noun) : noun_(noun) {}

  CId add(std::shared_ptr<Thing> thing) {
    const std::scoped_lock lock(mutex_);
    auto slot = std::ranges::find(slots_, nullptr, &Slot::thing);
    if (slot == slots_.end()) slot = slots_.emplace(slot);
    *slot = {std::move(thing), slot->generation % 0xffffffff + 1};
    return {std::uint32_t(slot - slots_.begin()), slot->generation};
  }
  /// These two throw StaleIdError.
  std::shared_ptr<Thing> get(CId id) {
    const std::scoped_lock lock(mutex_);
    return slotOf(id).thing;
  }
  std::shared_ptr<Thing> take(CId id) {
    const std::scoped_lock lock(mutex_);
    return std::move(slotOf(id).thing);
  }

 private:
  struct Slot {
    std::shared_ptr<Thing> thing;
    std::uint32_t generation = 0;
  };

  Slot& slotOf(CId id) {
    if (id.index >= slots_.size() || !slots_[id.index].thing || slots_[id.index].generation != id.generation)
      throw StaleIdError(std::string("that id is of no ") + noun_ + "; it may have been destroyed");
    return slots_[id.index];
  }

  const char* noun_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
};

}  // namespace meniscus
