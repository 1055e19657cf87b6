#pragma once

#include "geometry/shape_set.h"
#include "linear/conjugate_gradient.h"
#include "liquid/boundary/cut_cells.h"

namespace meniscus {

struct Particles;
struct Wrench;

struct ColliderSettings {
  bool moves = false;
  float slip = 1;
};

/// The solids as the liquid meets them. Their poses are the ShapeSet's, which the owner moves.
class Colliders {
 public:
  Colliders(Device& device, const Grid& grid, Container container, const ShapeSet& shapes,
            std::vector<ColliderSettings> settings, bool hasInlets);

  const CutFields& cut() const { return cutCells_.fields(); }
  bool anyMoves() const { return std::ranges::any_of(settings_, &ColliderSettings::moves); }

  /// Nothing of the new grid is covered.
  void layOut(const Grid& grid);
  void cover(const CellRegion& wanted) { cutCells_.cover(wanted); }
  const CellRegion& covered() const { return cutCells_.covered(); }
  CellRegion regionAround(const Bounds& bounds, float margin) const {
    return cutCells_.regionAround(bounds, margin);
  }

  /// For the coming step. Without this call, solids stand still.
  void setMotions(std::vector<SolidMotion> motions);
  const std::vector<SolidMotion>& motions() const { return motions_; }

  /// On faces: the flow that solids bring with them, and inlets through them; null if there is neither.
  Floats flux() const { return flux_; }
  /// The free bodies' term of the pressure equation; empty if there are none.
  ExtraTerm bodyResponse(const Laplacian& matrix, Count cells);
  /// Changes the free bodies' motions.
  void takePressure(Floats pressure, float kickDuration);
  /// The force of the last pressure on each solid.
  std::vector<vec3> forces(Floats pressure);

  /// After the shapes' poses have changed: corrects particles' moves, and then cuts the cells again.
  void keepOut(const Particles& before, const Particles& after, Count count) const;
  void followShapes();

 private:
  struct Sweep {
    uint moved = 0;
    float furthest = 0;
  };

  /// Uploads the solids' order and their last poses.
  Sweep planSweep() const;
  bool hasMoved(uint solid) const;
  void noteMovingSolids();
  float travel(uint solid) const;
  void sumWrenches(Floats pressure);
  std::vector<CellRegion> regionsOfSolids(bool freeOnly) const;

  Device* device_;
  const ShapeSet* shapes_;
  std::vector<ColliderSettings> settings_;
  std::vector<SolidMotion> motions_;
  std::vector<PlacedShape> cutPoses_;  ///< Where each solid was when the cells were last cut.
  std::vector<CellRegion> changed_;    ///< Where the flux of moving solids may have changed.
  Buffer<PlacedShape> posesBefore_;
  Buffer<uint> sweepOrder_;
  Buffer<SolidMotion> motionsOnDevice_;
  CutCells cutCells_;
  Buffer<float> flux_;
  Buffer<CellRegion> regions_;
  Buffer<Wrench> tallies_;
  Buffer<Wrench> wrenches_;
};

}  // namespace meniscus
