#pragma once

#include <algorithm>

#include "geometry/shape_set.h"
#include "liquid/boundary/cut_cells.h"

namespace meniscus {

struct ColliderSettings {
  bool moves = false;
  float slip = 1;
};

/// The solids on the grid: their cut cells, their motions and the flux that they carry. Their poses are the
/// ShapeSet's, which its owner moves.
class Colliders {
 public:
  /// Of `walls`, only the extent and the open sides are read.
  Colliders(Device& device, const Grid& grid, const Container& walls, const ShapeSet& shapes,
            std::vector<ColliderSettings> settings, bool hasInlets);

  uint count() const { return settings_.size(); }
  bool anyMoves() const { return std::ranges::any_of(settings_, &ColliderSettings::moves); }
  const CutFields& cut() const { return cutCells_.fields(); }

  /// Nothing of the new grid is covered.
  void layOut(const Grid& grid);
  void cover(const CellRegion& wanted) { cutCells_.cover(wanted); }
  const CellRegion& covered() const { return cutCells_.covered(); }
  CellRegion regionAround(const Bounds& bounds, float margin) const {
    return cutCells_.regionAround(bounds, margin);
  }
  /// Around a collider as it stood when the cells were last cut.
  CellRegion regionOf(uint id, float margin) const { return regionAround(cutPoses_[id].bounds, margin); }

  /// For the coming step, with the flux that follows from them. Without this call, colliders stand still.
  void setMotions(std::vector<SolidMotion> motions);
  /// After the pressure solve, which is all that reads the flux.
  void correctMotions(std::vector<SolidMotion> motions);
  const std::vector<SolidMotion>& motions() const { return motions_; }
  /// On faces: the flow that colliders bring with them, and inlets through them; null if there is neither.
  Floats flux() const { return flux_; }

  /// These two compare a collider's pose with that at which the cells were last cut.
  bool hasMoved(uint id) const;
  float furthestTravel(uint id) const;
  /// Cuts the cells again around those that have moved.
  void followShapes();

 private:
  void noteMovingColliders();

  Device* device_;
  const ShapeSet* shapes_;
  std::vector<ColliderSettings> settings_;
  std::vector<SolidMotion> motions_;
  std::vector<PlacedShape> cutPoses_;
  std::vector<CellRegion> changed_;  ///< Where the flux of moving colliders may have changed.
  Buffer<PlacedShape> cutPosesOnDevice_;
  Buffer<SolidMotion> motionsOnDevice_;
  CutCells cutCells_;
  Buffer<float> flux_;
};

}  // namespace meniscus
