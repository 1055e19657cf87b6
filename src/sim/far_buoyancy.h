#pragma once

#include "sim/compiled_scene.h"

namespace meniscus {

/// Floats whatever part of each free body is beyond the sea's sides on the undisturbed sea, for the coming
/// step. So a body that drifts out, or that the domain leaves behind, stays afloat.
void floatBodiesBeyondSides(CompiledScene& compiled, double time);

}  // namespace meniscus
