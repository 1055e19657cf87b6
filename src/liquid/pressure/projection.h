#pragma once

#include <optional>

#include "liquid/adaptive/resampler.h"
#include "liquid/air/sealed_rooms.h"
#include "liquid/air/trapped_air.h"
#include "liquid/pressure/body_coupling.h"
#include "liquid/tension/tension.h"
#include "liquid/thin_walls/particle_homes.h"
#include "liquid/viscosity/viscosity.h"

namespace meniscus {

class Record;
struct FindShiftArgs;

/// How the liquid holds together, over its density and in cells. Zero turns a term off.
struct Cohesion {
  bool operator==(const Cohesion&) const = default;

  float viscosity = 0;  ///< The greatest, if particles carry their own.
  float tension = 0;
  float contactAngle = pi / 2;
  float leastViscosity = 0;  ///< Kept even where it is not resolved, for the law of the wall.
};

/// Changes the velocity on the faces, as a force would.
using Forcing = std::function<void(Floats velocity)>;

struct ProjectionSettings {
  vec3 gravity{0};
  float tolerance = 0;
  Cohesion cohesion;
  float atmosphere = 0;  ///< Its pressure, over the density and in cells. With 0, trapped air collapses.
  float floorSlip = 1;
  bool findsRooms = false;
  bool hasForcing = false;
  bool anySolidMoves = false;
};

/// About the angular frequency of the shortest wave on the grid: the slowest rate that is still quick beside
/// all that the grid resolves.
inline float gridFrequency(vec3 gravity, const Cohesion& cohesion) {
  return sqrt(length(gravity) + cohesion.tension);
}

/// What a step meets besides the grid's fields.
struct ProjectionContext {
  const ParticleStore* particles;
  const Resampler* resampler;
  const OpenInlets* inlets;
  std::span<FreeBody> bodies;
  Enclosure enclosure;
  float kickDuration;  ///< For free bodies, whose motions are on the host.
  Forcing forcing;     ///< Given if `hasForcing`.
};

/// The fields, on the rows that particles reach, that a projection reads and writes.
struct ProjectionFields {
  Floats unreleased;  ///< The fraction, corrected beside colliders; see boundary_fraction_kernels.h.
  Floats released;    ///< Out; see release_kernels.h.
  Floats fraction;    ///< Out: with released cells as air, and small voids as liquid.
  Floats transferred;
  Floats velocity;  ///< Unknown on faces that touch no liquid cell; see known_faces.h.
  Floats change;    ///< Of the velocity, for FLIP; or null.
  Floats shift;     ///< Out, unless it is null; see `Projection::findShift`.

  Floats density;       ///< The fraction as it was measured.
  ParticleHomes homes;  ///< If there are thin walls.
};

/// Applies gravity, tension, viscosity and pressure to the transferred velocity, and finds the density
/// correction.
class Projection {
 public:
  /// `colliders` and `state` must outlive this. `workspace` is the PoissonSystem's, and `apply` leaves it
  /// zero.
  Projection(Device& device, Colliders& colliders, Span<StepState> state, const TileArray& workspace,
             const ProjectionSettings& settings);

  /// Between steps, and after solids have come or gone. It keeps what still holds of the last answers.
  void configure(const ProjectionSettings& settings);
  void setGravity(vec3 gravity) { settings_.gravity = gravity; }
  void apply(const RowSet& active, const ProjectionFields& fields, const ProjectionContext& context);

  /// Asks for what the host needs of the last `apply`, to come with the next wait.
  void readBackResults();
  /// Of the last `apply`. Waits for the device, unless something has since `readBackResults`.
  SolveResult result() const;
  const std::optional<Tension>& tension() const { return tension_; }

  /// The density correction, on faces, with the fraction that `apply` gave.
  void findShift(const RowSet& active, Floats fraction, Floats shift) const;

  /// Of the last step.
  Floats pressure() const { return poisson_.unknown(); }
  Equation equation() const { return poisson_.multigrid().finest(); }
  PressureField pressureField(Floats fraction) const;
  std::vector<SpatialVector> colliderWrenches(Floats fraction, Floats velocity) const;
  /// Null unless `findsRooms`.
  SealedRooms* rooms() { return rooms_ ? &*rooms_ : nullptr; }
  SolveResult viscousResult() const { return viscousResult_; }

  /// All that `pressureField` has of the last step, once tiles have new owners.
  void sharePressure() const;

  /// The last answers, from which the next solves start.
  void save(Record& record) const;
  void restore(const Record& record);

 private:
  enum class Pass { beforeViscosity, last };

  void findAir(const RowSet& active, const ProjectionFields& fields, const Enclosure& enclosure);
  Halo& halo() const { return colliders_->tiles().halo(); }
  /// If the host `waitsSoon`, that wait brings the result.
  void solve(bool waitsSoon);
  void project(Pass pass, const RowSet& active, const ProjectionFields& fields,
               const ProjectionContext& context);
  void buildEquation(const ProjectionFields& fields, std::span<const FreeBody> bodies, float kickDuration);
  void buildDensityEquation(const ProjectionFields& fields, const ProjectionContext& context);
  FindShiftArgs shiftPass(const RowSet& active, Floats fraction, Floats shift) const;
  Floats forced(const ProjectionFields& fields) const;

  Device* device_;
  Colliders* colliders_;
  Span<StepState> state_;
  StepLengths step_;
  ProjectionSettings settings_;
  PoissonSystem poisson_;
  Pcg pcg_;
  BodyCoupling bodies_;
  std::optional<TrappedAir> air_;
  std::optional<SealedRooms> rooms_;

  std::optional<Tension> tension_;
  std::optional<Viscosity> viscosity_;
  TileArray forced_;
  SolveResult earlierSolves_;  ///< Of the step, before the last.
  SolveResult viscousResult_;
  bool hasUnreadResults_ = false;
};

}  // namespace meniscus
