#pragma once

#include <span>
#include <vector>

#include "grid/tiles.h"
#include "liquid/boundary/cut_fields.h"

namespace meniscus {

/// The cells of the domain, and those that stencils reach behind its walls, within `margin` of some bounds.
CellRegion regionAround(const Container& container, const Bounds& bounds, float margin);

class CutCells {
 public:
  /// `tiles` must outlive this.
  CutCells(Device& device, const Tiles& tiles, const Container& container, bool hasThinWalls);

  const CutFields& fields() const { return fields_; }
  void setLists(const ShapeLists& lists) { fields_.container.colliders.lists = lists; }

  /// Only where there were some, and are. `numbers` are the new ones of those that the fields name.
  void setColliders(const ColliderSet& colliders, const std::vector<uint>& numbers);
  void setDomain(const Bounds& domain) { fields_.container.domain = domain; }

  /// Follows the tiles that have come or gone, and the solids that have moved within `stirred`. The fields
  /// are then as if all had been cut afresh.
  void update(std::span<const ivec3> changes, std::span<const CellRegion> stirred,
              std::span<const PlacedShape> solids);

  void findFields();

 private:
  void cut(Count cells);

  Device* device_;
  const Tiles* tiles_;
  TileArray shares_;  ///< The open areas, and then the open share.
  Buffer<float> weightOfSites_;
  TileArray ofSolids_;  ///< These two hold the fields that only solids need.
  TileArray fourWords_;
  Buffer<uint> octants_;
  CutFields fields_;
};

}  // namespace meniscus
