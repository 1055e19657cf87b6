// Bodies that the host's physics moves, and bodies at rest.
//
// A force that the host applied a tick late would be unstable wherever the added mass exceeds the body's own
// (Causin, Gerbeau and Nobile 2005). So a hosted body is a free body in the pressure solve, and the host is
// given what that solve did to it: J = M ΔV − (gravity + known loads) Δt. Applied with the host's gravity, J
// gives the host's body the velocity that ours reached.
#include <algorithm>
#include <utility>

#include "rigid/bodies.h"

namespace meniscus {
namespace {

using glm::dvec3;

/// As much of `latest` as `earlier` bears out.
dvec3 sharedPart(dvec3 latest, dvec3 earlier) {
  const double squared = dot(latest, latest);
  return squared > 0 ? latest * std::clamp(dot(latest, earlier) / squared, 0.0, 1.0) : latest;
}

}  // namespace

void Bodies::Body::noteContacts(const Twist& contacts) {
  steadyContacts = {sharedPart(contacts.velocity, lastContacts.velocity),
                    sharedPart(contacts.spin, lastContacts.spin)};
  lastContacts = contacts;
}

void Bodies::give(Body& body, const SpatialVector& impulse, double seconds) {
  body.exchange.impulse = body.exchange.impulse + impulse;
  body.exchange.untaken = body.exchange.untaken + impulse;
  body.exchange.seconds += seconds;
}

void Bodies::tallyImpulses(double duration, std::span<const SolidMotion> solved) {
  for (const FreeBody& free : freeBodies_) {
    Body& body = bodies_[free.solid];
    if (!body.source.hosted) continue;
    const SpatialVector load = dryLoadOn(body, body.steadyContacts);
    const SpatialVector twist{solved[free.solid].velocity, solved[free.solid].spin};
    const SpatialVector force = 1 / kickDuration_ * (dryInertiaOf(body) * (twist - free.twist)) - load;
    body.exchange.borne = {sharedPart(-load.linear, force.linear), sharedPart(-load.angular, force.angular)};
    // Our forces act for the kick, and the host's for the step.
    give(body, kickDuration_ * force + (duration - kickDuration_) * body.exchange.borne, duration);
  }
}

void Bodies::holdHosted(double seconds) {
  for (Body& body : bodies_) {
    if (body.source.hosted) give(body, seconds * body.exchange.borne, seconds);
  }
}

void Bodies::setHostState(uint solid, const Pose& pose, const Twist& twist) {
  Body& body = bodies_.at(solid);
  Exchange& exchange = body.exchange;
  const SpatialVector given{twist.velocity, twist.spin};
  if (exchange.seconds > 0) {
    const SpatialMatrix inertia = dryInertiaOf(body);
    const SpatialVector unexplained =
        1 / exchange.seconds * (inertia * (given - exchange.given) - exchange.impulse) - dryLoadOn(body, {});
    body.noteContacts({unexplained.linear / body.mass->mass, inverse(inertia.angular) * unexplained.angular});
  }
  exchange = {.given = given, .untaken = exchange.untaken, .borne = exchange.borne};
  collisions_->setPose(solid, pose);
  collisions_->setTwist(solid, twist);
}

double Bodies::distanceTo(uint solid, const Pose& pose) const {
  const Twist travel = twistBetween(bodies_[solid].pose, pose, 1);
  const auto [low, high] = shapes_->localBounds(solid);
  const double radius = length(dvec3(max(abs(low), abs(high)))) + length(shapes_->anchor(solid));
  return length(travel.velocity) + radius * length(travel.spin);
}

SpatialVector Bodies::takeImpulse(uint solid) {
  return std::exchange(bodies_.at(solid).exchange.untaken, {});
}

bool Bodies::areStill(const Bounds& region, double duration, double speed) const {
  constexpr double mostCreep = 0.05;
  const auto hasCrept = [&](const FreeBody& free) {
    return bodies_[free.solid].source.hosted && free.isWet() &&
           distanceTo(free.solid, collisions_->pose(free.solid)) > mostCreep;
  };
  return freeSpeed(region, duration) <= speed && guidedSpeed(time_, region, duration) == 0 &&
         std::ranges::none_of(freeBodies_, hasCrept);
}

void Bodies::sleep(double duration) {
  time_ += duration;
  for (const FreeBody& free : freeBodies_) {
    Body& body = bodies_[free.solid];
    if (!body.source.hosted) continue;
    const Twist twist = collisions_->twist(free.solid);
    if (free.isWet()) {
      const SpatialVector momentum = dryInertiaOf(body) * SpatialVector{twist.velocity, twist.spin};
      give(body, -1 * (momentum + duration * dryLoadOn(body, body.steadyContacts)), duration);
      collisions_->setTwist(free.solid, {});
    } else {
      give(body, {}, duration);
      body.pose = collisions_->pose(free.solid);
      place(free.solid, displaced(free.solid, duration));
      collisions_->setPose(free.solid, body.pose);
    }
  }
  placeGuidedSolids();
}

}  // namespace meniscus
