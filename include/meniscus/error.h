// The library never prints or exits: it throws these.
#pragma once

#include <stdexcept>

namespace meniscus {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A scene, mesh, graph or option is wrong. The message says where, and how to mend it.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A device is missing, lost or out of memory.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A GPU is out of memory, so the same scene may still run on the CPU.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The solver could not go on. The state is not to be trusted afterwards.
class SimulationError : public Error {
 public:
  using Error::Error;
};

/// A result could not be written.
class OutputError : public Error {
 public:
  using Error::Error;
};

}  // namespace meniscus
