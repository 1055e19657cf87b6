#pragma once

#include <algorithm>
#include <glm/glm.hpp>
#include <vector>

namespace meniscus {

/// A smooth path through keys that never overshoots one: on each axis a monotone cubic (Fritsch and
/// Butland 1984). It is straight through keys that lie in line, and holds before the first and after the
/// last.
class Curve {
 public:
  /// Times must rise.
  void add(double time, glm::dvec3 value) { keys_.push_back({time, value}); }
  glm::dvec3 last() const { return keys_.back().value; }

  glm::dvec3 at(double time) const {
    const std::size_t next = std::ranges::upper_bound(keys_, time, {}, &Key::time) - keys_.begin();
    if (next == 0) return keys_.front().value;
    if (next == keys_.size()) return last();
    const Key& from = keys_[next - 1];
    const double span = keys_[next].time - from.time;
    const double t = (time - from.time) / span;
    return from.value + (keys_[next].value - from.value) * (t * t * (3 - 2 * t)) +
           span * t * (1 - t) * ((1 - t) * slopeAt(next - 1) - t * slopeAt(next));
  }

 private:
  struct Key {
    double time;
    glm::dvec3 value;
  };

  glm::dvec3 secantAfter(std::size_t key) const {
    return (keys_[key + 1].value - keys_[key].value) / (keys_[key + 1].time - keys_[key].time);
  }

  glm::dvec3 slopeAt(std::size_t key) const {
    if (key == 0) return secantAfter(0);
    if (key + 1 == keys_.size()) return secantAfter(key - 1);
    const glm::dvec3 before = secantAfter(key - 1);
    const glm::dvec3 after = secantAfter(key);
    glm::dvec3 slope(0);
    for (int axis = 0; axis < 3; ++axis) {
      const double product = before[axis] * after[axis];
      if (product > 0) slope[axis] = 2 * product / (before[axis] + after[axis]);
    }
    return slope;
  }

  std::vector<Key> keys_;
};

}  // namespace meniscus
