#include "rigid/joints.h"

#include <fmt/core.h>
#include <algorithm>

#include "meniscus/error.h"

namespace meniscus {
namespace {

using glm::dmat3;
using glm::dvec3;

uint placeOf(const Scene& scene, const std::string& name) {
  return std::ranges::find(scene.solids, name, &Solid::name) - scene.solids.begin();
}

Pose compose(const Pose& outer, const Pose& inner) {
  return {outer.position + outer.worldFromShape * inner.position,
          outer.worldFromShape * inner.worldFromShape};
}

SpatialVector forceAt(const JointEnd& end, dvec3 point, dvec3 force) {
  return {force, cross(point - end.centre, force)};
}

/// A joint's one elastic direction.
struct Strain {
  double extension = 0;
  SpatialVector onSolid;  ///< These two are the wrenches of a unit force that extends it.
  SpatialVector onOther;
};

Strain strainOf(const CompiledJoint& joint, const JointEnd& solid, const JointEnd& other) {
  const Pose near = compose(solid.pose, joint.onSolid);
  const Pose far = compose(other.pose, joint.onOther);
  const dvec3 axis = far.worldFromShape * dvec3(1, 0, 0);
  const dvec3 apart = near.position - far.position;
  if (joint.kind == JointKind::hinge)
    return {dot(twistBetween(far, near, 1).spin, axis), {dvec3(0), axis}, {dvec3(0), -axis}};
  if (joint.kind == JointKind::slider)
    return {dot(apart, axis), forceAt(solid, near.position, axis), forceAt(other, near.position, -axis)};
  const dvec3 along = length(apart) > 0 ? normalize(apart) : dvec3(0);
  return {length(apart) - joint.length, forceAt(solid, near.position, along),
          forceAt(other, far.position, -along)};
}

void addInertia(FreeBody& body, double mass, const SpatialVector& along) {
  body.inertia.linear += mass * outerProduct(along.linear, along.linear);
  body.inertia.coupling += mass * outerProduct(along.linear, along.angular);
  body.inertia.angular += mass * outerProduct(along.angular, along.angular);
}

void holdToWorld(const CompiledJoint& joint, const JointEnd& solid) {
  const Pose frame = compose(solid.pose, joint.onSolid);
  const dmat3 axes = mat3_cast(frame.worldFromShape);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0 || joint.kind == JointKind::hinge)
      solid.body->held.push_back(forceAt(solid, frame.position, axes[axis]));
    if (axis > 0 || joint.kind == JointKind::slider) solid.body->held.push_back({dvec3(0), axes[axis]});
  }
}

}  // namespace

CompiledJoint::CompiledJoint(const Scene& scene, std::size_t index, std::span<const Pose> poses)
    : kind(scene.joints[index].kind), solid(placeOf(scene, scene.joints[index].solid)), isOtherFixed(true) {
  const Joint& source = scene.joints[index];
  const double cell = scene.domain.cell;
  Pose otherPose;
  if (!source.other.empty()) {
    other = placeOf(scene, source.other);
    otherPose = poses[*other];
    isOtherFixed = !isMoving(scene.solids[*other]);
  }
  onSolid = {toVector(source.point) / cell, glm::dquat(dvec3(1, 0, 0), normalize(toVector(source.axis)))};
  const glm::dquat intoOther = conjugate(otherPose.worldFromShape);
  onOther = compose({intoOther * -otherPose.position, intoOther}, compose(poses[solid], onSolid));

  const dvec3 apart = source.anchor ? toVector(*source.anchor) / cell - onOther.position : dvec3(0);
  const dvec3 axis = onOther.worldFromShape * dvec3(1, 0, 0);
  const dvec3 free = kind == JointKind::hinge    ? dvec3(0)
                     : kind == JointKind::slider ? dot(apart, axis) * axis
                                                 : apart;
  constexpr double rounding = 0.25;  // As of figures that were typed to the millimetre.
  if (glm::length(apart - free) > rounding) {
    throw SceneError(
        fmt::format("joint[{}].anchor", index),
        fmt::format("is {:.3g} m from the joint's point at time 0; leave it out, or move the body there",
                    glm::length(apart - free) * cell));
  }
  onOther.position += free;
  length = source.length ? *source.length / cell : glm::length(apart);

  const double unit = scene.liquid.density * std::pow(cell, kind == JointKind::hinge ? 5 : 3);
  stiffness = source.stiffness / unit;
  damping = source.damping / unit;
}

void applyJoint(const CompiledJoint& joint, const JointEnd& solid, const JointEnd& other, double duration) {
  if (joint.hasAxis() && joint.isOtherFixed) holdToWorld(joint, solid);
  const Strain strain = strainOf(joint, solid, other);
  const double rate = power(strain.onSolid, {solid.twist.velocity, solid.twist.spin}) +
                      power(strain.onOther, {other.twist.velocity, other.twist.spin});
  const double tension = joint.stiffness * strain.extension + joint.damping * rate;
  if (joint.kind == JointKind::rope && (strain.extension < 0 || tension < 0)) return;

  // Two free ends each take the other's motion as given, which needs twice as much to be stable.
  const double mass =
      (other.body != nullptr ? 2 : 1) * duration * (joint.damping / 2 + joint.stiffness * duration / 4);
  for (const auto& [body, along] :
       {std::pair(solid.body, strain.onSolid), std::pair(other.body, strain.onOther)}) {
    if (body == nullptr) continue;
    body->load = body->load - tension * along;
    addInertia(*body, mass, along);
  }
}

}  // namespace meniscus
