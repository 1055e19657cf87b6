#pragma once

#include <chrono>
#include <future>
#include <string>

namespace meniscus::cli {

/// A bar with the time left on a terminal; a plain line now and then anywhere else.
class Progress {
 public:
  Progress(std::string label, int totalFrames, int firstFrame = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough to call after every step; `framesDone` may have a fraction.
  void update(double framesDone);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  int totalFrames_;
  int firstFrame_;
  bool onTerminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextShowing_ = start_;
};

/// Prints a note if it lives for longer than a user would wait without one. Nothing else may print meanwhile.
class NoteIfSlow {
 public:
  explicit NoteIfSlow(std::string note);
  NoteIfSlow(const NoteIfSlow&) = delete;
  NoteIfSlow& operator=(const NoteIfSlow&) = delete;
  ~NoteIfSlow();

 private:
  std::promise<void> ended_;
  std::future<void> waiting_;
};

}  // namespace meniscus::cli
