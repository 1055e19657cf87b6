#pragma once

#include <map>

#include "input.h"

namespace meniscus::lab {

/// Turns keys and the mouse into loads on free bodies, so that the water pushes back, and into moves of
/// the stirrer.
class Play {
 public:
  Play(const Scene& scene, double substep);

  /// After each substep, and before the first.
  void observe(const std::vector<BodyReading>& readings);
  /// For the coming substep. `ahead` is the level direction in which the camera looks.
  void push(World& world, const Settings& settings, dvec3 ahead);

  void jump() { wantsJump_ = true; }
  /// Takes the nearest body on the line, if there is one.
  void grab(const Sightline& line);
  /// Draws it to where the line meets the plane in which it was taken.
  void dragTo(const Sightline& line);
  void release() { grip_.reset(); }

  /// Empty for none.
  std::string held() const { return grip_ ? grip_->body : ""; }
  /// Just over the ball or the boat, whichever was last driven.
  std::optional<dvec3> subject() const;

 private:
  struct Body {
    bool isRound;
    dvec3 low;  ///< Of its box, in its own frame.
    dvec3 high;
    double mass;
    double addedMass;  ///< Of the liquid that moves with it, roughly.
    dvec3 position{0};
    glm::dquat turn{1, 0, 0, 0};
    dvec3 velocity{0};
    double yawRate = 0;
    Vec3 rotation;
    std::optional<double> spin;  ///< Of the stirrer, which is not free: degrees a second.

    double reach() const { return 0.5 * (high.x - low.x); }
    dvec3 bow() const { return turn * dvec3(1, 0, 0); }
    std::optional<double> distanceAlong(dvec3 origin, dvec3 direction) const;
  };

  struct Grip {
    std::string body;
    dvec3 normal;
    dvec3 offset;  ///< From the body's origin to the point taken.
    dvec3 point;
  };

  dvec3 forceOnBall(const Body& ball, dvec3 direction, double time);
  dvec3 forceOfGrip(const Body& body) const;
  Keyframe nextPoseOf(const Body& stirrer, double time) const;

  std::map<std::string, Body> bodies_;
  dvec3 origin_;
  dvec3 size_;
  dvec3 gravity_;
  double strength_;  ///< m/s²: gravity's, or in a weightless scene one that suits its size.
  double substep_;
  std::optional<Grip> grip_;
  std::string subject_;
  bool isStirrerTaken_ = false;  ///< Off its keyframes.
  bool wantsJump_ = false;
  double landing_ = 0;  ///< When the last jump is over.
};

}  // namespace meniscus::lab
