#include "orbit.h"

#include <algorithm>

namespace meniscus::lab {
namespace {

constexpr double steepest = 1.5;  ///< Radians.

bool isBetweenWalls(dvec3 point, dvec3 size) {
  return point.x > 0 && point.x < size.x && point.z > 0 && point.z < size.z;
}

}  // namespace

Orbit::Orbit(const Camera& pose, const Scene& scene)
    : origin_(toVector(scene.domain.origin)),
      size_(toVector(scene.domain.size)),
      fov_(pose.fov),
      isIndoors_(!scene.sea && isBetweenWalls(toVector(*pose.position) - origin_, size_)),
      target_(toVector(*pose.target)) {
  standAt(toVector(*pose.position));
}

void Orbit::standAt(dvec3 position) {
  const dvec3 offset = position - target_;
  distance_ = std::max(length(offset), 1e-3 * length(size_));
  yaw_ = std::atan2(offset.x, offset.z);
  pitch_ = std::clamp(std::asin(offset.y / distance_), -steepest, steepest);
}

void Orbit::lookAt(dvec3 target) {
  const dvec3 position = target_ + distance_ * backward();
  target_ = target;
  standAt(position);
}

void Orbit::turn(dvec2 move) {
  yaw_ -= 4 * move.x;
  // No lower than the floor allows, or the drag would go on with nothing to show for it.
  const double lowest =
      std::min(-std::asin(std::clamp((target_.y - origin_.y) / distance_, 0.0, 0.99)), pitch_);
  pitch_ = std::clamp(pitch_ + 2.5 * move.y, lowest, steepest);
}

void Orbit::pan(dvec2 move, double aspect) {
  const double height = 2 * distance_ * std::tan(glm::radians(fov_) / 2);
  target_ += height * (move.y * up - aspect * move.x * cross(ahead(), up));
}

void Orbit::zoom(double clicks) {
  if (clicks != 0)
    distance_ = std::clamp(distance_ * std::pow(0.88, clicks), 0.01 * length(size_), 20 * length(size_));
}

Camera Orbit::camera() const {
  const double clearance = 0.005 * length(size_);
  dvec3 position = target_ - origin_ + distance_ * backward();
  position.y = std::max(position.y, clearance);
  if (isIndoors_) {
    position.x = glm::clamp(position.x, clearance, size_.x - clearance);
    position.z = glm::clamp(position.z, clearance, size_.z - clearance);
  }
  position += origin_;
  if (distance(position, target_) < 0.1 * clearance) position.y += clearance;
  return {toVec3(position), toVec3(target_), fov_};
}

}  // namespace meniscus::lab
