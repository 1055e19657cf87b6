#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace meniscus {

/// Another program that reads what we send it and prints nothing unless it fails. It is started without
/// a shell, and in a process group of its own, so that a terminal's Ctrl-C does not cut it short.
class PipedProgram {
 public:
  /// The first argument is looked up in PATH. Throws std::system_error if it cannot be started.
  explicit PipedProgram(std::vector<std::string> arguments);
  PipedProgram(const PipedProgram&) = delete;
  PipedProgram& operator=(const PipedProgram&) = delete;
  /// Kills a program that was not finished.
  ~PipedProgram();

  /// False if the program no longer reads.
  bool send(std::span<const std::uint8_t> bytes) const;
  /// Ends the input and waits. Returns what went wrong, or nothing.
  std::string finish();

 private:
  int closeAndWait();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_;
  int input_ = -1;
  pid_t process_ = 0;
};

}  // namespace meniscus
