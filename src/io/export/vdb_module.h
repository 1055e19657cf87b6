// What the optional OpenVDB module is given. It links to nothing else of ours.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace meniscus {

/// In metres and seconds.
struct VolumeSource {
  using Vector = std::array<float, 3>;

  std::span<const Vector> positions;
  std::span<const std::array<std::uint32_t, 3>> triangles;
  double cell = 0;
  double voxel = 0;              ///< Of the level set.
  std::array<double, 3> zero{};  ///< Is added to every place in the file.
  std::vector<std::array<int, 3>> wetCells;
  std::function<bool(Vector)> holdsLiquid;
  std::function<Vector(Vector)> velocityAt;
};

extern "C" void meniscusEncodeVdb(const VolumeSource& source, std::string& bytes);

}  // namespace meniscus
