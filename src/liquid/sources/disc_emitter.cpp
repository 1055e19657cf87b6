#include "liquid/sources/disc_emitter.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/quaternion.hpp>

#include "core/vectors.h"
#include "liquid/sources/source_kernels.h"

namespace meniscus {

using glm::dvec3;

DiscEmitter::DiscEmitter(const Emitter& emitter, double cell, double viscosity)
    : radius_(emitter.radius / cell),
      start_(emitter.start),
      stop_(emitter.stop.value_or(farAway)),
      viscosity_(float(emitter.viscosity.value_or(viscosity) / (cell * cell))) {
  Vec3 position = emitter.position;
  Vec3 direction = emitter.direction;
  double speed = emitter.speed;
  for (const EmitterKeyframe& keyframe :
       emitter.keyframes.empty() ? std::vector<EmitterKeyframe>(1) : emitter.keyframes) {
    position = keyframe.position.value_or(position);
    direction = keyframe.direction.value_or(direction);
    speed = keyframe.speed.value_or(speed);
    position_.add(keyframe.time, toVector(position) / cell);
    direction_.add(keyframe.time, normalize(toVector(direction)));
    speed_.add(keyframe.time, dvec3(speed / cell));
    topSpeed_ = std::max(topSpeed_, speed / cell);
  }
}

double DiscEmitter::particlesPerLength() const {
  return glm::pi<double>() * radius_ * radius_ * particlesPerCell;
}

double DiscEmitter::speedAround(double time) const {
  constexpr double lookAhead = 0.1;
  return isOn_ && time + lookAhead > start_ && time < stop_ ? topSpeed_ : 0;
}

double DiscEmitter::mostParticlesUntil(double time) const {
  return 1 + particlesPerLength() * topSpeed_ * std::max(std::min(time, stop_) - start_, 0.0);
}

Bounds DiscEmitter::boundsAt(double time) const {
  return {position_.at(time) - radius_, position_.at(time) + radius_};
}

vec3 DiscEmitter::mouthAt(double time) const {
  return vec3(position_.at(time)) + 0.9f * directionOrUp(direction_.at(time));
}

std::optional<Inlet> DiscEmitter::inletAt(double time) const {
  const float speed = speed_.at(time).x;
  if (!isDue(time) || isShut_ || speed == 0) return std::nullopt;
  return Inlet{position_.at(time), speed * directionOrUp(direction_.at(time)), float(radius_)};
}

glm::dvec2 DiscEmitter::nextPlaceOnDisc() {
  // The R2 sequence: steps of the plastic number's inverse and its square.
  for (;;) {
    place_ = fract(place_ + glm::dvec2(0.7548776662466927, 0.5698402909980532));
    const glm::dvec2 place = 2.0 * place_ - 1.0;
    if (dot(place, place) < 1) return radius_ * place;
  }
}

bool DiscEmitter::emit(double time, double duration, vec3 gravity, const Bounds& walls, std::size_t room,
                       std::vector<Birth>& births) {
  const double from = std::max(time, start_);
  const double span = std::min(time + duration, stop_) - from;
  if (!isOn_ || isShut_ || span <= 0) return true;
  const double flowing = particlesPerLength() * speed_.at(from + span / 2).x * span;
  const Bounds domain = growBounds(walls, 1e-3f);

  const auto due = static_cast<std::uint64_t>(owed_ + flowing);
  for (std::uint64_t number = 1; number <= due; ++number) {
    const double born = from + span * (double(number) - owed_) / flowing;
    const dvec3 direction = directionOrUp(direction_.at(born));
    const glm::dvec2 place = nextPlaceOnDisc();
    const vec3 origin =
        position_.at(born) + rotation(dvec3(0, -1, 0), direction) * dvec3(place.x, 0, place.y);
    if (!isWithin(domain, origin)) continue;
    if (births.size() == room) return false;

    // Velocities belong to the middle of the step.
    const vec3 velocity = direction * speed_.at(born).x;
    const float age = time + duration - born;
    births.push_back({origin, age * (velocity + 0.5f * age * gravity),
                      velocity + float(age - duration / 2) * gravity, viscosity_});
  }
  owed_ += flowing - double(due);
  return true;
}

}  // namespace meniscus
