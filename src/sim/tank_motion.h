// A tank that is shaken or rolled. It is simulated in its own frame, where its walls stand still and its
// motion is felt as inertial forces.
#pragma once

#include "geometry/keyframe_path.h"
#include "geometry/rotating_frame.h"

namespace meniscus {

class TankMotion {
 public:
  struct Frame {
    glm::dvec3 gravity;  ///< Less the tank's acceleration.
    RotatingFrame rotation;
  };

  explicit TankMotion(const Domain& domain);

  /// Between the middles of the steps before and after `time`. It comes from the tank's mean velocities in
  /// those steps, so the liquid gets every change of velocity whole, even a sudden start.
  Frame frameAt(double time, double lastDuration, double duration) const;
  /// About the greatest inertial acceleration in the `duration` after `time`.
  double strongest(double time, double duration) const;

 private:
  KeyframePath path_;
  glm::dvec3 gravity_;
  glm::dvec3 pivot_;
  double radius_;  ///< To the furthest corner.
};

}  // namespace meniscus
