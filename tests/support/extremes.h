// Running extremes that keep a NaN, which std::max and std::min drop, so that the bound on them fails.
#pragma once

#include <cmath>

namespace meniscus::test {

template <class Number>
Number maxOrNan(Number soFar, Number next) {
  return std::isnan(next) || next > soFar ? next : soFar;
}

template <class Number>
Number minOrNan(Number soFar, Number next) {
  return std::isnan(next) || next < soFar ? next : soFar;
}

}  // namespace meniscus::test
