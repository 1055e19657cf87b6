#pragma once

#include "liquid/probes/probes.h"
#include "liquid/sea/sea_boundary.h"
#include "liquid/sources/forces.h"
#include "liquid/sources/sources.h"
#include "sim/compiled_scene.h"
#include "sim/sleep.h"
#include "sim/tank_motion.h"
#include "surface/wetting.h"
#include "whitewater/diffuse_pool.h"

namespace meniscus {

/// Everything that moves, and the order in which it does.
struct Simulation {
  Simulation(Device& device, CompiledScene& compiled);

  /// Seconds. The scene's fixed step is shortened only where it would be unstable.
  double longestStep();
  /// Bounds on where particles can be during a step that begins now.
  Bounds reachOfLiquid(double duration) const;
  SolveResult step(double duration);
  /// Counts what there is as filled. A pre-roll ends with this.
  void openLedger();
  /// A sea's, by whole cells.
  void moveDomain(const Bounds& domain);

  // Changes between steps, in simulation_edits.cpp. Each wakes the liquid, and one that throws InputError
  // changes nothing.

  void edit(const SceneEdit& edit);
  /// The same but for the particles, which are about to be restored.
  void editForRestore(const SceneEdit& edit);
  /// Makes room for those that have jumped.
  void followSolids();
  /// These two return the volume, in the ledger's units.
  std::uint64_t addLiquid(Device& device, const Fill& fill);
  std::uint64_t removeLiquid(Device& device, const Shape& shape);

  CompiledScene* compiled;
  Solver solver;
  Probes probes;
  Regions drains;
  Sources sources;
  Forces forces;
  Wetting wetting;
  VolumeLedger ledger;
  std::optional<DiffusePool> whitewater;
  std::optional<SeaBoundary> sea;
  std::optional<TankMotion> tank;
  Sleep sleep;
  double time;

 private:
  std::vector<SolidMotion> predictMotions(double duration, double kickDuration);
  /// Returns how far the domain has moved.
  vec3 followSolid();
  void addStartingLiquid();
  Origins follow(const SceneEdit& edit);
  void declareAttributesFor(const LiquidHistory& earlier, double earlierViscosity);
  void sortAgain();
  void admitSea(double duration, vec3 shift);
};

}  // namespace meniscus
