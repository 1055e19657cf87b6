#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "kernel/dialect.h"

namespace meniscus {

/// A device address that frees its memory. It must not outlive its device.
using Allocation = std::unique_ptr<void, std::function<void(void*)>>;

/// The address of a member of a struct on a device.
template <class Struct, class Member>
Span<Member> memberOf(Span<Struct> whole, Member Struct::*member) {
  return {&(whole.at->*member)};
}

/// An array on a device.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Allocation memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}

  std::size_t size() const { return size_; }
  Span<T> from(std::size_t first) const { return {static_cast<T*>(memory_.get()) + first}; }
  operator Span<T>() const { return from(0); }

 private:
  Allocation memory_;
  std::size_t size_ = 0;
};

}  // namespace meniscus
