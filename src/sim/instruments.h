#pragma once

#include "sim/simulation.h"

namespace meniscus {

/// Reads a simulation in SI units.
class Instruments {
 public:
  Instruments(Device& device, Simulation& simulation);

  /// All but what needs the surface or the solver's history.
  Measurements read();
  /// The solids that have names.
  std::vector<BodyReading> readBodies();

  /// Pressures and forces are those of a step, so a new or restored world has none.
  void setHasPressure(bool hasPressure) { hasPressure_ = hasPressure; }

 private:
  std::optional<double> readProbe(uint probe);

  Simulation* simulation_;
  ShapeSet probeShapes_;
  bool hasPressure_ = false;
};

}  // namespace meniscus
