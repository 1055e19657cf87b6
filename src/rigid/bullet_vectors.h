#pragma once

#include <LinearMath/btTransform.h>

#include "geometry/pose.h"

namespace meniscus {

inline btVector3 toBullet(glm::dvec3 v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 fromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline btTransform toBullet(const Pose& pose) {
  const glm::dquat& turn = pose.worldFromShape;
  return btTransform(btQuaternion(turn.x, turn.y, turn.z, turn.w), toBullet(pose.position));
}

}  // namespace meniscus
