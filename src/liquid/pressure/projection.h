#pragma once

#include <optional>

#include "liquid/pressure/body_coupling.h"
#include "liquid/tension/tension.h"
#include "liquid/thin_walls/particle_homes.h"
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
  Floats fraction;  ///< Corrected beside colliders; see boundary_fraction_kernels.h.
  Floats transferred;
  Floats velocity;  ///< Unknown on faces that touch no liquid cell; see known_faces.h.
  Floats change;    ///< Of the velocity, for FLIP; or null.
  Floats shift;
  Floats density;       ///< The fraction as it was measured.
  ParticleHomes homes;  ///< If there are thin walls.
};

/// Applies gravity, tension, viscosity and pressure to the transferred velocity, and finds the density
/// correction.
class Projection {
 public:
  /// `colliders` and `state` must outlive this.
  Projection(Device& device, Colliders& colliders, Span<StepState> state, vec3 gravity, float tolerance,
             const Cohesion& cohesion);

  /// `kickDuration` is the step's, for free bodies, whose motions are on the host.
  SolveResult apply(const RowSet& active, const ProjectionFields& fields, const std::vector<Inlet>& inlets,
                    std::span<FreeBody> bodies, float kickDuration);

  /// Moves to another strip of the grid that it was made with.
  void layOut(const Grid& strip);

  /// Of the last step.
  Floats pressure() const { return poisson_.unknown(); }
  Equation equation() const { return poisson_.multigrid().finest(); }
  PressureField pressureField(Floats fraction) const;
  std::vector<SpatialVector> colliderWrenches(Floats fraction, Floats velocity) const;
  SolveResult viscousResult() const { return viscousResult_; }

  /// The last answers, from which the next solves start.
  void save(Record& record) const;
  void restore(const Record& record);

 private:
  enum class Pass { beforeViscosity, last };

  SolveResult project(Pass pass, const RowSet& active, const ProjectionFields& fields,
                      std::span<FreeBody> bodies, float kickDuration);
  void buildEquation(const ProjectionFields& fields, std::span<const FreeBody> bodies, float kickDuration);
  Floats forced(const ProjectionFields& fields) const;

  Device* device_;
  Colliders* colliders_;
  StepLengths step_;
  vec3 gravity_;
  PoissonSystem poisson_;
  Pcg pcg_;
  BodyCoupling bodies_;
  std::optional<Tension> tension_;
  std::optional<Viscosity> viscosity_;
  Buffer<float> forced_;
  SolveResult viscousResult_;
};

}  // namespace meniscus
