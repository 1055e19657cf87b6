#pragma once

#include <cstdlib>

#include "meniscus/image.h"

namespace meniscus::test {

/// In 255ths, over the colours of all pixels.
inline double meanDifference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t byte = 0; byte < a.rgba.size(); ++byte) sum += std::abs(a.rgba[byte] - b.rgba.at(byte));
  return sum / (3.0 * a.width * a.height);
}

}  // namespace meniscus::test
