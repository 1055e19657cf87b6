#pragma once

#include "liquid/solver.h"
#include "surface/dye_field.h"
#include "surface/sea_displacement.h"
#include "surface/surface_field.h"

namespace meniscus {

struct Ellipsoids;
struct LiquidView;

/// From a solver's particles to the field of their surface. docs/surface.md gives the method and its limits.
class Reconstruction {
 public:
  /// The solver must outlive this.
  Reconstruction(Device& device, const Solver& solver, SurfaceKernel kernel, float smoothing = 0);

  /// Beside the solver's, were every brick to have nodes.
  static UnitBytes unitBytes(SurfaceKernel kernel);

  /// How far from its own a rank must have ghost particles for `update`.
  static constexpr int ghostReach = 4;

  /// Between the solver's steps.
  void update(const SeaDisplacement* sea = nullptr);
  SurfaceField& field() { return field_; }
  /// Built when first asked for after an update.
  DyeField dye();

 private:
  void keepOwnBricks(Uints flags) const;
  void shareNodes();
  void smooth(const LiquidView& liquid);
  void restoreDrops(const LiquidView& liquid);
  void chooseBricks(const LiquidView& liquid);
  void partAtThinWalls(const LiquidView& body, const Ellipsoids& ellipsoids);
  void fillIsotropic(const LiquidView& liquid);
  void fillAnisotropic(const LiquidView& liquid);

  Device* device_;
  const Solver* solver_;
  SurfaceKernel kernel_;
  float smoothing_;
  bool isOnCpu_;
  SurfaceField field_;
  Buffer<uint> isReached_;
  Buffer<uint> scratch_;  ///< A word for each cell.
  Buffer<vec4> dyes_;
  bool isDyeCurrent_ = false;
  int margin_ = 0;  ///< See SeaDisplacement.

  // Empty for the isotropic kernel.
  Buffer<float> thinShare_;
  Buffer<uint> ellipsoidSlots_;
  Buffer<float> ellipsoidStreams_;
  TileArray bodyFraction_;  ///< Zero between updates.
};

}  // namespace meniscus
