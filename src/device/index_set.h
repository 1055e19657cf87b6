#pragma once

#include "device/device.h"

namespace meniscus {

/// A subset of [0, capacity) that is built, and counted, on the device: kernels set marks to 1,
/// and `compact` lists the marked indices in rising order.
class IndexSet {
 public:
  IndexSet(Device& device, uint capacity);

  void clearMarks() { device_->clear(marks_); }
  void compact();

  uint capacity() const { return marks_.size(); }
  Uints marks() const { return marks_; }
  Uints members() const { return members_; }
  /// Index i is a member if `slots[i + 1] > slots[i]`, and then `members[slots[i]]` is i.
  Uints slots() const { return slots_; }
  Count count(uint itemsEach = 1) const { return countBelow(capacity(), itemsEach); }
  Count countBelow(uint index, uint itemsEach = 1) const {
    return {slots_.from(index), itemsEach, index * itemsEach};
  }

 private:
  Device* device_;
  Buffer<uint> marks_;
  Buffer<uint> slots_;
  Buffer<uint> members_;
};

}  // namespace meniscus
