#pragma once

#include <cstddef>
#include <list>
#include <vector>

#include "device/device.h"

namespace meniscus {

/// Lends a device's arrays to the host, where it can read them: in place on the CPU and on its own GPU, and
/// from any other GPU as copies.
class Lender {
 public:
  explicit Lender(Device& device) : device_(&device) {}

  /// Before the arrays that were last lent are written or freed.
  void takeBack(const TimelinePoint& after);

  template <class T>
  SharedArray lend(const Buffer<T>& buffer, std::size_t count) {
    return lend(buffer.from(0).at, count, sizeof(T));
  }
  /// After the last `lend`.
  TimelinePoint signal() {
    return device_->hostSharing() != nullptr ? device_->hostSharing()->signal() : TimelinePoint{};
  }

 private:
  SharedArray lend(void* first, std::size_t count, std::size_t stride);

  Device* device_;
  std::list<std::vector<std::byte>> copies_;
};

}  // namespace meniscus
