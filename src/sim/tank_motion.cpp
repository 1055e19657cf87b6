#include "sim/tank_motion.h"

namespace meniscus {

TankMotion::TankMotion(const Domain& domain)
    : path_({.shape = {.position = domain.origin}, .keyframes = domain.keyframes}, domain.cell),
      gravity_(toVector(domain.gravity) / domain.cell) {
  const glm::dvec3 low = toVector(domain.origin) / domain.cell;
  const glm::dvec3 size = toVector(domain.size) / domain.cell;
  pivot_ = domain.pivot ? toVector(*domain.pivot) / domain.cell : low + size * glm::dvec3(0.5, 0, 0.5);
  radius_ = length(max(abs(low - pivot_), abs(low + size - pivot_)));
}

TankMotion::Frame TankMotion::frameAt(double time, double lastDuration, double duration) const {
  const Twist before = lastDuration > 0 ? path_.meanTwist(time - lastDuration, lastDuration) : Twist{};
  const Twist after = path_.meanTwist(time, duration);
  const Twist acceleration = 2 / (lastDuration + duration) * (after - before);
  const glm::dquat tankFromWorld = conjugate(path_.at(time).worldFromShape);
  return {tankFromWorld * (gravity_ - acceleration.velocity),
          {pivot_, tankFromWorld * (0.5 * (before.spin + after.spin)), tankFromWorld * acceleration.spin}};
}

double TankMotion::strongest(double time, double duration) const {
  const Twist first = path_.meanTwist(time, duration / 2);
  const Twist change = 2 / duration * (path_.meanTwist(time + duration / 2, duration / 2) - first);
  return length(change.velocity) + radius_ * (length(change.spin) + dot(first.spin, first.spin));
}

}  // namespace meniscus
