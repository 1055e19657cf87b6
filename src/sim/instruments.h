#pragma once

#include "sim/simulation.h"

namespace meniscus {

/// Reads a simulation in SI units.
class Instruments {
 public:
  Instruments(Device& device, Simulation& simulation);

  /// All but what needs the surface or the solver's history.
  Measurements read();
  /// Reads the probes that want every step. The next `read` hands those readings over.
  void noteStep();
  /// After an edit that has sorted the particles again.
  void forgetPressure() { hasPressure_ = false; }
  /// The solids that have names.
  std::vector<BodyReading> readBodies();

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  double depthAt(vec3 point) const;
  ProbeSample readProbe(uint probe);
  /// In cells. Moves the shape of a probe that rides on a solid to where that is.
  vec3 placeProbe(uint probe);

  Simulation* simulation_;
  ShapeSet probeShapes_;
  std::vector<std::vector<ProbeSample>> steps_;  ///< By probe.
  /// Pressures and forces are those of a step, so a new or restored world has none.
  bool hasPressure_ = false;
};

}  // namespace meniscus
