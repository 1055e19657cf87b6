// Makes a scene's bodies, and changes them between steps.
#include <algorithm>
#include <utility>

#include "core/vectors.h"
#include "geometry/domain_bounds.h"
#include "rigid/bodies.h"
#include "scene/body_checks.h"

namespace meniscus {
namespace {

bool areEqual(const std::optional<Vec3>& a, const std::optional<Vec3>& b) {
  return a && b ? toVector(*a) == toVector(*b) : !a && !b;
}

/// Keyframes that give only times just say that it may move.
bool arePlacedAlike(const Solid& a, const Solid& b) {
  const auto isBare = [](const Keyframe& key) { return !key.position && !key.rotation; };
  const auto areAlike = [](const Keyframe& one, const Keyframe& other) {
    return one.time == other.time && areEqual(one.position, other.position) &&
           areEqual(one.rotation, other.rotation);
  };
  return areEqual(a.shape.position, b.shape.position) && areEqual(a.shape.rotation, b.shape.rotation) &&
         a.parent == b.parent &&
         (std::ranges::equal(a.keyframes, b.keyframes, areAlike) ||
          (std::ranges::all_of(a.keyframes, isBare) && std::ranges::all_of(b.keyframes, isBare)));
}

}  // namespace

Bodies::Bodies(const Scene& scene, ShapeSet& shapes)
    : shapes_(&shapes),
      cell_(scene.domain.cell),
      unitMass_(scene.liquid.density * cell_ * cell_ * cell_),
      frameTime_(1 / scene.time.fps),
      domain_(boundsOf(scene.domain)),
      time_(0 - scene.time.preroll) {
  assign(scene, {});
}

std::optional<MassProperties> Bodies::massOf(const Solid& solid, double liquidDensity) {
  if (!isFree(solid)) return std::nullopt;
  const MassProperties& even =
      evenMasses_.get(solid.shape, [&] { return massPropertiesOf(solid.shape, cell_, 1); });
  return massPropertiesOf(solid, even, cell_, liquidDensity);
}

void Bodies::checkMasses(const Scene& scene) {
  for (const Solid& solid : scene.solids) massOf(solid, scene.liquid.density);
}

Bodies::Body Bodies::makeBody(const Scene& scene, uint solid, const Body* earlier) {
  const Solid& source = scene.solids[solid];
  Body body = earlier != nullptr ? *earlier : Body{.path = KeyframePath(source, cell_)};
  if (earlier == nullptr || !isMoving(source) || !arePlacedAlike(source, earlier->source)) {
    body.path = KeyframePath(source, cell_);
    body.pose = body.path.at(0);
  } else if (earlier->mass && !isFree(source)) {
    body.path = KeyframePath(Glide{.start = time_, .from = body.pose});
  }
  if (source.hosted != body.source.hosted || !isFree(source)) body.lastContacts = body.steadyContacts = {};
  body.source = source;
  body.parent =
      source.parent.empty() ? std::nullopt : std::optional(solidNamed("parent", source.parent, scene));
  body.mass = massOf(source, scene.liquid.density);
  return body;
}

void Bodies::renumberLinks(const Origins& origins, std::size_t earlierCount) {
  const Origins places = inverseOf(origins, earlierCount);
  std::erase_if(joints_, [&](const CompiledJoint& joint) {
    return !places[joint.solid] || (joint.other && !places[*joint.other]);
  });
  for (CompiledJoint& joint : joints_) {
    joint.solid = *places[joint.solid];
    if (joint.other) joint.other = places[*joint.other];
    joint.isOtherFixed = !joint.other || !moves(*joint.other);
  }
  const auto placeOf = [&](int collider) {
    if (collider >= int(earlierCount)) return collider + int(bodies_.size()) - int(earlierCount);  // A wall.
    return places[collider] ? int(*places[collider]) : -1;
  };
  for (BodyContact& contact : contacts_) contact.pair = {placeOf(contact.pair.x), placeOf(contact.pair.y)};
  std::erase_if(contacts_,
                [](const BodyContact& contact) { return contact.pair.x < 0 || contact.pair.y < 0; });
}

void Bodies::assign(const Scene& scene, const Origins& origins, const std::vector<CompiledJoint>* joints) {
  std::vector<std::pair<Pose, Twist>> states(bodies_.size());
  for (uint solid = 0; solid < bodies_.size(); ++solid) states[solid] = stateOf(solid);
  const std::vector<Body> earlier = std::exchange(bodies_, {});
  const std::vector<FreeBody> earlierFree = std::exchange(freeBodies_, {});
  const double earlierUnit = std::exchange(unitMass_, scene.liquid.density * cell_ * cell_ * cell_);
  const double rescale = earlierUnit / unitMass_;
  gravity_ = toVector(scene.domain.gravity) / cell_;

  std::vector<std::optional<MassProperties>> masses;
  for (uint solid = 0; solid < scene.solids.size(); ++solid) {
    const Body* before = originOf(origins, solid) ? &earlier[*origins[solid]] : nullptr;
    Body& body = bodies_.emplace_back(makeBody(scene, solid, before));
    body.outside = {rescale * body.outside.force, rescale * body.outside.torque};
    body.exchange.untaken = rescale * body.exchange.untaken;
    body.exchange.impulse = rescale * body.exchange.impulse;
    body.place = freeBodies_.size();
    masses.push_back(body.mass);
    if (!body.mass) continue;
    freeBodies_.push_back({.solid = solid});
    if (before != nullptr && before->mass) freeBodies_.back().subgrid = earlierFree[before->place].subgrid;
  }
  std::vector<Pose> poses;
  for (uint solid = 0; solid < bodies_.size(); ++solid)
    place(solid, poses.emplace_back(poseAt(solid, time_)));

  renumberLinks(origins, earlier.size());
  for (CompiledJoint& joint : joints_) {
    joint.stiffness *= rescale;
    joint.damping *= rescale;
  }
  if (joints != nullptr) joints_ = *joints;
  while (joints_.size() < scene.joints.size()) joints_.emplace_back(scene, joints_.size(), poses);
  if (!collisions_ && freeBodies_.empty()) return;

  if (!collisions_) collisions_ = std::make_unique<Collisions>(scene);
  collisions_->assign(scene, masses, joints_, origins);
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const Solid& source = scene.solids[solid];
    const std::optional<uint> origin = originOf(origins, solid);
    const Solid* before = origin ? &earlier[*origin].source : nullptr;
    const bool goesOn = before != nullptr && source.hosted && arePlacedAlike(source, *before);
    collisions_->setPose(solid, goesOn ? states[*origin].first : bodies_[solid].pose);
    if (!masses[solid]) continue;
    const bool keepsTwist = before != nullptr && areEqual(source.velocity, before->velocity) &&
                            areEqual(source.angularVelocity, before->angularVelocity);
    collisions_->setTwist(solid, keepsTwist ? states[*origin].second
                                            : Twist{toVector(source.velocity) / cell_,
                                                    radians(toVector(source.angularVelocity))});
  }
}

bool Bodies::setLoad(uint solid, Vec3 force, Vec3 torque) {
  const Load load = inCells(force, torque);
  const Load last = std::exchange(bodies_.at(solid).outside, load);
  return load.force != last.force || load.torque != last.torque;
}

void Bodies::startMove(uint solid, double time, const Keyframe& goal) {
  KeyframePath& path = bodies_.at(solid).path;
  const Waypoint start{time, path.at(time).position, path.degreesAt(time)};
  path = KeyframePath(Move{start,
                           {goal.time, goal.position ? toVector(*goal.position) / cell_ : start.position,
                            goal.rotation ? toVector(*goal.rotation) : start.degrees}});
}

void Bodies::startMove(uint solid, double time, double end, std::vector<vec3> vertices) {
  MeshPlayback& playback = shapes_->deforming(solid)->playback();
  playback.setMove(VertexMove{time, end, playback.at(time), std::move(vertices)});
}

void Bodies::teleport(uint solid, const Pose& pose) {
  Body& body = bodies_.at(solid);
  if (body.mass) {
    body.lastContacts = body.steadyContacts = {};
    body.exchange.borne = {};
    freeBodies_[body.place].subgrid = {};
    std::erase_if(contacts_,
                  [&](const BodyContact& contact) { return any(equal(contact.pair, glm::ivec2(solid))); });
    collisions_->setPose(solid, pose);
    place(solid, pose);
  } else {
    body.path = KeyframePath(Glide{.start = time_, .from = pose});
  }
  placeGuidedSolids();
}

void Bodies::glideTo(uint solid, double end, const Pose& goal) {
  KeyframePath& path = bodies_.at(solid).path;
  path = KeyframePath(Glide{time_, end, path.at(time_), twistBetween(path.at(time_), goal, end - time_)});
}

void Bodies::setVelocity(uint solid, const Twist& twist) {
  Body& body = bodies_.at(solid);
  if (body.mass) return collisions_->setTwist(solid, twist);
  body.path = KeyframePath(Glide{.start = time_, .from = body.path.at(time_), .twist = twist});
}

std::pair<Pose, Twist> Bodies::stateOf(uint solid) const {
  return {bodies_[solid].source.hosted ? collisions_->pose(solid) : bodies_[solid].pose, twistOf(solid)};
}

}  // namespace meniscus
