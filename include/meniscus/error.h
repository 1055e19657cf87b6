// The library never prints or exits: it throws these.
#pragma once

#include <stdexcept>

#include "meniscus/api.h"

namespace meniscus {

class MENISCUS_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A scene, mesh, graph or option is wrong. The message says where, and how to mend it.
class MENISCUS_API InputError : public Error {
 public:
  using Error::Error;
};

/// An id is of something that has been removed, or was never made.
class MENISCUS_API StaleIdError : public InputError {
 public:
  using InputError::InputError;
};

/// The world is between `beginTick` and `endTick`.
class MENISCUS_API BusyError : public InputError {
 public:
  using InputError::InputError;
};

/// A device is missing, lost or out of memory.
class MENISCUS_API DeviceError : public Error {
 public:
  using Error::Error;
};

/// A GPU is out of memory, so the same scene may still run on the CPU.
class MENISCUS_API DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The liquid is about to outgrow the memory that the process may have. The world is as its last step left
/// it, so it can still be measured and saved.
class MENISCUS_API MemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The solver could not go on. The state is not to be trusted afterwards.
class MENISCUS_API SimulationError : public Error {
 public:
  using Error::Error;
};

/// A result could not be written.
class MENISCUS_API OutputError : public Error {
 public:
  using Error::Error;
};

}  // namespace meniscus
