#pragma once

#include "base/curve.h"
#include "base/vectors.h"
#include "rigid/pose.h"

namespace meniscus {

/// The pose of a solid that is not free, at any time.
class KeyframePath {
 public:
  /// `cell` is in metres.
  KeyframePath(const Solid& solid, double cell) {
    glm::dvec3 position = toVector(solid.shape.position);
    glm::dvec3 rotation = toVector(solid.shape.rotation);
    for (const Keyframe& key : solid.keyframes.empty() ? std::vector<Keyframe>(1) : solid.keyframes) {
      if (key.position) position = toVector(*key.position);
      if (key.rotation) rotation = toVector(*key.rotation);
      positions_.add(key.time, position / cell);
      degrees_.add(key.time, rotation);
    }
  }

  glm::dvec3 degreesAt(double time) const { return degrees_.at(time); }
  Pose at(double time) const { return {positions_.at(time), glm::dquat(glm::radians(degreesAt(time)))}; }
  Twist meanTwist(double time, double duration) const {
    return twistBetween(at(time), at(time + duration), duration);
  }

 private:
  Curve positions_;
  Curve degrees_;
};

}  // namespace meniscus
