// How a program moves a world's solids, and switches its emitters.
#include <fmt/core.h>

#include "scene/moved_scene.h"
#include "scene/value_checks.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

void checkEnd(double end, double now) {
  if (!(end > now) || !std::isfinite(end))
    throw InputError(fmt::format("a move must end after the world's time, {} s, and not at {} s", now, end));
}

/// In cells, and in the frame that the solid is given in.
Pose poseOf(const WorldState& world, uint solid, const Vec3& position, const Quaternion& rotation) {
  checkPosition("position", position);
  const glm::dquat turn(rotation.w, rotation.x, rotation.y, rotation.z);
  checkPositive("the rotation's length", length(turn));
  const glm::dvec3 zero =
      world.compiled.scene().solids[solid].parent.empty() ? world.compiled.zero() : glm::dvec3(0);
  return {(toVector(position) - zero) / world.compiled.cell(), normalize(turn)};
}

Twist twistOf(const WorldState& world, const Vec3& velocity, const Vec3& spin) {
  checkFinite("velocity", velocity);
  checkFinite("spin", spin);
  return {toVector(velocity) / world.compiled.cell(), toVector(spin)};
}

uint hostedPlaceOf(const WorldState& world, Id<Solid> id) {
  const uint place = world.ids.placeOf(id);
  if (!world.compiled.scene().solids[place].hosted) throw InputError("that solid is not a hosted body");
  return place;
}

void letMove(World& world, Id<Solid> id) {
  if (isMoving(world.scene().solids[stateOf(world).ids.placeOf(id)])) return;
  Solid solid = world.get(id);
  solid.keyframes.emplace_back();
  world.set(id, solid);
}

void jump(WorldState& world, uint solid, const Pose& pose) {
  world.requireAlone("be edited");
  world.compiled.bodies().teleport(solid, pose);
  world.simulation.followSolids();
  world.instruments.forgetPressure();
  world.noteChange();
}

}  // namespace

void World::setEmitterOn(std::size_t emitter, bool isOn) {
  if (emitter >= scene().emitters.size()) throw InputError(fmt::format("there is no emitter[{}]", emitter));
  state_->simulation.sources.emitter(emitter).setOn(isOn);
}

void World::setEmitterOn(Id<Emitter> id, bool isOn) { setEmitterOn(idle().ids.placeOf(id), isOn); }

void World::setBodyLoad(const std::string& name, const Vec3& force, const Vec3& torque) {
  const std::vector<Solid>& solids = scene().solids;
  const auto solid = std::ranges::find(solids, name, &Solid::name);
  if (solid == solids.end() || !isFree(*solid))
    throw InputError(fmt::format("there is no free body named \"{}\"", name));
  setBodyLoad(state_->ids.of<Solid>()[solid - solids.begin()], force, torque);
}

void World::setBodyLoad(Id<Solid> id, const Vec3& force, const Vec3& torque) {
  const uint place = idle().ids.placeOf(id);
  if (!isFree(scene().solids[place])) throw InputError("only a free body takes a load");
  checkFinite("force", force);
  checkFinite("torque", torque);
  if (state_->compiled.bodies().setLoad(place, force, torque)) state_->simulation.sleep.disturb();
}

void World::moveSolid(const std::string& name, const Keyframe& goal) {
  const uint index = idle().placeOf(name);
  const Solid& solid = scene().solids[index];
  if (isFree(solid)) throw InputError(fmt::format("\"{}\" moves freely; set a load on it instead", name));
  if (solid.keyframes.empty()) {
    throw InputError(fmt::format(
        "\"{}\" is fixed; to let it move, give it a keyframe in the scene, even just a time", name));
  }
  checkEnd(goal.time, time());
  if (goal.position) checkPosition("position", *goal.position);
  if (goal.rotation) checkFinite("rotation", *goal.rotation);
  Keyframe moved = goal;
  if (goal.position && solid.parent.empty())
    moved.position = movedBy(*goal.position, -state_->compiled.zero());
  state_->compiled.bodies().startMove(index, time(), moved);
}

void World::moveSolid(Id<Solid> id, double time, const Vec3& position, const Quaternion& rotation) {
  const uint place = idle().ids.placeOf(id);
  if (isFree(scene().solids[place]))
    throw InputError("that solid moves freely; set its velocity or a load instead");
  checkEnd(time, this->time());
  const Pose goal = poseOf(*state_, place, position, rotation);
  letMove(*this, id);
  state_->compiled.bodies().glideTo(place, time, goal);
}

void World::moveVertices(const std::string& name, double time, std::span<const Vec3> vertices) {
  const uint index = idle().placeOf(name);
  const Shape& shape = scene().solids[index].shape;
  if (!isDeforming(shape))
    throw InputError(
        fmt::format("\"{}\" is rigid; to move its vertices, make it a mesh with deforms = true", name));
  if (vertices.size() != shape.mesh->vertices.size())
    throw InputError(
        fmt::format("\"{}\" has {} vertices, not {}", name, shape.mesh->vertices.size(), vertices.size()));
  checkEnd(time, this->time());
  std::vector<vec3> goal;
  for (const Vec3& vertex : vertices) {
    checkPosition("vertices", vertex);
    goal.emplace_back(toVector(vertex) - toVector(shape.mesh->origin));
  }
  state_->compiled.bodies().startMove(index, this->time(), time, std::move(goal));
}

BodyState World::bodyState(Id<Solid> id) const {
  const CompiledScene& compiled = idle().compiled;
  const auto [pose, twist] = compiled.bodies().stateOf(state_->ids.placeOf(id));
  const glm::dquat& turn = pose.worldFromShape;
  return {toPublic(pose.position * compiled.cell() + compiled.zero()),
          {turn.x, turn.y, turn.z, turn.w},
          toPublic(twist.velocity * compiled.cell()),
          toPublic(twist.spin)};
}

void World::teleport(Id<Solid> id, const Vec3& position, const Quaternion& rotation) {
  const uint place = idle().ids.placeOf(id);
  const Pose pose = poseOf(*state_, place, position, rotation);
  if (isMoving(scene().solids[place])) return jump(*state_, place, pose);
  Solid solid = get(id);
  solid.shape.position = position;
  solid.shape.rotation = toPublic(degreesOf(pose.worldFromShape));
  set(id, solid);
}

void World::setVelocity(Id<Solid> id, const Vec3& velocity, const Vec3& spin) {
  const uint place = idle().ids.placeOf(id);
  const Twist twist = twistOf(*state_, velocity, spin);
  letMove(*this, id);
  state_->compiled.bodies().setVelocity(place, twist);
  if (isFree(scene().solids[place])) state_->simulation.sleep.disturb();
}

void World::setHostState(Id<Solid> id, const BodyState& state) {
  constexpr double furthestSweep = 2;  // Cells: what a step may carry a solid.
  const uint place = hostedPlaceOf(idle(), id);
  const Pose pose = poseOf(*state_, place, state.position, state.rotation);
  const Twist twist = twistOf(*state_, state.velocity, state.spin);
  Bodies& bodies = state_->compiled.bodies();
  const bool isJump = bodies.distanceTo(place, pose) > furthestSweep;
  bodies.setHostState(place, pose, twist);
  if (isJump) jump(*state_, place, pose);
}

Impulse World::takeImpulse(Id<Solid> id) {
  const SpatialVector impulse = idle().compiled.bodies().takeImpulse(hostedPlaceOf(*state_, id));
  const double cell = state_->compiled.cell();
  const double unit = scene().liquid.density * std::pow(cell, 4);
  return {toPublic(unit * impulse.linear), toPublic(unit * cell * impulse.angular)};
}

}  // namespace meniscus
