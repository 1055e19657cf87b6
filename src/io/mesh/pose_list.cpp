#include "io/mesh/pose_list.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "scene/mesh_origin.h"
#include "scene/scene_limits.h"

namespace meniscus {

void PoseList::add(std::span<const Vec3> points) {
  if (poses_.empty()) {
    origin_ = farOriginOf(points).value_or(Vec3());
    vertexOfPoint_.resize(points.size());
    firstPoints_.resize(points.empty() ? 0 : 1);
  }
  const auto placeOf = [&](std::uint32_t point) {
    const auto& [x, y, z] = points[point];
    return std::array{float(x - origin_.x), float(y - origin_.y), float(z - origin_.z)};
  };

  std::map<std::pair<std::uint32_t, std::array<float, 3>>, std::uint32_t> parted;
  for (std::uint32_t point = 0; point < points.size(); ++point) {
    std::uint32_t& vertex = vertexOfPoint_[point];
    const std::array place = placeOf(point);
    if (!std::isfinite(place[0] + place[1] + place[2]))
      throw InputError("a vertex is NaN or infinite; repair it");
    if (place == placeOf(firstPoints_[vertex])) continue;
    const auto [entry, isNew] = parted.try_emplace({vertex, place}, firstPoints_.size());
    if (isNew) {
      firstPoints_.push_back(point);
      for (Vertices& earlier : poses_) earlier.push_back(earlier[vertex]);
    }
    vertex = entry->second;
  }

  if ((poses_.size() + 1) * firstPoints_.size() > limits::animatedVertices)
    throw InputError(fmt::format("its poses have over {} vertices in all; simplify or shorten it",
                                 limits::animatedVertices));
  Vertices& pose = poses_.emplace_back();
  for (const std::uint32_t point : firstPoints_) pose.push_back(placeOf(point));
}

Mesh PoseList::take(std::vector<std::array<std::uint32_t, 3>> triangles) {
  for (auto& triangle : triangles) {
    for (std::uint32_t& corner : triangle) corner = vertexOfPoint_.at(corner);
  }
  Mesh mesh{std::move(poses_.at(0)), std::move(triangles), origin_};
  mesh.laterPoses.assign(std::move_iterator(poses_.begin() + 1), std::move_iterator(poses_.end()));
  return mesh;
}

}  // namespace meniscus
