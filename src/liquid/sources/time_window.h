#pragma once

#include <algorithm>
#include <optional>

namespace meniscus {

/// From when until when an emitter, a drain or a force acts. One that starts at 0 acts in the pre-roll too.
struct TimeWindow {
  template <class Item>
  explicit TimeWindow(const Item& item)
      : start(item.start > 0 ? item.start : -1e30), stop(item.stop.value_or(1e30)) {}

  bool holds(double time) const { return time >= start && time <= stop; }
  /// The seconds that it shares with the span.
  double overlap(double from, double to) const {
    return std::max(std::min(to, stop) - std::max(from, start), 0.0);
  }

  double start;
  double stop;
};

}  // namespace meniscus
