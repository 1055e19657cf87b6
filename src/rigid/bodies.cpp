#include "rigid/bodies.h"

#include <algorithm>

namespace meniscus {
namespace {

using glm::dmat3;
using glm::dvec3;

/// As much of `latest` as `earlier` bears out.
dvec3 sharedPart(dvec3 latest, dvec3 earlier) {
  const double squared = dot(latest, latest);
  return squared > 0 ? latest * std::clamp(dot(latest, earlier) / squared, 0.0, 1.0) : latest;
}

glm::dquat turnBy(dvec3 radians) {
  const double angle = length(radians);
  return angle > 0 ? glm::angleAxis(angle, radians / angle) : glm::dquat(1, 0, 0, 0);
}

}  // namespace

Bodies::Bodies(const Scene& scene, ShapeSet& shapes)
    : shapes_(&shapes),
      cell_(scene.domain.cell),
      unitMass_(scene.liquid.density * cell_ * cell_ * cell_),
      frameTime_(1 / scene.time.fps),
      extent_(toVector(scene.domain.size) / cell_),
      gravity_(toVector(scene.domain.gravity) / cell_) {
  std::vector<std::optional<MassProperties>> masses;
  for (const Solid& solid : scene.solids) {
    std::optional<MassProperties>& mass = masses.emplace_back();
    if (solid.density) mass = massPropertiesOf(solid.shape, cell_, *solid.density / scene.liquid.density);
    bodies_.push_back({solid, KeyframePath(solid, cell_), mass});
    place(bodies_.size() - 1, bodies_.back().path.at(0));
  }
  if (std::ranges::none_of(masses, [](const auto& mass) { return mass.has_value(); })) return;

  collisions_ = std::make_unique<Collisions>(scene, masses);
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    collisions_->setPose(solid, bodies_[solid].pose);
    if (masses[solid]) collisions_->setTwist(solid, {toVector(scene.solids[solid].velocity) / cell_});
  }
}

bool Bodies::moves(uint solid) const {
  return bodies_.at(solid).mass || !bodies_[solid].source.keyframes.empty();
}

std::vector<SolidMotion> Bodies::predict(double time, double duration, double kickDuration) {
  kickDuration_ = kickDuration;
  std::vector<SolidMotion> motions;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const Body& body = bodies_[solid];
    Twist twist;
    double inverseMass = 0;
    dmat3 inverseInertia(0);
    if (body.mass) {
      const dmat3 turn = mat3_cast(body.pose.worldFromShape);
      const Load own = inCells(body.source.thrust, body.source.torque);
      inverseMass = 1 / body.mass->mass;
      inverseInertia = turn * inverse(body.mass->inertia) * transpose(turn);
      const Twist acceleration{gravity_ + inverseMass * (turn * own.force + body.outside.force),
                               inverseInertia * (turn * own.torque + body.outside.torque)};
      twist = collisions_->twist(solid) + kickDuration * (acceleration + body.steadyContacts);
    } else if (moves(solid) && duration > 0) {
      twist = body.path.meanTwist(time, duration);
    }
    motions.push_back({centreOf(solid), twist.velocity, twist.spin, float(inverseMass), inverseInertia,
                       float(body.source.friction), float(body.source.restitution), 1});
  }
  return motions;
}

void Bodies::advance(double time, double duration, std::span<const SolidMotion> solved) {
  if (collisions_ && duration > 0) collide(time, duration, solved);
  time_ = time + duration;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (moves(solid))
      place(solid, bodies_[solid].mass ? collisions_->pose(solid) : bodies_[solid].path.at(time_));
  }
}

void Bodies::collide(double time, double duration, std::span<const SolidMotion> solved) {
  // Bullet finds a contact only once shapes overlap, and thin ones must not have passed by then.
  constexpr double mostCellsPerPart = 0.05;
  constexpr double mostParts = 256;

  double speed = 0;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const Twist twist =
        Twist{solved[solid].velocity, solved[solid].spin} - kickDuration_ * bodies_[solid].steadyContacts;
    if (bodies_[solid].mass) collisions_->setTwist(solid, twist);
    speed = std::max(speed, fastestPoint(solid, twist));
  }
  const int parts = int(std::clamp(std::ceil(speed * duration / mostCellsPerPart), 1.0, mostParts));
  const double part = duration / parts;

  collisions_->restart(contacts_);
  std::vector<Twist> fromContacts(bodies_.size());
  for (int done = 0; done < parts; ++done) {
    for (uint solid = 0; solid < bodies_.size(); ++solid) {
      if (bodies_[solid].source.keyframes.empty()) continue;
      collisions_->setPose(solid, bodies_[solid].path.at(time + done * part));
      collisions_->setTwist(solid, bodies_[solid].path.meanTwist(time + done * part, part));
    }
    // A body at rest gains a step's worth of gravity, and must not bounce on that.
    collisions_->step(part, 2 * length(gravity_) * duration, fromContacts);
  }
  contacts_ = collisions_->contacts();

  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    Body& body = bodies_[solid];
    if (!body.mass || kickDuration_ <= 0) continue;
    const Twist contacts = 1 / kickDuration_ * fromContacts[solid];
    body.steadyContacts = {sharedPart(contacts.velocity, body.lastContacts.velocity),
                           sharedPart(contacts.spin, body.lastContacts.spin)};
    body.lastContacts = contacts;
  }
}

void Bodies::setLoad(uint solid, Vec3 force, Vec3 torque) {
  bodies_.at(solid).outside = inCells(force, torque);
}

void Bodies::startMove(uint solid, double time, const Keyframe& goal) {
  KeyframePath& path = bodies_.at(solid).path;
  const Waypoint start{time, path.at(time).position, path.degreesAt(time)};
  path = KeyframePath(Move{start,
                           {goal.time, goal.position ? toVector(*goal.position) / cell_ : start.position,
                            goal.rotation ? toVector(*goal.rotation) : start.degrees}});
}

std::vector<SolidMotion> Bodies::presentMotions() const {
  std::vector<SolidMotion> motions(bodies_.size());
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const Twist twist = twistOf(solid);
    motions[solid] = {centreOf(solid), twist.velocity, twist.spin};
  }
  return motions;
}

void Bodies::displaceShapes(double seconds) {
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (!moves(solid)) continue;
    const Pose& pose = bodies_[solid].pose;
    const Twist travel = seconds * twistOf(solid);
    const dvec3 centre = centreOf(solid);
    const glm::dquat turn = turnBy(travel.spin);
    shapes_->setPose(solid, centre + travel.velocity + turn * (pose.position - centre),
                     mat3_cast(turn * pose.worldFromShape));
  }
}

void Bodies::putShapesBack() {
  for (uint solid = 0; solid < bodies_.size(); ++solid) place(solid, bodies_[solid].pose);
}

double Bodies::topSpeed(double time) const {
  constexpr int looksAhead = 8;
  const double look = frameTime_ / looksAhead;
  double speed = 0;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (bodies_[solid].mass) {
      speed = std::max(speed, fastestPoint(solid, collisions_->twist(solid)));
    } else if (moves(solid)) {
      for (int i = 0; i < looksAhead; ++i)
        speed = std::max(speed, fastestPoint(solid, bodies_[solid].path.meanTwist(time + i * look, look)));
    }
  }
  return speed;
}

BodyReading Bodies::reading(uint solid) const {
  const Body& body = bodies_.at(solid);
  const dvec3 degrees =
      body.mass ? glm::degrees(eulerAngles(body.pose.worldFromShape)) : body.path.degreesAt(time_);
  return {body.source.name, toPublic(body.pose.position * cell_), toPublic(degrees),
          toPublic(twistOf(solid).velocity * cell_)};
}

Twist Bodies::twistOf(uint solid) const {
  return bodies_[solid].mass ? collisions_->twist(solid) : bodies_[solid].path.twistAt(time_);
}

Bodies::Load Bodies::inCells(const Vec3& force, const Vec3& torque) const {
  return {toVector(force) / (unitMass_ * cell_), toVector(torque) / (unitMass_ * cell_ * cell_)};
}

dvec3 Bodies::centreOf(uint solid) const {
  const Body& body = bodies_[solid];
  return body.pose.position + (body.mass ? body.pose.worldFromShape * body.mass->centre : dvec3(0));
}

/// An upper bound, over the part of the solid's box that is in the domain.
double Bodies::fastestPoint(uint solid, const Twist& twist) const {
  const Bounds bounds = shapes_->bounds(solid);
  const dvec3 low = clamp(dvec3(bounds.low), dvec3(0), extent_);
  const dvec3 high = clamp(dvec3(bounds.high), dvec3(0), extent_);
  // One that has left by an open side falls ever faster, and must not shorten the steps.
  if (bodies_[solid].mass && any(equal(low, high))) return 0;

  double speed = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 point = mix(low, high, dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
    speed = std::max(speed, length(twist.velocity + cross(twist.spin, point - centreOf(solid))));
  }
  return speed;
}

void Bodies::place(uint solid, const Pose& pose) {
  bodies_[solid].pose = pose;
  if (moves(solid)) shapes_->setPose(solid, pose.position, mat3_cast(pose.worldFromShape));
}

}  // namespace meniscus
