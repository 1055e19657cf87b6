#pragma once

#include "basics.h"
#include "meniscus/scene.h"

namespace meniscus::lab {

/// A camera on a sphere around its target. It stays above the floor, and one that starts between the
/// domain's walls stays between them, since they are then likely a room's.
class Orbit {
 public:
  Orbit(const Camera& pose, const Scene& scene);

  /// Moves are shares of the window.
  void turn(dvec2 move);
  void pan(dvec2 move, double aspect);
  void zoom(double clicks);
  /// Without moving.
  void lookAt(dvec3 target);
  /// Moves a share of the way to where `target` is the target.
  void follow(dvec3 target, double share) { target_ = mix(target_, target, share); }

  Camera camera() const;
  /// The level direction in which it looks.
  dvec3 ahead() const { return {-std::sin(yaw_), 0, -std::cos(yaw_)}; }

 private:
  dvec3 backward() const { return -std::cos(pitch_) * ahead() + std::sin(pitch_) * up; }
  void standAt(dvec3 position);

  dvec3 origin_;
  dvec3 size_;
  double fov_;
  bool isIndoors_;
  dvec3 target_;
  double yaw_ = 0;
  double pitch_ = 0;
  double distance_ = 1;
};

}  // namespace meniscus::lab
