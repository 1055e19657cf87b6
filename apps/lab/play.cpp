#include "play.h"

#include <algorithm>

#include "props.h"

namespace meniscus::lab {
namespace {

struct Bulk {
  dvec3 low;
  dvec3 high;
  double volume;
};

Bulk bulkOfMesh(const Mesh& mesh, double scale) {
  const auto corner = [&](std::uint32_t index) {
    const auto [x, y, z] = mesh.vertices[index];
    return scale * dvec3(x, y, z);
  };
  Bulk bulk{corner(0), corner(0), 0};
  for (const auto& [a, b, c] : mesh.triangles) {
    bulk.low = min(min(bulk.low, corner(a)), min(corner(b), corner(c)));
    bulk.high = max(max(bulk.high, corner(a)), max(corner(b), corner(c)));
    bulk.volume += dot(corner(a), cross(corner(b), corner(c))) / 6;
  }
  const dvec3 origin = scale * toVector(mesh.origin);
  return {origin + bulk.low, origin + bulk.high, std::abs(bulk.volume)};
}

Bulk bulkOf(const Shape& shape) {
  if (shape.kind == ShapeKind::mesh) return bulkOfMesh(*shape.mesh, shape.scale);
  const double radius = shape.radius;
  const bool hasCaps = shape.kind == ShapeKind::sphere || shape.kind == ShapeKind::capsule;
  const dvec3 sides =
      shape.kind == ShapeKind::box ? toVector(shape.size) : dvec3(2 * radius, shape.height, 2 * radius);
  const double shareOfBox = shape.kind == ShapeKind::box     ? 1
                            : shape.kind == ShapeKind::prism ? 3 * std::sqrt(3.0) / 16
                                                             : glm::pi<double>() / 4;
  const dvec3 hollow = shape.wall ? max(sides - *shape.wall * dvec3(2, 1, 2), 0.0) : dvec3(0);
  const dvec3 half = 0.5 * sides + (hasCaps ? radius : 0) * up;
  return {-half, half,
          shareOfBox * (sides.x * sides.y * sides.z - hollow.x * hollow.y * hollow.z) +
              (hasCaps ? 4 * glm::pi<double>() / 3 * std::pow(radius, 3) : 0)};
}

}  // namespace

Play::Play(const Scene& scene, double substep)
    : origin_(toVector(scene.domain.origin)),
      size_(toVector(scene.domain.size)),
      gravity_(toVector(scene.domain.gravity)),
      strength_(std::max(length(gravity_), 0.1 * length(size_))),
      substep_(substep) {
  if (scene.sea) {  // Bodies may leave by its sides.
    const dvec3 beyond = 1e6 * scene.domain.cell * dvec3(1, 0, 1);
    origin_ -= beyond;
    size_ += 2.0 * beyond;
  }
  for (const Solid& solid : scene.solids) {
    const bool stirs = solid.name == stirrerName && !solid.keyframes.empty();
    if (!isFree(solid) && !stirs) continue;
    const auto [low, high, volume] = bulkOf(solid.shape);
    bodies_[solid.name] = {solid.shape.kind == ShapeKind::sphere, low, high,
                           solid.mass.value_or(volume * solid.density.value_or(0)),
                           0.25 * volume * scene.liquid.density};
    bodies_[solid.name].turn = turnOf(solid.shape.rotation);
    if (!stirs) continue;
    const Keyframe& last = solid.keyframes.back();
    bodies_[solid.name].spin = last.rotation && last.time > 0 ? last.rotation->y / last.time : 0;
  }
  subject_ = bodies_.contains(ballName) ? ballName : boatName;
}

void Play::observe(const std::vector<BodyReading>& readings) {
  for (const BodyReading& reading : readings) {
    if (!bodies_.contains(reading.name)) continue;
    Body& body = bodies_[reading.name];
    const dvec3 bowBefore = body.bow();
    body.position = toVector(reading.position);
    body.rotation = reading.rotation;
    body.turn = turnOf(reading.rotation);
    body.velocity = toVector(reading.velocity);
    body.yawRate = cross(bowBefore, body.bow()).y / substep_;
  }
}

void Play::push(World& world, const Settings& settings, dvec3 ahead) {
  for (const auto& [name, body] : bodies_) {
    if (body.spin) {
      isStirrerTaken_ |= name == held();
      if (isStirrerTaken_) world.moveSolid(name, nextPoseOf(body, world.time()));
      continue;
    }
    dvec3 force = name == held() ? forceOfGrip(body) : dvec3(0);
    dvec3 torque(0);
    if (name == ballName) {
      if (settings.roll != dvec2(0) || wantsJump_) subject_ = name;
      force += forceOnBall(body, settings.roll.x * cross(ahead, up) + settings.roll.y * ahead, world.time());
    } else if (name == boatName && settings.helm != dvec2(0)) {
      subject_ = name;
      const double mass = body.mass + body.addedMass;
      const double cruise = 0.7 * std::sqrt(strength_ * body.reach());
      const double agility = std::min(std::sqrt(strength_ / body.reach()), 0.25 / substep_);
      force += mass * agility * (settings.helm.y * cruise - dot(body.velocity, body.bow())) * body.bow();
      const double inertia = mass * body.reach() * body.reach() / 3;
      torque = inertia * 2 * agility * (-0.7 * settings.helm.x * cruise / body.reach() - body.yawRate) * up;
    }
    world.setBodyLoad(name, toVec3(force), toVec3(torque));
  }
  wantsJump_ = false;
}

/// The floor's friction makes it roll.
dvec3 Play::forceOnBall(const Body& ball, dvec3 direction, double time) {
  const double pace = std::sqrt(strength_ * ball.reach());
  dvec3 acceleration(0);
  if (direction != dvec3(0))
    acceleration =
        0.7 * strength_ * (normalize(direction) - (ball.velocity - ball.velocity.y * up) / (1.3 * pace));
  if (wantsJump_ && time >= landing_) {
    const double takeOff = 1.8 * pace;
    acceleration += takeOff / substep_ * up;
    landing_ = time + 2 * takeOff / strength_;
  }
  return (ball.mass + ball.addedMass) * acceleration;
}

/// A critically damped spring, as stiff as the substep allows, that also bears the body's weight.
dvec3 Play::forceOfGrip(const Body& body) const {
  const double frequency = std::min(0.3 / substep_, 3 * std::sqrt(strength_ / body.reach()));
  const dvec3 goal = clamp(grip_->point - grip_->offset, origin_, origin_ + size_);
  dvec3 pull = frequency * (frequency * (goal - body.position) - 2.0 * body.velocity);
  const double strongest = 2 * strength_ * (body.mass + 4 * body.addedMass) / body.mass;
  if (length(pull) > strongest) pull *= strongest / length(pull);
  return body.mass * (pull - gravity_);
}

/// It goes on spinning, and slides toward the pointer no faster than a wave of its size.
Keyframe Play::nextPoseOf(const Body& stirrer, double time) const {
  dvec3 move(0);
  if (held() == stirrerName) {
    const dvec3 margin = min(dvec3(stirrer.reach()), size_ / 2.0);
    move = clamp(grip_->point - grip_->offset, origin_ + margin, origin_ + size_ - margin) - stirrer.position;
    move.y = 0;
  }
  const double furthest = std::sqrt(strength_ * stirrer.reach()) * substep_;
  if (length(move) > furthest) move *= furthest / length(move);
  return {time + substep_, toVec3(stirrer.position + move),
          toVec3(toVector(stirrer.rotation) + *stirrer.spin * substep_ * up)};
}

std::optional<double> Play::Body::distanceAlong(dvec3 origin, dvec3 direction) const {
  const dvec3 from = conjugate(turn) * (origin - position);
  const dvec3 along = conjugate(turn) * direction;
  if (isRound && length(cross(from, along)) > reach()) return std::nullopt;
  const dvec3 enter = min((low - from) / along, (high - from) / along);
  const dvec3 leave = max((low - from) / along, (high - from) / along);
  const double entry = std::max({enter.x, enter.y, enter.z});
  return entry > 0 && entry <= std::min({leave.x, leave.y, leave.z}) ? std::optional(entry) : std::nullopt;
}

void Play::grab(const Sightline& line) {
  const dvec3 origin = toVector(line.origin);
  const dvec3 direction = toVector(line.direction);
  release();
  for (const auto& [name, body] : bodies_) {
    const std::optional<double> depth = body.distanceAlong(origin, direction);
    if (!depth || (grip_ && *depth > distance(origin, grip_->point))) continue;
    const dvec3 point = origin + *depth * direction;
    grip_ = Grip{name, body.spin ? up * glm::sign(direction.y) : direction, point - body.position, point};
  }
}

void Play::dragTo(const Sightline& line) {
  if (!grip_) return;
  const double facing = dot(toVector(line.direction), grip_->normal);
  if (facing < 0.02) return;
  const dvec3 origin = toVector(line.origin);
  grip_->point = origin + dot(grip_->point - origin, grip_->normal) / facing * toVector(line.direction);
}

std::optional<dvec3> Play::subject() const {
  const auto body = bodies_.find(subject_);
  if (body == bodies_.end()) return std::nullopt;
  return clamp(body->second.position + body->second.high.y * up, origin_, origin_ + size_);
}

}  // namespace meniscus::lab
