#pragma once

#include <vector>

#include "geometry/shape_data.h"
#include "surface/host_field.h"

namespace meniscus {

struct WorldState;

/// A copy on the host of a world's surface field and flow. Lengths are in cells.
class HostLiquid {
 public:
  /// `solids` are the world's, in the host's memory.
  HostLiquid(WorldState& world, const Shapes& solids);

  const Field& field() const { return field_.view(); }
  const Shapes& solids() const { return solids_; }
  const Bounds& domain() const { return domain_; }

  bool isInSolid(vec3 point) const;
  /// Within the surface and outside the solids. The point must be in the domain.
  bool holds(vec3 point) const { return fieldAt(field(), point) < 0 && !isInSolid(point); }
  bool isAllAir(uint brick) const { return field_.isAllAir(brick); }

  /// The mean of the particles around the point or, where there are none, of the nearest. Zero far from any.
  vec3 velocityAt(vec3 point) const;
  /// Those that particles reach.
  std::vector<ivec3> wetCells() const;

 private:
  void gatherFlow(WorldState& world);
  uint cellNumber(ivec3 cell) const { return indexInMap(field().map, clampToRegion(cells_, cell)); }

  Shapes solids_;
  Bounds domain_;
  CellRegion cells_;
  HostField field_;
  std::vector<vec4> flow_;  ///< By cell of the field's tiles: weighted velocities, and their weight.
};

}  // namespace meniscus
