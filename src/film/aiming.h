#pragma once

#include "film/lens.h"
#include "geometry/bounds.h"
#include "meniscus/scene.h"

namespace meniscus {

/// Frames `subject`, in cells, unless the camera says otherwise.
Lens aimLens(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell);

}  // namespace meniscus
