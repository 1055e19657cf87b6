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
  DiscEmitter(const Emitter& emitter, double cell);

  void setOn(bool isOn) { isOn_ = isOn; }
  /// The top speed of what it may emit in the next moments.
  double speedAround(double time) const;
  /// No fewer than it emits up to `time`.
  double mostParticlesUntil(double time) const;

  Bounds boundsAt(double time) const;
  /// Empty while it does not flow.
  std::optional<Inlet> inletAt(double time) const;
  /// Stops adding once `births` has `room` of them, and then returns false.
  bool emit(double time, double duration, vec3 gravity, vec3 extent, std::size_t room,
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
  bool isOn_ = true;
  double owed_ = 0.5;  ///< The share of the next particle that has flowed.
  glm::dvec2 place_{0.5};
};

}  // namespace meniscus
