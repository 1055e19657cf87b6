// An orthographic camera. It turns the map about Y by the yaw, then rolls the picture by the tilt.
// Its `down` is gravity, so the picture and the liquid cannot disagree about which way that is.
#pragma once

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>

#include "map/point.h"

namespace meniscus::map {

class Camera {
 public:
  /// In degrees.
  explicit Camera(double yaw = 0, double tilt = 0) {
    const MapPoint turn = heading(glm::radians(std::fmod(yaw, 360)));
    const MapPoint roll = heading(glm::radians(std::fmod(tilt, 360)));
    right_ = {roll.x * turn.x, roll.y, roll.x * turn.y};
    down_ = {roll.y * turn.x, -roll.x, roll.y * turn.y};
    near_ = {-turn.y, 0, turn.x};
  }

  glm::dvec3 down() const { return down_; }
  /// In layout units, from the centroid.
  MapPoint project(const glm::dvec3& point) const {
    return {glm::dot(point, right_), glm::dot(point, down_)};
  }
  double nearness(const glm::dvec3& point) const { return glm::dot(point, near_); }

 private:
  glm::dvec3 right_{};
  glm::dvec3 down_{};
  glm::dvec3 near_{};
};

}  // namespace meniscus::map
