#pragma once

#include <array>
#include <optional>

#include "core/curve.h"
#include "core/vectors.h"
#include "geometry/pose.h"

namespace meniscus {

/// A solid's pose at a time, in cells and degrees.
struct Waypoint {
  double time = 0;
  glm::dvec3 position{0};
  glm::dvec3 degrees{0};
};

/// A steady motion that a program has asked for.
using Move = std::array<Waypoint, 2>;

/// Another kind: at one velocity, and one spin about a fixed axis.
struct Glide {
  static constexpr double never = 1e12;

  Pose at(double time) const {
    const Twist travel = (std::clamp(time, start, end) - start) * twist;
    return {from.position + travel.velocity, turnBy(travel.spin) * from.worldFromShape};
  }

  double start = 0;
  double end = never;
  Pose from;
  Twist twist;
};

/// The pose of a shape that is not free, at any time.
class KeyframePath {
 public:
  /// `cell` is in metres.
  KeyframePath(const Solid& solid, double cell) : KeyframePath(solid.shape, solid.keyframes, cell) {}

  template <class Key>
  KeyframePath(const Shape& shape, const std::vector<Key>& keyframes, double cell) {
    glm::dvec3 position = toVector(shape.position);
    glm::dvec3 rotation = toVector(shape.rotation);
    for (const Key& key : keyframes.empty() ? std::vector<Key>(1) : keyframes) {
      if (key.position) position = toVector(*key.position);
      if (key.rotation) rotation = toVector(*key.rotation);
      positions_.add(key.time, position / cell);
      degrees_.add(key.time, rotation);
    }
  }

  explicit KeyframePath(const Move& move) : move_(move) {
    for (const Waypoint& end : move) {
      positions_.add(end.time, end.position);
      degrees_.add(end.time, end.degrees);
    }
  }

  explicit KeyframePath(const Glide& glide) : glide_(glide) {}

  const std::optional<Move>& move() const { return move_; }
  const std::optional<Glide>& glide() const { return glide_; }

  glm::dvec3 degreesAt(double time) const {
    return glide_ ? degreesOf(at(time).worldFromShape) : degrees_.at(time);
  }
  Pose at(double time) const {
    return glide_ ? glide_->at(time) : Pose{positions_.at(time), glm::dquat(glm::radians(degrees_.at(time)))};
  }
  Twist meanTwist(double time, double duration) const {
    return twistBetween(at(time), at(time + duration), duration);
  }
  /// A program asks for each move when the last has ended, so at that end the solid counts as still moving.
  Twist twistAt(double time) const {
    constexpr double instant = 1e-6;
    if (glide_) return time < glide_->end + instant ? glide_->twist : Twist{};
    const bool isArriving = move_ && std::abs(time - move_->back().time) < instant;
    return meanTwist(isArriving ? move_->back().time - instant : time, instant);
  }

 private:
  std::optional<Move> move_;
  std::optional<Glide> glide_;
  Curve positions_;
  Curve degrees_;
};

}  // namespace meniscus
