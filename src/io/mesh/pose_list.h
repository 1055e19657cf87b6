#pragma once

#include <span>

#include "meniscus/scene.h"

namespace meniscus {

/// Gathers the poses of an animated mesh. Points that are at one place in every pose become one vertex.
class PoseList {
 public:
  /// All poses have the same number of points. Throws InputError if they grow too large, or one is not
  /// finite.
  void add(std::span<const Vec3> points);
  /// `triangles` name points.
  Mesh take(std::vector<std::array<std::uint32_t, 3>> triangles);

 private:
  Vec3 origin_;
  std::vector<std::uint32_t> vertexOfPoint_;
  std::vector<std::uint32_t> firstPoints_;  ///< By vertex.
  std::vector<Vertices> poses_;
};

}  // namespace meniscus
