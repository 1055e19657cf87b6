// Remembers which counters already have their workgroup counts worked out on the device.
//
// Sizing an indirect dispatch takes a dispatch of its own, which would double the cost of small kernels.
// A size is therefore kept until something is given an address in its counter's array. A kernel covers its
// range with any number of workgroups, so a size that is out of date costs time but changes no result.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/dispatch_range.h"

namespace meniscus::vulkan {

class DispatchSizes {
 public:
  static constexpr std::size_t slotCount = 32;

  struct Slot {
    std::size_t index;
    bool sized;  ///< Otherwise the caller must size it now.
  };

  /// The counter lies in the array that runs from `arrayBegin` to `arrayEnd`.
  Slot slotFor(const DispatchRange& range, std::uint64_t arrayBegin, std::uint64_t arrayEnd) {
    auto* entry = std::ranges::find_if(entries_, [&](const Entry& kept) {
      return kept.range.counter.at == range.counter.at && kept.range.scale == range.scale &&
             kept.range.first == range.first && kept.range.most == range.most;
    });
    const bool sized = entry != entries_.end();
    if (!sized) entry = std::ranges::min_element(entries_, {}, &Entry::lastUse);
    *entry = {range, arrayBegin, arrayEnd, ++uses_};
    return {static_cast<std::size_t>(entry - entries_.begin()), sized};
  }

  /// `unchanged` is a counter that is known to keep its value.
  void forgetArrayAt(std::uint64_t address, Uints unchanged = {}) {
    for (Entry& entry : entries_) {
      if (address >= entry.arrayBegin && address < entry.arrayEnd && entry.range.counter.at != unchanged.at) {
        entry = {};
      }
    }
  }

  /// A kernel may write through any address in its arguments, but not to its own counter.
  void forgetArraysIn(const void* args, std::size_t bytes, Uints ownCounter) {
    for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= bytes; offset += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, static_cast<const std::byte*>(args) + offset, sizeof(word));
      forgetArrayAt(word, ownCounter);
    }
  }

 private:
  struct Entry {
    DispatchRange range{};
    std::uint64_t arrayBegin = 0;
    std::uint64_t arrayEnd = 0;
    std::uint64_t lastUse = 0;
  };

  std::array<Entry, slotCount> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace meniscus::vulkan
