// Linear water waves: ω² = g k tanh(k d).
#pragma once

#include <cmath>

namespace meniscus {

inline double frequencyOfWave(double wavenumber, double depth, double gravity) {
  return std::sqrt(gravity * wavenumber * std::tanh(wavenumber * depth));
}

/// By Newton's method, from Eckart's approximation.
inline double wavenumberOfWave(double frequency, double depth, double gravity) {
  const double deep = frequency * frequency * depth / gravity;
  double kd = deep / std::sqrt(std::tanh(deep));
  for (int step = 0; step < 4; ++step) {
    const double tanh = std::tanh(kd);
    kd -= (kd * tanh - deep) / (tanh + kd * (1 - tanh * tanh));
  }
  return kd / depth;
}

/// Of the highest regular wave of a length (Miche 1944).
inline double breakingHeight(double wavenumber, double depth) {
  return 0.88 / wavenumber * std::tanh(0.8 / 0.88 * wavenumber * depth);
}

}  // namespace meniscus
