#pragma once

#include <optional>

#include "liquid/boundary/colliders.h"
#include "liquid/tension/tension.h"
#include "liquid/viscosity/viscosity.h"

namespace meniscus {

class Record;

/// How the liquid holds together, over its density and in cells. Zero turns a term off.
struct Cohesion {
  float viscosity = 0;
  float tension = 0;
  float contactAngle = pi / 2;
};

/// The fields, on the rows that particles reach, that a projection reads and writes.
struct ProjectionFields {
  Floats fraction;  ///< Levelled beside solids; see boundary_fraction_kernels.h.
  Floats transferred;
  Floats velocity;  ///< Unknown on faces that touch no liquid cell; see known_faces.h.
  Floats change;    ///< Of the velocity, for FLIP; or null.
  Floats shift;
  Floats density;  ///< The fraction as it was measured.
};

/// Applies gravity, tension, viscosity and pressure to the transferred velocity, and finds the density
/// correction.
class Projection {
 public:
  Projection(Device& device, const Grid& grid, vec3 gravity, float tolerance, const Cohesion& cohesion);

  SolveResult apply(const RowSet& active, const ProjectionFields& fields, Colliders& colliders,
                    const std::vector<Inlet>& inlets, float kickDuration);

  /// Moves to another strip of the grid that it was made with.
  void layOut(const Grid& strip);

  /// Of the last step.
  Floats pressure() const { return solver_.unknown(); }
  Equation equation() const { return solver_.multigrid().finest(); }
  SolveResult viscousResult() const { return viscousResult_; }

  /// The last answers, from which the next solves start.
  void save(Record& record) const;
  void restore(const Record& record);

 private:
  enum class Pass { beforeViscosity, last };

  SolveResult project(Pass pass, const RowSet& active, const ProjectionFields& fields, Colliders& colliders,
                      float kickDuration);
  Floats forced(const ProjectionFields& fields) const;

  Device* device_;
  vec3 gravity_;
  float tolerance_;
  ConjugateGradient solver_;
  std::optional<Tension> tension_;
  std::optional<Viscosity> viscosity_;
  Buffer<float> forced_;
  SolveResult viscousResult_;
};

}  // namespace meniscus
