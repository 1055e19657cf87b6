#pragma once

#include <algorithm>

#include "geometry/free_body.h"
#include "geometry/shape_set.h"
#include "liquid/boundary/cut_cells.h"
#include "liquid/boundary/shape_bins.h"

namespace meniscus {

struct Mobility;
struct Wrench;

struct ColliderSettings {
  bool operator==(const ColliderSettings&) const = default;

  bool moves = false;
  float slip = 1;
  float roughness = -1;  ///< Negative where the law of the wall does not apply.
};

/// Lists the shapes as they stand, for ColliderSet::lists.
ShapeBins binsOfColliders(Device& device, const ShapeSet& shapes, const Bounds& domain);

/// The solids on the grid: their cut cells and their motions. Their poses are the ShapeSet's, which its owner
/// moves.
class Colliders {
 public:
  /// Of `walls`, the colliders are not read.
  Colliders(Device& device, const Tiles& tiles, const Container& walls, const ShapeSet& shapes,
            std::vector<ColliderSettings> settings, bool hasInlets);

  /// Once the shapes have been edited or have jumped: the bounds of those that are gone, new or elsewhere.
  /// `origins` are of those that keep their shapes.
  std::vector<Bounds> changesSinceCut(const Origins& origins) const;
  /// Follows them, and cuts the cells again.
  void assign(std::vector<ColliderSettings> settings, const Origins& origins, bool hasInlets);

  uint count() const { return settings_.size(); }
  const ShapeSet& shapes() const { return *shapes_; }
  bool moves(uint id) const { return settings_[id].moves; }
  bool anyMoves() const { return anyMoves_; }
  bool anyIsThin() const { return cut().thin.exist != 0; }
  const CutFields& cut() const { return cutCells_.fields(); }

  const Tiles& tiles() const { return *tiles_; }
  /// After tiles were added outside a sort, which may have moved the fields.
  void followTiles() { cutCells_.findFields(); }
  CellRegion regionAround(const Bounds& bounds, float margin) const {
    return meniscus::regionAround(cut().container, bounds, margin);
  }
  /// Around a collider as it stood when the cells were last cut.
  CellRegion regionOf(uint id, float margin) const { return regionAround(cutPoses_[id].bounds, margin); }

  /// For the coming step. Without this call, colliders stand still.
  void setMotions(std::vector<SolidMotion> motions);
  /// After a `kick` this waits for the device; but after `sendMotions`, only for the work before that.
  const std::vector<SolidMotion>& motions();
  void sendMotions();
  /// For the coming step. Other solids do not yield.
  void setMobilities(std::span<const FreeBody> bodies);
  Span<Mobility> mobilities() const;
  /// Changes the free bodies' motions on the device, by a wrench for each solid that acts for this long.
  void kick(Span<Wrench> wrenches, float duration);
  /// On faces: the flow that inlets and the sea bring through walls and colliders; null without them.
  Floats inletFlux() const { return inletFlux_; }

  /// Once the shapes have moved, lists them along their way from where the cells were cut. Those that yield
  /// most easily come first: thick before thin, free bodies by their mass, keyframed ones, and then all at
  /// rest. Returns the furthest that any point has moved.
  float listMovedShapes();
  /// By whole cells. The next `cutAgain` follows its walls.
  void moveDomain(const Bounds& domain);
  /// Cuts the cells again around those that have moved, and around the tiles that have come or gone.
  void cutAgain(std::span<const ivec3> changedTiles);

 private:
  ColliderSet view() const;
  bool hasMoved(uint id) const;
  float furthestTravel(uint id) const;

  Device* device_;
  const Tiles* tiles_;
  const ShapeSet* shapes_;
  std::vector<ColliderSettings> settings_;
  bool anyMoves_;
  std::vector<SolidMotion> motions_;
  bool isKicked_ = false;  ///< Since `motions_` was set.
  std::optional<Readback<SolidMotion>> kickedMotions_;
  Buffer<Mobility> mobilities_;
  std::vector<PlacedShape> cutPoses_;
  Buffer<PlacedShape> cutPosesOnDevice_;
  Buffer<SolidMotion> motionsOnDevice_;
  ShapeBins bins_;
  CutCells cutCells_;
  TileArray inletFlux_;
  std::vector<CellRegion> stirred_;  ///< Beside the solids that move.
};

}  // namespace meniscus
