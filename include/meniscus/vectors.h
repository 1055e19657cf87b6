#pragma once

namespace meniscus {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A rotation. It need not have a length of 1.
struct Quaternion {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

/// Linear sRGB.
struct Color {
  double red = 0;
  double green = 0;
  double blue = 0;
};

}  // namespace meniscus
