#include "scene/body_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "meniscus/error.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

void checkJoint(const std::string& table, const Joint& joint, const Scene& scene) {
  if (!isFree(scene.solids[solidNamed(table + ".solid", joint.solid, scene)]))
    throw SceneError(
        table + ".solid",
        fmt::format("\"{}\" does not move freely; give it a density or a mass, or name it as `other`",
                    joint.solid));
  for (const auto& [key, name] :
       {std::pair(table + ".solid", joint.solid), {table + ".other", joint.other}}) {
    if (!name.empty() && scene.solids[solidNamed(key, name, scene)].hosted)
      throw SceneError(key, fmt::format("\"{}\" is moved by its host; join it there", name));
  }
  if (joint.other == joint.solid)
    throw SceneError(table + ".other",
                     "a body cannot be joined to itself; leave this out to join it to the world");
  checkPosition(table + ".point", joint.point);
  if (joint.anchor) checkPosition(table + ".anchor", *joint.anchor);
  checkDirection(table + ".axis", joint.axis);
  if (joint.length) checkNotNegative(table + ".length", *joint.length);
  checkNotNegative(table + ".stiffness", joint.stiffness);
  checkNotNegative(table + ".damping", joint.damping);
  if (joint.kind == JointKind::spring && joint.stiffness == 0 && joint.damping == 0)
    throw SceneError(table + ".stiffness",
                     "a spring needs a stiffness or a damping; give one, or another kind");
  if (joint.kind == JointKind::rope && !joint.anchor && !joint.length)
    throw SceneError(table + ".anchor", "a rope needs an anchor or a length; give one");
}

}  // namespace

unsigned solidNamed(const std::string& key, const std::string& name, const Scene& scene) {
  const auto solid = std::ranges::find(scene.solids, name, &Solid::name);
  if (solid == scene.solids.end() || name.empty())
    throw SceneError(key, fmt::format("there is no solid named \"{}\"; give one that name", name));
  return solid - scene.solids.begin();
}

void checkFreeBody(const std::string& table, const Solid& solid) {
  if (solid.hosted && !isFree(solid))
    throw SceneError(table + ".hosted", "needs the body's mass or density; give one");
  if (solid.hosted && !solid.locks.empty())
    throw SceneError(table + ".lock", "a hosted body is held by its host; lock it there");
  if (!isFree(solid)) return;
  const std::string key = table + (solid.mass ? ".mass" : ".density");
  if (solid.mass && solid.density)
    throw SceneError(key, "a body has a mass or a density; remove one of them");
  checkPositive(key, solid.mass.value_or(solid.density.value_or(0)));
  if (solid.shape.kind == ShapeKind::plane) throw SceneError(key, "a plane cannot move freely; use a box");
  if (!solid.keyframes.empty())
    throw SceneError(key, "a body with keyframes cannot also move freely; remove one of them");
  if (!solid.parent.empty())
    throw SceneError(key, "a body with a parent cannot also move freely; use a joint");
  if (isDeforming(solid.shape))
    throw SceneError(key, "a mesh that deforms cannot also move freely; give it keyframes");
  if (solid.centerOfMass) checkPosition(table + ".center_of_mass", *solid.centerOfMass);
  if (solid.inertia) checkPositive(table + ".inertia", *solid.inertia);
  checkFinite(table + ".velocity", solid.velocity);
  checkFinite(table + ".angular_velocity", solid.angularVelocity);
  checkFinite(table + ".thrust", solid.thrust);
  checkFinite(table + ".torque", solid.torque);
}

void checkParents(const Scene& scene) {
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const std::string key = fmt::format("solid[{}].parent", index);
    const Solid* ancestor = &scene.solids[index];
    for (std::size_t generation = 0; !ancestor->parent.empty(); ++generation) {
      if (generation == scene.solids.size())
        throw SceneError(key, "the parents form a loop; remove one of them");
      ancestor = &scene.solids[solidNamed(key, ancestor->parent, scene)];
      // The liquid's force on the rider would not reach the body.
      if (isFree(*ancestor) && !scene.solids[index].decor)
        throw SceneError(
            key,
            "only a solid that is merely pictured can ride on a free body; set decor = true, or make "
            "it part of that body's mesh");
    }
  }
}

void checkJoints(const Scene& scene) {
  for (std::size_t index = 0; index < scene.joints.size(); ++index)
    checkJoint(fmt::format("joint[{}]", index), scene.joints[index], scene);
}

}  // namespace meniscus
