// A sum of floats that does not depend on their order, or on how they are shared among ranks. Each is added
// as an integer, to a bin for its range of exponents (after Kulisch's long accumulator).
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

namespace meniscus {

class ExactSum {
 public:
  void add(float term) {
    const auto bits = std::bit_cast<std::uint32_t>(term);
    const std::uint32_t exponent = bits >> 23 & 255;
    const std::uint64_t mantissa = exponent == 0 ? (bits & 0x7fffff) << 1 : (bits & 0x7fffff) | 0x800000;
    const std::uint64_t size = mantissa << exponent % 8;
    bins_[exponent / 8] += bits >> 31 == 0 ? size : 0 - size;
    bins_.back() += exponent == 255 ? 1 : 0;
  }

  /// NaN if any term was not finite.
  double value() const {
    double sum = 0;
    double unit = 0x1p-150;
    for (const std::uint64_t bin : std::span(bins_).first<32>()) {
      sum += unit * double(std::int64_t(bin));
      unit *= 256;
    }
    return bins_.back() == 0 ? sum : std::numeric_limits<double>::quiet_NaN();
  }

  /// Adding these up adds the sums.
  std::span<std::uint64_t> bins() { return bins_; }

 private:
  std::array<std::uint64_t, 33> bins_{};
};

}  // namespace meniscus
