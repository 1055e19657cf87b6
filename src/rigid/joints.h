// Springs, ropes, hinges and sliders. Lengths are in cells, and masses in cells of liquid.
//
// What stretches is a force here, which the pressure solve takes into account. What does not is a constraint
// in Bullet (joint_constraints.h); to the world, a hinge or a slider also holds the body during that solve.
#pragma once

#include <optional>
#include <span>

#include "geometry/free_body.h"
#include "geometry/pose.h"

namespace meniscus {

struct CompiledJoint {
  /// `poses` are the solids' at time 0. Throws SceneError for a hinge or a slider whose ends do not meet.
  CompiledJoint(const Scene& scene, std::size_t index, std::span<const Pose> poses);

  bool hasAxis() const { return kind == JointKind::hinge || kind == JointKind::slider; }

  JointKind kind;
  uint solid;
  std::optional<uint> other;
  bool isOtherFixed;
  Pose onSolid;  ///< These two are the joint's frame in each one's own, with X along the axis.
  Pose onOther;
  double length = 0;
  double stiffness = 0;
  double damping = 0;
};

/// One end of a joint, as it is now.
struct JointEnd {
  Pose pose;
  glm::dvec3 centre{0};
  Twist twist;
  FreeBody* body = nullptr;  ///< Null unless it is free.
};

/// Adds to the ends' loads, for a kick of `duration`. The part of the force that depends on that kick goes
/// into their inertia, as in Newmark's method, so that no stiffness limits the step.
void applyJoint(const CompiledJoint& joint, const JointEnd& solid, const JointEnd& other, double duration);

}  // namespace meniscus
