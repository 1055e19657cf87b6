#pragma once

#include "meniscus/error.h"

namespace meniscus {

/// The heap, or the host's allocator, had no room for an array. Unlike a MemoryError, it may come within a
/// step.
class AllocationError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace meniscus
