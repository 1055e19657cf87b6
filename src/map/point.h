// Arithmetic on points of the picture.
#pragma once

#include <cmath>

#include "meniscus/map.h"

namespace meniscus {

inline MapPoint operator+(MapPoint a, MapPoint b) { return {a.x + b.x, a.y + b.y}; }
inline MapPoint operator-(MapPoint a, MapPoint b) { return {a.x - b.x, a.y - b.y}; }
inline MapPoint operator*(double factor, MapPoint a) { return {factor * a.x, factor * a.y}; }

inline double dot(MapPoint a, MapPoint b) { return a.x * b.x + a.y * b.y; }
inline double length(MapPoint a) { return std::sqrt(dot(a, a)); }
/// Angles grow clockwise from the right, since y runs down.
inline MapPoint heading(double radians) { return {std::cos(radians), std::sin(radians)}; }
inline MapPoint turnedClockwise(MapPoint a) { return {-a.y, a.x}; }

}  // namespace meniscus
