// Implicit variational viscosity (Batty and Bridson 2008).
//
// With D the strain rate, the new velocity u minimises
//
//   ∫ ½ |u − u*|² + Δt ν |D(u)|²   over the liquid alone.
//
// That leaves the surface free of stress and rigid motion untouched, at any step length. It runs between two
// projections, so it sees gravity already balanced by pressure.
//
// Limits: stress and pressure are solved in turn, so once a step's diffusion spans a thread, the thread
// resists stretching with about two thirds of its true viscosity. Free bodies drag liquid but feel no shear.
#pragma once

#include "grid/row_set.h"
#include "linear/pcg.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/sources/inlet.h"
#include "liquid/step_state.h"
#include "liquid/viscosity/viscous_system.h"

namespace meniscus {

class Record;

/// Fields on the rows that particles reach.
struct ViscousFields {
  Floats fraction;
  Floats transferred;
  Floats forced;     ///< What pressure is solved for: the transferred velocity with tension and viscosity.
  Floats projected;  ///< Unknown on faces that touch no liquid cell.
  Floats change;     ///< Of the projected velocity, for FLIP; or null.
};

class Viscosity {
 public:
  static constexpr float tolerance = 1e-3f;

  /// `viscosity` is kinematic, in cells²/s.
  Viscosity(Device& device, const Grid& grid, Span<StepState> state, float viscosity);

  /// After the first projection: diffuses the projected flow, and adds the change to `forced`.
  SolveResult diffuse(const CutFields& cut, const RowSet& active, const ViscousFields& fields,
                      const std::vector<Inlet>& inlets);
  /// After the second: completes the projected flow where the liquid is too thin to have pressure.
  void keepThinFlow(const ViscousFields& fields);

  /// The last answer, from which the next solve starts.
  void save(Record& record) const;
  void restore(const Record& record);
  void layOut(const Grid& grid) { rows_.layOut(grid); }

 private:
  ViscousSystem system() const;
  Floats spreadKick(Floats fraction, Floats before, Floats projected);

  Device* device_;
  StepLengths step_;
  float viscosity_;
  RowSet rows_;
  Pcg pcg_;
  Buffer<Inlet> inlets_;
};

}  // namespace meniscus
