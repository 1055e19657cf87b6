#pragma once

#include "meniscus/view.h"
#include "render/camera/lens.h"
#include "sim/world_state.h"

namespace meniscus {

/// Paints over the `pixels` that `lens` took. The liquid is cut open at `target`, in cells.
OverlayLegend paintOverlay(WorldState& world, Overlay overlay, const Lens& lens, vec3 target, Uints pixels);

}  // namespace meniscus
