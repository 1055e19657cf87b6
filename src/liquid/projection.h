#pragma once

#include "liquid/conjugate_gradient.h"
#include "liquid/solids.h"

namespace meniscus {

/// The fields, on the rows that particles reach, that a projection reads and writes.
struct ProjectionFields {
  Floats fraction;
  Floats transferred;
  Floats velocity;  ///< Unknown on faces that touch no liquid cell; see known_faces.h.
  Floats change;    ///< Of the velocity, for FLIP; or null.
  Floats shift;
};

/// Applies gravity and pressure to the transferred velocity, and finds the density correction.
class Projection {
 public:
  Projection(Device& device, const Grid& grid, vec3 gravity, float tolerance);

  SolveResult apply(const RowSet& reached, const ProjectionFields& fields, Solids& solids,
                    float kickDuration);

  /// Of the last step.
  Floats pressure() const { return solver_.unknown(); }
  Equation equation() const { return solver_.multigrid().finest(); }

 private:
  Device* device_;
  vec3 gravity_;
  float tolerance_;
  ConjugateGradient solver_;
};

}  // namespace meniscus
