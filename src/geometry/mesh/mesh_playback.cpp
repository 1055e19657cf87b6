#include "geometry/mesh/mesh_playback.h"

#include <algorithm>

namespace meniscus {
namespace {

float furthestApart(const Vertices& one, const Vertices& other) {
  float furthest = 0;
  for (std::size_t i = 0; i < one.size(); ++i)
    furthest = max(furthest, distance(toVector(one[i]), toVector(other[i])));
  return furthest;
}

/// Catmull and Rom's, shortened where the two secants differ in length, as Fritsch and Butland's is.
vec3 slopeBetween(vec3 before, vec3 after) {
  const float lengths = length(before) + length(after);
  return lengths > 0 ? (before + after) * (2 * length(before) / lengths * length(after) / lengths) : vec3(0);
}

}  // namespace

MeshPlayback::MeshPlayback(const Shape& shape)
    : mesh_(shape.mesh), posesPerSecond_(shape.animationSpeed / mesh_->interval) {
  const int last = poseCount() - 1;
  float stride = 0;
  for (int number = 0; number < last; ++number)
    stride = max(stride, furthestApart(pose(number), pose(number + 1)));
  const bool endsAsItBegins = furthestApart(pose(0), pose(last)) <= 0.1f * stride;
  if (shape.animationLoop.value_or(endsAsItBegins)) period_ = endsAsItBegins ? last : last + 1;
}

const Vertices& MeshPlayback::pose(std::int64_t number) const {
  number = period_ > 0 ? (number % period_ + period_) % period_
                       : std::clamp<std::int64_t>(number, 0, poseCount() - 1);
  return number == 0 ? mesh_->vertices : mesh_->laterPoses[number - 1];
}

std::vector<vec3> MeshPlayback::at(double time) const {
  std::vector<vec3> vertices(mesh_->vertices.size());
  if (move_) {
    const auto share = float(std::clamp((time - move_->start) / (move_->end - move_->start), 0.0, 1.0));
    std::ranges::transform(move_->from, move_->to, vertices.begin(),
                           [&](vec3 from, vec3 to) { return from + share * (to - from); });
    return vertices;
  }

  const double place =
      std::clamp(time * posesPerSecond_, period_ > 0 ? -1e15 : 0, period_ > 0 ? 1e15 : poseCount() - 1);
  const auto first = std::int64_t(std::floor(place));
  const auto t = float(place - double(first));
  const std::array poses{&pose(first - 1), &pose(first), &pose(first + 1), &pose(first + 2)};
  // An animation is under way at its two ends.
  const bool isFirst = period_ == 0 && first == 0;
  const bool isLast = period_ == 0 && first + 2 == poseCount();
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const vec3 from = toVector((*poses[1])[i]);
    const vec3 to = toVector((*poses[2])[i]);
    const vec3 leaving = isFirst ? to - from : slopeBetween(from - toVector((*poses[0])[i]), to - from);
    const vec3 arriving = isLast ? to - from : slopeBetween(to - from, toVector((*poses[3])[i]) - to);
    vertices[i] =
        from + (to - from) * (t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
  }
  return vertices;
}

}  // namespace meniscus
