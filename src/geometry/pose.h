// Where a solid is and how it moves, in cells and double precision.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "core/vectors.h"

namespace meniscus {

struct Pose {
  glm::dvec3 position{0};
  glm::dquat worldFromShape{1, 0, 0, 0};
};

/// Of something whose pose is given in its parent's frame.
inline Pose operator*(const Pose& parent, const Pose& child) {
  return {parent.position + parent.worldFromShape * child.position,
          parent.worldFromShape * child.worldFromShape};
}

/// A velocity and a spin, or a change in them. In the world's axes.
struct Twist {
  glm::dvec3 velocity{0};
  glm::dvec3 spin{0};
};

inline Twist operator+(const Twist& a, const Twist& b) { return {a.velocity + b.velocity, a.spin + b.spin}; }
inline Twist operator-(const Twist& a, const Twist& b) { return {a.velocity - b.velocity, a.spin - b.spin}; }
inline Twist operator*(double factor, const Twist& a) { return {factor * a.velocity, factor * a.spin}; }

inline glm::dquat turnBy(glm::dvec3 radians) {
  const double angle = length(radians);
  return angle > 0 ? glm::angleAxis(angle, radians / angle) : glm::dquat(1, 0, 0, 0);
}

/// As Shape::rotation. The last angle is found from the first, so it is right where Y turns by 90° too.
inline glm::dvec3 degreesOf(const glm::dquat& turn) {
  const glm::dmat3 axes = mat3_cast(turn);
  const double x = std::atan2(axes[1].z, axes[2].z);
  const glm::dvec3 level = std::cos(x) * axes[1] - std::sin(x) * axes[2];
  return glm::degrees(glm::dvec3(x, std::atan2(-axes[0].z, std::hypot(axes[0].x, axes[0].y)),
                                 std::atan2(-level.x, level.y))) +
         0.0;
}

/// Turns the shorter way.
inline Twist twistBetween(const Pose& from, const Pose& to, double duration) {
  glm::dquat turn = to.worldFromShape * conjugate(from.worldFromShape);
  if (turn.w < 0) turn = -turn;
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  const double sine = length(axis);
  const double anglePerSine = sine > 0 ? 2 * std::atan2(sine, turn.w) / sine : 2;
  return {(to.position - from.position) / duration, axis * anglePerSine / duration};
}

}  // namespace meniscus
