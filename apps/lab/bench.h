#pragma once

#include <random>

#include "meters.h"

namespace meniscus::lab {

/// Turns the mouse's wheel at random moments, and measures the answers, the frame rate and the memory.
class Bench {
 public:
  explicit Bench(double seconds) : seconds_(seconds) {}

  /// Sends the event that is due. Returns the seconds until the next.
  double act();
  /// After each turn of the window's loop, in which it has posted input number `posted`.
  void observe(const Status& status, const Meters& meters, std::uint64_t posted, const Frame& shown);
  bool isOver() const { return start_ && now() > start_->time + seconds_; }
  void print(const Status& status, const Meters& meters) const;

 private:
  struct Mark {
    double time;
    double coreSeconds;
    double simulated;
    std::uint64_t rendered;
    std::uint64_t interpolated;
  };
  static Mark markOf(const Status& status, const Meters& meters);

  double seconds_;
  std::optional<double> firstPicture_;
  std::optional<Mark> start_;

  std::minstd_rand random_;
  double due_ = HUGE_VAL;  ///< Waits count from here, so a busy window cannot hide one.
  bool isSent_ = false;
  std::optional<std::uint64_t> awaited_;
  std::vector<double> windowWaits_;
  std::vector<double> pictureWaits_;

  Costs costs_{};
  dvec2 traced_{0};
  std::uint64_t frames_ = 0;
  std::uint64_t lastFrame_ = 0;
  std::vector<double> mebibytes_;
};

}  // namespace meniscus::lab
