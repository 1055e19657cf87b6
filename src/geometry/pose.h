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
