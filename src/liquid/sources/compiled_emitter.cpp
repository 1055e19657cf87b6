#include "liquid/sources/compiled_emitter.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/quaternion.hpp>

#include "core/vectors.h"
#include "kernel/curl_noise.h"
#include "liquid/sources/source_kernels.h"

namespace meniscus {
namespace {

using glm::dvec3;

glm::dquat axesAlong(dvec3 direction) { return rotation(dvec3(0, -1, 0), direction); }

template <class Place>
Bounds boundsOfCorners(const Bounds& box, const Place& place) {
  Bounds all = emptyBounds();
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = place(dvec3(mix(box.low, box.high, glm::bvec3(cornerOfCube(corner)))));
    all = mergeBounds(all, {point, point});
  }
  return all;
}

}  // namespace

CompiledEmitter::CompiledEmitter(const Emitter& emitter, Setting setting)
    : setting_(std::move(setting)),
      discRadius_(emitter.radius / setting_.cell),
      window_(emitter),
      noise_(emitter.noise),
      inherited_(emitter.inheritVelocity.value_or(setting_.parent ? 1 : 0)) {
  EmitterKeyframe now{0, emitter.position, emitter.direction, emitter.speed,
                      emitter.shape.value_or(Shape()).rotation};
  for (const EmitterKeyframe& key :
       emitter.keyframes.empty() ? std::vector<EmitterKeyframe>(1) : emitter.keyframes) {
    now = {key.time, key.position.value_or(*now.position), key.direction.value_or(*now.direction),
           key.speed.value_or(*now.speed), key.rotation.value_or(*now.rotation)};
    position_.add(key.time, toVector(*now.position) / setting_.cell);
    degrees_.add(key.time, toVector(*now.rotation));
    direction_.add(key.time, normalize(toVector(*now.direction)));
    speed_.add(key.time, dvec3(*now.speed / setting_.cell));
    topSpeed_ = std::max(topSpeed_, *now.speed / setting_.cell);
  }
  if (uint random = setting_.seed; random != 0) place_ = nextRandomPair(random);
}

void CompiledEmitter::goOnFrom(const CompiledEmitter& earlier) {
  isOn_ = earlier.isOn_;
  isShut_ = earlier.isShut_;
  owed_ = earlier.owed_;
  place_ = earlier.place_;
}

Pose CompiledEmitter::poseAt(double time) const {
  const Pose own{position_.at(time),
                 isDisc() ? glm::dquat(1, 0, 0, 0) : glm::dquat(radians(degrees_.at(time)))};
  return setting_.parent ? setting_.parent(time) * own : own;
}

dvec3 CompiledEmitter::directionAt(double time) const {
  const dvec3 own = directionOrUp(direction_.at(time));
  return setting_.parent ? setting_.parent(time).worldFromShape * own : own;
}

dvec3 CompiledEmitter::inheritedVelocity(dvec3 point, double time) const {
  if (inherited_ == 0) return dvec3(0);
  constexpr double instant = 1e-6;
  const Pose pose = poseAt(time);
  const Twist twist = twistBetween(pose, poseAt(time + instant), instant);
  return inherited_ * (twist.velocity + cross(twist.spin, point - pose.position));
}

double CompiledEmitter::radius() const {
  if (isDisc()) return discRadius_;
  const auto [low, high] = setting_.shapes->localBounds(setting_.shape);
  return length(max(abs(dvec3(low)), abs(dvec3(high))));
}

double CompiledEmitter::speedAround(double time) const {
  constexpr double lookAhead = 0.1;
  if (!isOn_ || window_.overlap(time, time + lookAhead) == 0) return 0;
  return topSpeed_ * (1 + noise_) + length(inheritedVelocity(poseAt(time).position, time));
}

double CompiledEmitter::mostParticlesBetween(double from, double to) const {
  return 1 +
         glm::pi<double>() * radius() * radius() * particlesPerCell * topSpeed_ * window_.overlap(from, to);
}

Bounds CompiledEmitter::boundsAt(double time) const {
  const Pose pose = poseAt(time);
  const dvec3 centre =
      pose.position + (isDisc() ? dvec3(0) : pose.worldFromShape * setting_.shapes->anchor(setting_.shape));
  return {centre - std::min(radius(), 1e9), centre + std::min(radius(), 1e9)};
}

vec3 CompiledEmitter::mouthAt(double time) const {
  const vec3 direction = directionAt(time);
  if (isDisc()) return vec3(poseAt(time).position) + 0.9f * direction;
  const PlacedShape& shape = setting_.shapes->poses()[setting_.shape];
  if (shape.kind == planeShape) return shape.position + 0.9f * direction;
  const auto [low, high] = setting_.shapes->localBounds(setting_.shape);
  const float depth =
      leastOf(0.5f * (high - low) * abs(reciprocalDirection(direction * shape.worldFromShape)));
  return pointInWorld(shape, 0.5f * (low + high)) + (depth + 0.9f) * direction;
}

void CompiledEmitter::placeShape(double time) const {
  if (isDisc()) return;
  const Pose pose = poseAt(time);
  setting_.shapes->setPose(setting_.shape, pose.position, mat3_cast(pose.worldFromShape));
  setting_.shapes->deformTriangles(setting_.shape, time);
}

std::optional<Inlet> CompiledEmitter::inletAt(double time) const {
  const float speed = speed_.at(time).x;
  if (!isDue(time) || isShut_ || speed == 0) return std::nullopt;
  const dvec3 centre = poseAt(time).position;
  const vec3 velocity = speed * vec3(directionAt(time)) + vec3(inheritedVelocity(centre, time));
  if (velocity == vec3(0)) return std::nullopt;
  return Inlet{centre, velocity, float(discRadius_), setting_.shape};
}

Bounds CompiledEmitter::outlineAt(double time, const Bounds& walls) const {
  const Pose pose = poseAt(time);
  const glm::dquat flowFromWorld = conjugate(axesAlong(directionAt(time)));
  const Bounds room =
      boundsOfCorners(walls, [&](dvec3 corner) { return flowFromWorld * (corner - pose.position); });
  if (setting_.shapes->poses()[setting_.shape].kind == planeShape) return room;
  const Bounds own = boundsOfCorners(setting_.shapes->localBounds(setting_.shape), [&](dvec3 corner) {
    return flowFromWorld * (pose.worldFromShape * (corner + setting_.shapes->anchor(setting_.shape)));
  });
  return {clamp(own.low, room.low, room.high), clamp(own.high, room.low, room.high)};
}

/// From -1 to 1.
glm::dvec2 CompiledEmitter::nextPlace() {
  // The R2 sequence: steps of the plastic number's inverse and its square.
  for (;;) {
    place_ = fract(place_ + glm::dvec2(0.7548776662466927, 0.5698402909980532));
    const glm::dvec2 place = 2.0 * place_ - 1.0;
    if (!isDisc() || dot(place, place) < 1) return place;
  }
}

Birth CompiledEmitter::birthAt(double born, dvec3 place, double end, double duration, vec3 gravity) const {
  const dvec3 direction = directionAt(born);
  const Pose pose = poseAt(born);
  const dvec3 origin = pose.position + axesAlong(direction) * place;
  const double speed = speed_.at(born).x;
  vec3 velocity = direction * speed;
  if (inherited_ > 0) velocity += inheritedVelocity(origin, born);
  if (noise_ > 0) {
    // The eddies are frozen into the stream.
    const double eddySize = std::clamp(radius(), 3.0, 8.0);
    const vec3 inEddies = dvec3(place.x, topSpeed_ * born, place.z) / eddySize;
    velocity +=
        float(noise_ * speed) * curlNoise(inEddies, scramble(setting_.seed) + setting_.attributes.source);
  }

  // Velocities belong to the middle of the step.
  const float age = end - born;
  Birth birth{.origin = origin,
              .flight = age * (velocity + 0.5f * age * gravity),
              .velocity = velocity + float(age - duration / 2) * gravity,
              .attributes = setting_.attributes,
              .share = 1,
              .shape = setting_.shape,
              .upstream = -direction};
  birth.attributes.birth = float(born);
  if (isDisc()) return birth;
  const PlacedShape& present = setting_.shapes->poses()[setting_.shape];
  const glm::dquat shapeFromWorld = conjugate(pose.worldFromShape);
  birth.probe = pointInWorld(
      present, shapeFromWorld * (origin - pose.position) - setting_.shapes->anchor(setting_.shape));
  birth.probeDirection = present.worldFromShape * vec3(shapeFromWorld * direction);
  return birth;
}

bool CompiledEmitter::emit(double time, double duration, vec3 gravity, const Bounds& walls, std::size_t room,
                           std::vector<Birth>& births) {
  const double from = std::max(time, window_.start);
  const double span = window_.overlap(time, time + duration);
  if (!isOn_ || isShut_ || span <= 0) return true;

  dvec3 centre(0);
  dvec3 half(discRadius_);
  if (!isDisc()) {
    const auto [low, high] = outlineAt(from + span / 2, walls);
    centre = {0.5 * (low.x + high.x), low.y - 0.5, 0.5 * (low.z + high.z)};
    half = 0.5f * (high - low);
  }
  const double particlesPerLength = (isDisc() ? glm::pi<double>() : 4) * half.x * half.z * particlesPerCell;
  const double flowing = particlesPerLength * speed_.at(from + span / 2).x * span;
  const Bounds domain = growBounds(walls, 1e-3f);
  const auto due = static_cast<std::uint64_t>(owed_ + flowing);
  for (std::uint64_t number = 1; number <= due; ++number) {
    const glm::dvec2 place = nextPlace();
    const Birth birth =
        birthAt(from + span * (double(number) - owed_) / flowing, centre + half * dvec3(place.x, 0, place.y),
                time + duration, duration, gravity);
    if (isDisc() && !isWithin(domain, birth.origin)) continue;
    if (births.size() == room) return false;
    births.push_back(birth);
  }
  owed_ += flowing - double(due);
  return true;
}

}  // namespace meniscus
