// Implicit variational viscosity (Batty and Bridson 2008).
//
// With D the strain rate, the new velocity u minimises
//
//   ∫ ½ |u − u*|² + Δt ν |D(u)|²   over the liquid alone.
//
// That leaves the surface free of stress and rigid motion untouched, at any step length. It runs between two
// projections, so it sees gravity already balanced by pressure.
//
// The viscous part of the pressure must be found together with the stress, or thick liquid would give way
// like a sponge. So u is also held to ∇·u = 0, by an augmented Lagrangian (Fortin and Glowinski 1983): the
// integrand gains ½ Δt λ (∇·u + e)², and each step makes one update of the multiplier e, which it leaves to
// the next.
#pragma once

#include "linear/multigrid.h"
#include "linear/pcg.h"
#include "liquid/particles/particle_store.h"
#include "liquid/sources/open_inlets.h"
#include "liquid/step_state.h"
#include "liquid/viscosity/viscous_coupling.h"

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

  /// `viscosity` is kinematic, in cells²/s; the greatest, if particles carry their own. `colliders` must
  /// outlive this.
  Viscosity(Device& device, Colliders& colliders, Span<StepState> state, float viscosity, float floorSlip);

  /// After the first projection: diffuses the projected flow, and adds the change to `forced` and to the
  /// bodies' loads.
  SolveResult diffuse(const RowSet& active, const ViscousFields& fields, const ParticleStore& particles,
                      const OpenInlets& inlets, std::span<FreeBody> bodies, float kickDuration);
  /// After the second: completes the projected flow where the liquid is too thin to have pressure.
  void keepThinFlow(const ViscousFields& fields);

  /// After solids have come or gone.
  void followColliders() { coupling_ = ViscousCoupling(*device_, *colliders_); }
  /// On each solid in the last step.
  std::vector<SpatialVector> wrenches() const { return coupling_.wrenches(); }

  /// The last answer, from which the next solve starts.
  void save(Record& record) const;
  void restore(const Record& record);

 private:
  ViscousSystem system() const;
  void selectRows(const RowSet& active, Floats fraction, bool needsMultigrid);
  void findCellViscosities(const ParticleStore& particles);
  void buildSystem(const ViscousFields& fields, const OpenInlets& inlets);
  Floats spreadKick(Floats fraction, Floats before, Floats projected);

  Device* device_;
  Colliders* colliders_;
  StepLengths step_;
  float viscosity_;
  float floorSlip_;
  RowSet rows_;
  std::array<Multigrid, 3> multigrids_;  ///< On the same rows.
  ViscousCoupling coupling_;
  Pcg pcg_;
  Buffer<Inlet> inlets_;
};

}  // namespace meniscus
