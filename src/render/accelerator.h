#pragma once

#include "geometry/shape_set.h"
#include "render/traversal.h"

namespace meniscus {

/// What a device needs, beyond the field and the shapes, to trace rays against them.
class Accelerator {
 public:
  /// Only the first `boundedSolids` are traced. `solids` must outlive this.
  Accelerator(Device& /*device*/, const ShapeSet& /*solids*/, uint /*boundedSolids*/) {}

  /// Follows the solids' poses, and the liquid if it has changed. The result holds until the next call.
  Acceleration update(const Field& /*liquid*/, bool /*hasLiquidChanged*/) { return view_; }

 private:
  Acceleration view_{};
};

}  // namespace meniscus
