#pragma once

#include <optional>
#include <vector>

#include "core/curve.h"
#include "liquid/sources/inlet.h"
#include "meniscus/scene.h"

namespace meniscus {

struct Birth;
class Record;

/// One emitter, in cell units: when and where each of its particles is born.
///
/// Particle n is born when n and a half particles' worth has flowed, wherever in a step that falls, so
/// the rate is exact and the stream has no bands. Its place on the disc is the next point of a sequence
/// that is evenly spread over any stretch of it.
class DiscEmitter {
 public:
  /// `viscosity` is the liquid's, in m²/s.
  DiscEmitter(const Emitter& emitter, double cell, double viscosity);

  void setOn(bool isOn) { isOn_ = isOn; }
  /// While its room is full.
  void setShut(bool isShut) { isShut_ = isShut; }
  bool isShut() const { return isShut_; }
  /// A point in the stream, clear of any wall that the disc lies on.
  vec3 mouthAt(double time) const;
  bool isDue(double time) const { return isOn_ && time >= start_ && time <= stop_; }
  /// The top speed of what it may emit in the next moments.
  double speedAround(double time) const;

  /// No fewer than it emits up to `time`.
  double mostParticlesUntil(double time) const;
  Bounds boundsAt(double time) const;
  /// Empty while it does not flow.
  std::optional<Inlet> inletAt(double time) const;
  /// Stops adding once `births` has `room` of them, and then returns false.
  bool emit(double time, double duration, vec3 gravity, const Bounds& walls, std::size_t room,
            std::vector<Birth>& births);

  void save(Record& record, const std::string& name) const;
  void restore(const Record& record, const std::string& name);

 private:
  glm::dvec2 nextPlaceOnDisc();
  double particlesPerLength() const;

  Curve position_;
  Curve direction_;
  Curve speed_;
  double topSpeed_ = 0;
  double radius_;
  double start_;
  double stop_;
  float viscosity_;
  bool isOn_ = true;
  bool isShut_ = false;
  double owed_ = 0.5;  ///< The share of the next particle that has flowed.
  glm::dvec2 place_{0.5};
};

}  // namespace meniscus
