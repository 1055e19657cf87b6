#pragma once

#include <algorithm>
#include <deque>

#include "status.h"

namespace meniscus::lab {

/// Counts the frames that reached the window.
class FrameRate {
 public:
  void count(double time) {
    ++total_;
    times_.push_back(time);
    while (times_.size() > 2 && times_.front() < time - span) times_.pop_front();
  }
  /// Of late. It falls to zero when frames stop.
  double perSecond(double time) const {
    if (times_.size() < 2 || times_.back() < time - span) return 0;
    return double(times_.size() - 1) / (times_.back() - times_.front());
  }
  std::uint64_t total() const { return total_; }

 private:
  static constexpr double span = 2;
  std::deque<double> times_;
  std::uint64_t total_ = 0;
};

struct Meters {
  using History = std::array<float, 90>;

  void add(const Costs& latest) {
    for (std::size_t cost = 0; cost < latest.size(); ++cost) {
      std::shift_left(costs[cost].begin(), costs[cost].end(), 1);
      costs[cost].back() = float(1e3 * latest[cost]);
    }
  }

  FrameRate rendered;
  FrameRate interpolated;
  std::array<History, costNames.size()> costs{};  ///< ms; the newest comes last.
};

}  // namespace meniscus::lab
