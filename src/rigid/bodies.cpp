#include "rigid/bodies.h"

#include <algorithm>
#include <map>

#include "geometry/domain_bounds.h"
#include "geometry/mesh/shape_mesh.h"
#include "scene/body_checks.h"

namespace meniscus {
namespace {

using glm::dmat3;
using glm::dvec3;

/// With the inertia of half a cell of water on its wet part, even a body of no mass bobs slowly enough for
/// the step.
void addSeaLoad(const SeaLoad& sea, FreeBody& free) {
  const double layer = 0.5 * sea.wetArea;
  free.inertia.linear += dmat3(layer);
  free.inertia.angular += dmat3(layer * sea.size * sea.size / 12);
  free.load = free.load + sea.wrench + sea.dragRate * (free.inertia * (SpatialVector{sea.flow} - free.twist));
}

}  // namespace

bool Bodies::moves(uint solid) const { return isMoving(bodies_.at(solid).source); }

Pose Bodies::poseAt(uint solid, double time) const {
  const Body& body = bodies_.at(solid);
  if (body.mass) return time == time_ ? body.pose : displaced(solid, time - time_);
  return body.parent ? poseAt(*body.parent, time) * body.path.at(time) : body.path.at(time);
}

Twist Bodies::meanTwist(uint solid, double time, double duration) const {
  return twistBetween(poseAt(solid, time), poseAt(solid, time + duration), duration);
}

Pose Bodies::displaced(uint solid, double seconds) const {
  const Pose& pose = bodies_[solid].pose;
  const Twist travel = seconds * twistOf(solid);
  const dvec3 centre = centreOf(solid);
  const glm::dquat turn = turnBy(travel.spin);
  return {centre + travel.velocity + turn * (pose.position - centre), turn * pose.worldFromShape};
}

SpatialMatrix Bodies::dryInertiaOf(const Body& body) {
  const dmat3 turn = mat3_cast(body.pose.worldFromShape);
  return {dmat3(body.mass->mass), dmat3(0), turn * body.mass->inertia * transpose(turn)};
}

SpatialVector Bodies::dryLoadOn(const Body& body, const Twist& contacts) const {
  const dmat3 turn = mat3_cast(body.pose.worldFromShape);
  const Load own = inCells(body.source.thrust, body.source.torque);
  return SpatialVector{turn * own.force + body.outside.force, turn * own.torque + body.outside.torque} +
         dryInertiaOf(body) * SpatialVector{gravity_ + contacts.velocity, contacts.spin};
}

void Bodies::describeFreeBody(FreeBody& free) const {
  const Body& body = bodies_[free.solid];
  const Twist twist = collisions_->twist(free.solid);
  free.inertia = dryInertiaOf(body);
  free.twist = {twist.velocity, twist.spin};
  free.load = dryLoadOn(body, body.steadyContacts);
  if (frame_) free.load = free.load + inertialLoad(free);
  if (body.ofSea) addSeaLoad(*body.ofSea, free);
  free.held.clear();
  for (const Freedom lock : body.source.locks) {
    SpatialVector& wrench = free.held.emplace_back();
    (lock < Freedom::rx ? wrench.linear : wrench.angular)[int(lock) % 3] = 1;
  }
}

/// Euler's equation holds for the spin in the world, which is the tank's plus the body's in it.
SpatialVector Bodies::inertialLoad(const FreeBody& free) const {
  const dmat3& inertia = free.inertia.angular;
  const dvec3 own = free.twist.angular;
  const dvec3 whole = own + dvec3(frame_->spin);
  return {free.inertia.linear * dvec3(inertialAcceleration(*frame_, centreOf(free.solid), free.twist.linear)),
          cross(own, inertia * own) - cross(whole, inertia * whole) -
              inertia * (dvec3(frame_->angularAcceleration) + cross(dvec3(frame_->spin), own))};
}

JointEnd Bodies::jointEnd(std::optional<uint> solid) {
  if (!solid) return {};
  const Body& body = bodies_[*solid];
  return {body.pose, centreOf(*solid), twistOf(*solid), body.mass ? &freeBodies_[body.place] : nullptr};
}

std::vector<SolidMotion> Bodies::predict(double time, double duration, double kickDuration) {
  kickDuration_ = kickDuration;
  for (FreeBody& free : freeBodies_) describeFreeBody(free);
  for (const CompiledJoint& joint : joints_)
    applyJoint(joint, jointEnd(joint.solid), jointEnd(joint.other), kickDuration);

  std::vector<SolidMotion> motions;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const Body& body = bodies_[solid];
    const Twist twist =
        !body.mass && moves(solid) && duration > 0 ? meanTwist(solid, time, duration) : Twist{};
    if (duration > 0) shapes_->setVertexVelocities(solid, time, duration);
    motions.push_back({centreOf(solid), twist.velocity, twist.spin,
                       body.mass ? float(1 / body.mass->mass) : 0, float(body.source.friction),
                       float(body.source.restitution), 1});
    if (body.mass) setTwist(motions.back(), freeBodies_[body.place].twistAfter(kickDuration));
  }
  return motions;
}

std::pair<double, double> Bodies::wetGains(uint solid) const {
  const Body& body = bodies_[solid];
  if (!body.mass) return {1, 1};
  const FreeBody& free = freeBodies_[body.place];
  const SpatialMatrix& layer = free.subgrid.layerInertia;
  dvec3 linear;
  dvec3 angular;
  for (int axis = 0; axis < 3; ++axis) {
    linear[axis] = layer.linear[axis][axis] / body.mass->mass;
    angular[axis] = layer.angular[axis][axis] / free.inertia.angular[axis][axis];
  }
  return {1 + std::min({linear.x, linear.y, linear.z}), 1 + std::min({angular.x, angular.y, angular.z})};
}

void Bodies::advance(double time, double duration, std::span<const SolidMotion> solved) {
  if (!freeBodies_.empty() && duration > 0) {
    tallyImpulses(duration, solved);
    collide(time, duration, solved);
  }
  time_ = time + duration;
  for (const FreeBody& free : freeBodies_) place(free.solid, collisions_->pose(free.solid));
  placeGuidedSolids();
}

void Bodies::placeGuidedSolids() {
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (!bodies_[solid].mass && moves(solid)) place(solid, poseAt(solid, time_));
  }
}

void Bodies::collide(double time, double duration, std::span<const SolidMotion> solved) {
  // Bullet finds a contact only once shapes overlap, and thin ones must not have passed by then.
  constexpr double mostCellsPerPart = 0.05;
  constexpr double mostParts = 256;

  double speed = 0;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (bodies_[solid].source.hosted) {  // Its contacts are the host's, and so stay in its motion.
      collisions_->setTwist(solid, {solved[solid].velocity, solved[solid].spin});
      continue;
    }
    const auto [ofMass, ofMoments] = wetGains(solid);
    const Twist& steady = bodies_[solid].steadyContacts;
    const Twist twist = Twist{solved[solid].velocity, solved[solid].spin} -
                        kickDuration_ * Twist{steady.velocity / ofMass, steady.spin / ofMoments};
    if (bodies_[solid].mass) {
      collisions_->scaleInertia(solid, ofMass, ofMoments);
      collisions_->setTwist(solid, twist);
    }
    speed = std::max(speed, fastestPoint(solid, twist) + fastestVertex(solid, time, duration));
    if (const DeformingMesh* mesh = shapes_->deforming(solid))
      collisions_->setTriangles(solid, mesh->trianglesOf(mesh->verticesAt(time + duration)),
                                shapes_->anchor(solid));
  }
  const int parts = int(std::clamp(std::ceil(speed * duration / mostCellsPerPart), 1.0, mostParts));
  const double part = duration / parts;

  collisions_->restart(contacts_);
  std::vector<Twist> fromContacts(bodies_.size());
  for (int done = 0; done < parts; ++done) {
    for (uint solid = 0; solid < bodies_.size(); ++solid) {
      if (bodies_[solid].mass || !moves(solid) || isProp(bodies_[solid].source)) continue;
      collisions_->setPose(solid, poseAt(solid, time + done * part));
      collisions_->setTwist(solid, meanTwist(solid, time + done * part, part));
    }
    // A body at rest gains a step's worth of gravity, and must not bounce on that.
    collisions_->step(part, 2 * length(gravity_) * duration, fromContacts);
  }
  contacts_ = collisions_->contacts();

  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    Body& body = bodies_[solid];
    if (!body.mass || body.source.hosted || kickDuration_ <= 0) continue;
    const auto [ofMass, ofMoments] = wetGains(solid);
    body.noteContacts(1 / kickDuration_ *
                      Twist{ofMass * fromContacts[solid].velocity, ofMoments * fromContacts[solid].spin});
  }
}

std::vector<SolidMotion> Bodies::presentMotions() const {
  constexpr double instant =
      1e-3;  // Of a frame. It is the one before, since a move that has just ended still counts.
  std::vector<SolidMotion> motions(bodies_.size());
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    shapes_->setVertexVelocities(solid, time_ - instant * frameTime_, instant * frameTime_);
    const Twist twist = twistOf(solid);
    motions[solid] = {centreOf(solid), twist.velocity, twist.spin};
  }
  return motions;
}

void Bodies::displaceShapes(double seconds) {
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (!moves(solid)) continue;
    const Pose pose = displaced(solid, seconds);
    shapes_->setPose(solid, pose.position, mat3_cast(pose.worldFromShape));
    shapes_->deformTriangles(solid, time_ + seconds);
  }
}

void Bodies::putShapesBack() {
  for (uint solid = 0; solid < bodies_.size(); ++solid) place(solid, bodies_[solid].pose);
}

double Bodies::topSpeed(double time, const Bounds& region, double duration) const {
  return std::max(freeSpeed(region, duration), guidedSpeed(time, region, duration));
}

double Bodies::freeSpeed(const Bounds& region, double duration) const {
  double speed = 0;
  for (const FreeBody& free : freeBodies_) {
    const Twist twist = collisions_->twist(free.solid);
    if (!bodies_[free.solid].source.hosted || boundsOverlap(sweptBounds(free.solid, twist, duration), region))
      speed = std::max(speed, fastestPoint(free.solid, twist));
  }
  return speed;
}

double Bodies::guidedSpeed(double time, Bounds region, double duration) const {
  for (const FreeBody& free : freeBodies_) {
    if (!bodies_[free.solid].source.hosted)
      region = mergeBounds(region, sweptBounds(free.solid, collisions_->twist(free.solid), duration));
  }
  constexpr float nearCells = 2;
  region = growBounds(region, nearCells);

  double speed = 0;
  constexpr int looksAhead = 8;
  const double look = frameTime_ / looksAhead;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (bodies_[solid].mass || !moves(solid) || isProp(bodies_[solid].source)) continue;
    double fastest = 0;
    Bounds swept = emptyBounds();
    for (int i = 0; i < looksAhead; ++i) {
      const Twist twist = meanTwist(solid, time + i * look, look);
      fastest = std::max(fastest, fastestPoint(solid, twist));
      swept = mergeBounds(swept, sweptBounds(solid, twist, duration));
    }
    const double ofVertices = std::max(fastestVertex(solid, time, frameTime_ / 2),
                                       fastestVertex(solid, time + frameTime_ / 2, frameTime_ / 2));
    if (boundsOverlap(growBounds(swept, float(ofVertices * duration)), region))
      speed = std::max(speed, fastest + ofVertices);
  }
  return speed;
}

Bounds Bodies::sweptBounds(uint solid, const Twist& twist, double duration) const {
  const Bounds bounds = shapes_->bounds(solid);
  const dvec3 centre = centreOf(solid);
  const double radius = length(max(dvec3(bounds.high) - centre, centre - dvec3(bounds.low)));
  // Turning moves no point along the axis of the spin, nor out of the ball around the centre.
  const dvec3 across = sqrt(max(dot(twist.spin, twist.spin) - twist.spin * twist.spin, 0.0));
  const dvec3 turning = duration * radius * across;
  const dvec3 travel = duration * twist.velocity;
  return {max(dvec3(bounds.low) - turning, centre - radius) + min(travel, 0.0),
          min(dvec3(bounds.high) + turning, centre + radius) + max(travel, 0.0)};
}

BodyReading Bodies::reading(uint solid) const {
  const Body& body = bodies_.at(solid);
  const dvec3 degrees =
      body.mass || body.parent ? degreesOf(body.pose.worldFromShape) : body.path.degreesAt(time_);
  return {.name = body.source.name,
          .position = toPublic(body.pose.position * cell_),
          .rotation = toPublic(degrees),
          .velocity = toPublic(twistOf(solid).velocity * cell_),
          .angularVelocity = toPublic(glm::degrees(twistOf(solid).spin))};
}

Twist Bodies::twistOf(uint solid) const {
  constexpr double instant = 1e-6;
  if (bodies_[solid].parent) return meanTwist(solid, time_, instant);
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
  const dvec3 low = clamp(dvec3(bounds.low), dvec3(domain_.low), dvec3(domain_.high));
  const dvec3 high = clamp(dvec3(bounds.high), dvec3(domain_.low), dvec3(domain_.high));
  // One that has left by an open side falls ever faster, and must not shorten the steps.
  if (bodies_[solid].mass && any(equal(low, high))) return 0;

  double speed = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 point = mix(low, high, dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
    speed = std::max(speed, length(twist.velocity + cross(twist.spin, point - centreOf(solid))));
  }
  return speed;
}

double Bodies::fastestVertex(uint solid, double time, double duration) const {
  float speed = 0;
  if (const DeformingMesh* mesh = shapes_->deforming(solid)) {
    for (const vec3 velocity : mesh->velocitiesAt(time, duration)) speed = max(speed, length(velocity));
  }
  return speed;
}

void Bodies::place(uint solid, const Pose& pose) {
  bodies_[solid].pose = pose;
  if (moves(solid)) shapes_->setPose(solid, pose.position, mat3_cast(pose.worldFromShape));
  shapes_->deform(solid, time_);
}

}  // namespace meniscus
