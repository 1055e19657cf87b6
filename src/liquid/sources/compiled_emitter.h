#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/curve.h"
#include "geometry/pose.h"
#include "geometry/shape_set.h"
#include "liquid/particles/source_attributes.h"
#include "liquid/sources/inlet.h"
#include "liquid/sources/time_window.h"

namespace meniscus {

struct Birth;
class Record;

/// One emitter, in cell units: when and where each of its particles is born.
///
/// Particle n is born when n and a half particles' worth has flowed, wherever in a step that falls, so
/// the rate is exact and the stream has no bands. Its place on the disc is the next point of a sequence
/// that is evenly spread over any stretch of it. A shape flows through a rectangle around its outline, and
/// keeps the particles whose lines meet it.
class CompiledEmitter {
 public:
  struct Setting {
    double cell = 1;
    SourceAttributes attributes{};
    uint seed = 0;
    std::function<Pose(double time)> parent;  ///< May be empty.
    ShapeSet* shapes = nullptr;               ///< With its shape, which it moves. It must outlive this.
    uint shape = discEmitter;
  };

  CompiledEmitter(const Emitter& emitter, Setting setting);

  /// For one that takes its place.
  void goOnFrom(const CompiledEmitter& earlier);
  void setOn(bool isOn) { isOn_ = isOn; }
  /// While its room is full.
  void setShut(bool isShut) { isShut_ = isShut; }
  bool isShut() const { return isShut_; }
  /// A point in the stream, clear of any wall that the emitter lies on.
  vec3 mouthAt(double time) const;
  bool isDue(double time) const { return isOn_ && window_.holds(time); }

  /// The top speed of what it may emit in the next moments.
  double speedAround(double time) const;
  /// No fewer than it emits in that span.
  double mostParticlesBetween(double from, double to) const;
  Bounds boundsAt(double time) const;
  /// Of its disc, or of a ball around its shape.
  double radius() const;

  /// For the step whose middle is at `time`, before the next two.
  void placeShape(double time) const;
  /// Empty while it does not flow.
  std::optional<Inlet> inletAt(double time) const;
  /// Stops adding once `births` has `room` of them, and then returns false.
  bool emit(double time, double duration, vec3 gravity, const Bounds& walls, std::size_t room,
            std::vector<Birth>& births);

  void save(Record& record, const std::string& name) const;
  void restore(const Record& record, const std::string& name);

 private:
  bool isDisc() const { return setting_.shape == discEmitter; }
  Pose poseAt(double time) const;
  glm::dvec3 directionAt(double time) const;
  /// Of a point that goes with it.
  glm::dvec3 inheritedVelocity(glm::dvec3 point, double time) const;

  /// Of its shape within the walls, from its position, in axes in which it flows toward -y.
  Bounds outlineAt(double time, const Bounds& walls) const;
  glm::dvec2 nextPlace();
  Birth birthAt(double born, glm::dvec3 place, double end, double duration, vec3 gravity) const;

  Setting setting_;
  Curve position_;
  Curve degrees_;
  Curve direction_;
  Curve speed_;
  double topSpeed_ = 0;
  double discRadius_;
  TimeWindow window_;
  double noise_;
  double inherited_;
  bool isOn_ = true;
  bool isShut_ = false;
  double owed_ = 0.5;  ///< The share of the next particle that has flowed.
  glm::dvec2 place_{0.5};
};

}  // namespace meniscus
