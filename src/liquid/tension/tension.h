#pragma once

#include "grid/row_set.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/step_state.h"

namespace meniscus {

class ParticleStore;

/// The fewest steps that follow the grid's shortest capillary wave (Brackbill, Kothe and Zemach 1992).
inline double capillaryStepsPerSecond(double tension) { return std::sqrt(2 * pi * tension); }

/// Surface tension; tension_kernels.h and sheet_kernels.h give the methods.
class Tension {
 public:
  /// How many cells away the fraction may be read, for the mirror image behind a thin wall.
  static constexpr int reach = 20;

  /// `tension` is over density, in cells³/s², and `contactAngle` is in radians.
  Tension(Device& device, const Tiles& tiles, StepLengths step, float tension, float contactAngle);

  /// Changes `velocity` on the faces that the surface crosses, ahead of the pressure solve.
  void pull(const CutFields& cut, const RowSet& active, Floats fraction, Floats velocity);

  /// After G2P, for the sheets that `pull` found.
  void kickSheets(const ParticleStore& particles, const Bounds& walls) const;

 private:
  void stressSheets(const CutFields& cut, const RowSet& active, Floats fraction, Floats velocity);

  Device* device_;
  StepLengths step_;
  float tension_;
  float contactSlope_;
  RowSet surface_;
  RowSet blurred_;
  RowSet sheets_;
};

}  // namespace meniscus
