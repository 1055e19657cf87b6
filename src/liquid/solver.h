// The incompressible liquid: affine FLIP, APIC or FLIP on a staggered grid, in cell units. docs/equations.md
// gives what is solved, and docs/methods.md the limits.
//
// Between steps the particles are sorted and P2G is done. So a step is `project`, `extrapolate`, `g2p` and
// `sortAndP2g`; Simulation::step puts bodies and sources between them.
#pragma once

#include "liquid/adaptive/resampler.h"
#include "liquid/friction/wall_friction.h"
#include "liquid/particles/particle_store.h"
#include "liquid/pressure/projection.h"
#include "liquid/thin_walls/thin_transfer.h"
#include "meniscus/scene.h"

namespace meniscus {

struct CellSample;
struct FlipBlend;

inline bool hasAffine(Transfer transfer) { return transfer == Transfer::apic || transfer == Transfer::aflip; }
/// Whether particles take the grid's change of velocity.
inline bool hasChange(Transfer transfer) { return transfer == Transfer::flip || transfer == Transfer::aflip; }

inline bool operator==(const Bounds& a, const Bounds& b) { return a.low == b.low && a.high == b.high; }

struct SolverSettings {
  bool operator==(const SolverSettings&) const = default;

  Bounds domain{};
  uint openSides = 0;  ///< A bit for each Side.
  uint seaSides = 0;
  vec3 gravity{0};
  Transfer transfer = Transfer::aflip;
  float flipRatio = 0.95f;
  float pressureTolerance = 1e-3f;
  Cohesion cohesion;
  uint capacity = 0;         ///< The particles that there is room for at first.
  uint mostParticles = ~0u;  ///< Emitters add no more.
  std::vector<ColliderSettings> solids;
  ColliderSettings floor;

  float atmosphere = 0;  ///< Its pressure, over the density. With 0, trapped air collapses.
  bool hasInlets = false;
  bool isAdaptive = false;
};

/// What storage grows by.
struct UnitBytes {
  std::size_t particle = 0;
  std::size_t tile = 0;
};

/// What the caller does around G2P.
struct G2pContext {
  Reach reach{1, 2};  ///< Within which it then reads the velocity around a rank's own cells.
  /// Puts the solids in their poses of the step's end, unless they are there. A GPU makes the transfer
  /// meanwhile.
  std::function<void()> moveSolids;
  bool isNextTheSort = false;  ///< Before that it reads and changes no moved particle, but may add some.
};

class Solver {
 public:
  /// The caller appends particles, and then calls `sortAndP2g`.
  Solver(Device& device, const SolverSettings& settings, const ShapeSet& solids);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Returns the seconds for which forces act; see StepLength.
  float beginStep(float duration);
  void beginStep(float duration, float kickDuration);
  /// In a tank that moves, what the liquid feels in place of the settings' gravity. Before `beginStep`.
  void setGravity(vec3 gravity);
  vec3 gravity() const { return gravity_; }
  /// Of the last step.
  float duration() const { return step_.duration; }
  /// Gravity, surface tension, viscosity, pressure and wall friction. Viscous liquid hangs from `inlets`, and
  /// air passes through `drains`. Throws SolveError, but on a GPU only at the next wait.
  void project(const OpenInlets& inlets = {}, const Shapes& drains = {}, std::span<FreeBody> bodies = {},
               const Forcing& ofSea = {});
  void extrapolate();
  /// After that and any change to `velocity`, for reads in reach.
  void shareVelocity(Reach reach) const;
  /// Also advects the particles.
  void g2p(const G2pContext& context = {});
  /// Keeps other particles out of the solids as `g2p` does its own, and after it.
  void collide(const Particles& before, const Particles& after, Count count) const;
  /// Of the colours within each cell, in 1/s. After `beginStep`.
  void mix(float rate) const;
  /// Merges and splits the moved particles; see resampler.h.
  void resample(std::uint64_t firstId);
  const Resampler& resampler() const { return resampler_; }
  Resampler& resampler() { return resampler_; }
  /// How many all ranks would have if none were merged.
  std::uint64_t wholeParticles() const {
    return device_->ranks().sum(particles_.count() - mergedInStep_) + resampler_.mergedAway();
  }
  /// For a rank that holds nothing, and is about to be given its share. The next sort keeps it.
  void setBisection(const Bisection& bisection);
  /// After `transferredVelocity` has been changed.
  void shareTransferredVelocity() const {
    tiles_.halo().share(transferredVelocity(), 3, settings_.solids.empty() ? 2 : 3);
  }
  /// Also chooses the tiles, and cuts the cells around the solids that have moved. Waits for the device.
  void sortAndP2g();

  /// Between steps: lets particles be changed, added and removed in the moved set, until `sortAndP2g`.
  void reopen();
  /// The same, with other settings or solids; see displacement.h. `origins` are of the solids that keep their
  /// shapes. Returns the volume that had nowhere to go, in the ledger's units.
  std::uint64_t reopen(const SolverSettings& settings, const Origins& origins);
  /// Those alone, for a `restore` to follow.
  void configure(const SolverSettings& settings, const Origins& origins);

  /// While this is on, each projection keeps its cells.
  void keepCells(bool keeps);
  std::vector<CellSample> keptCells() const;

  /// Between steps. Whatever a step leaves for the next must be saved, in saved_state.cpp.
  void save(Record& record, Saved saved) const;
  /// Solids must be in their saved poses.
  void restore(const Record& record);

  Device& device() const { return *device_; }
  const SolverSettings& settings() const { return settings_; }
  UnitBytes unitBytes() const;
  /// `sortAndP2g` changes them, and may move every field.
  const Tiles& tiles() const { return tiles_; }
  Halo& halo() const { return tiles_.halo(); }
  Grid grid() const { return tiles_.grid(); }
  const Container& container() const { return colliders_.cut().container; }
  const RowSet& activeRows() const { return active_; }

  Span<StepState> stepState() const { return state_; }
  StepLengths stepLength() const { return memberOf(stepState(), &StepState::step); }
  const Projection& projection() const { return projection_; }
  /// As of the last `project`; null in a scene in which no room can fill.
  SealedRooms* rooms() { return projection_.rooms(); }
  /// The liquid's force and torque on each solid in the last step, about its motion's centre.
  std::vector<SpatialVector> colliderWrenches() const;
  const ParticleStore& particles() const { return particles_; }
  ParticleStore& particles() { return particles_; }
  const Colliders& colliders() const { return colliders_; }
  Colliders& colliders() { return colliders_; }

  /// The liquid's share of the open space around each cell.
  Floats fraction() const;
  /// The particles' velocity on the faces, before gravity and pressure.
  Floats transferredVelocity() const;
  /// What particles read, after `extrapolate`.
  Floats velocity() const;
  /// Its change in this step, for FLIP; else null.
  Floats velocityChange() const;

 private:
  static constexpr uint workspaceFields = 6;
  static_assert(workspaceFields >= PoissonSystem::workspaceFields);

  bool hasAffine() const { return meniscus::hasAffine(settings_.transfer); }
  bool hasChange() const { return meniscus::hasChange(settings_.transfer); }
  uint flowComponents() const { return hasChange() ? 6 : 3; }
  ProjectionSettings projectionSettings() const;
  void chooseWallTreatments();
  void sampleCells();
  FlipBlend flipBlend() const;
  vec2 flightRange() const;

  bool correctsBoundaryFraction() const;

  uint lids() const;

  FlowFields sortFields() const;
  bool onlyG2pMovesParticles() const;
  void gatherStrays();
  void chooseTiles();
  void sort();
  void p2g();
  P2gArgs p2gOf(const Particles& particles) const;
  void sumIntoWindows(const Particles& particles, const Permutation& gather);

  /// That saves memory, and costs passes that clear it. So a GPU that is alone gives each use fields of its
  /// own.
  bool sharesWorkspace() const { return device_->readsAtOnce(); }
  uint activeComponents() const;
  /// For P2G's sums, friction's impulses and the extrapolated velocity, in turn.
  Floats scratch(uint component = 0) const;
  Floats shift() const;
  Floats extrapolatedVelocity() const { return scratch(); }
  /// The fraction that places the surface; see boundary_fraction_kernels.h.
  Floats correctedFraction() const;
  void correctBoundaryFraction();
  /// The same after the projection has released cells and filled voids; and its flags, of release_kernels.h.
  Floats projectedFraction() const;
  Floats released() const;

  Device* device_;
  SolverSettings settings_;
  vec3 gravity_;
  Buffer<StepState> state_;
  Tiles tiles_;
  ParticleStore particles_;
  Resampler resampler_;
  uint mergedInStep_ = 0;  ///< Or otherwise marked as removed by the solver itself.
  bool isBisectionSet_ = false;
  RowSet active_;
  Colliders colliders_;
  std::optional<ThinTransfer> thinTransfer_;
  float solidTravel_ = 0;  ///< The furthest that any point of a solid has moved in this step.
  /// If it is shared, it holds in turn P2G's sums, the pressure equation, the extrapolated velocity and the
  /// density shift. The first three find it zeroed.
  TileArray workspace_;
  Buffer<vec2> windows_;  ///< For P2G on a GPU.
  Projection projection_;
  std::optional<WallFriction> friction_;

  std::optional<Buffer<CellSample>> keptCells_;
  StepLength step_{};  ///< The present one, and between steps the last.
};

}  // namespace meniscus
