#pragma once

#include "world/simulation.h"

namespace meniscus {

/// Reads a simulation in SI units.
class Instruments {
 public:
  Instruments(Device& device, Simulation& simulation);

  /// All but what needs the surface or the solver's history.
  Measurements read();

 private:
  std::optional<double> readProbe(uint probe);
  std::vector<BodyReading> readBodies();

  Simulation* simulation_;
  ShapeSet probeShapes_;
};

}  // namespace meniscus
