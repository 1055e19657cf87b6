#pragma once

#include <map>
#include <set>

#include "device/index_set.h"
#include "geometry/shape_set.h"
#include "render/accel/top_level_builder.h"
#include "render/accel/traversal.h"

namespace meniscus {

/// What a device needs, beyond the field and the shapes, to trace rays against them: for a ray-tracing
/// pipeline its hierarchies, and otherwise a BVH over the solids.
class Accelerator {
 public:
  /// Only the first `boundedSolids` are traced. `solids` must outlive this.
  Accelerator(Device& device, const ShapeSet& solids, uint boundedSolids, std::set<uint> hidden = {});

  /// Follows the solids' poses, and the liquid if it has changed. The result holds until the next call.
  Acceleration update(const Field& liquid, bool hasLiquidChanged);

 private:
  void boxLiquid(const Field& liquid);
  RayInstance instanceOf(const PlacedShape& solid) const;

  Device* device_;
  RayHardware* hardware_;
  const ShapeSet* solids_;
  uint boundedSolids_;
  std::set<uint> hidden_;
  std::vector<uint> revisions_;  ///< Of the triangles that `meshes_` were built from.
  TopLevelBuilder topLevel_;

  Buffer<vec3> unitCorners_;
  std::unique_ptr<Hierarchy> unitBox_;  ///< Stretched over each primitive's bounds.
  std::map<uint, std::unique_ptr<Hierarchy>> meshes_;

  Uints boxed_;  ///< Which field's `crossed` the bricks were built from.
  std::unique_ptr<IndexSet> crossedBricks_;
  Buffer<uint> brickCorners_;
  std::unique_ptr<Hierarchy> bricks_;

  Buffer<Traced> traced_;
  std::unique_ptr<RayScene> scene_;
};

}  // namespace meniscus
