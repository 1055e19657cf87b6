#pragma once

#include <cstddef>
#include <cstdint>

namespace meniscus::pipes {

/// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// In [0, 1).
  double unit() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return double((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
  }
  /// In [-1, 1).
  double centred() { return 2 * unit() - 1; }
  std::size_t below(std::size_t count) { return std::size_t(unit() * double(count)); }

 private:
  std::uint64_t state_;
};

}  // namespace meniscus::pipes
