#pragma once

#include "sim/compiled_scene.h"

namespace meniscus {

/// What a camera frames unless told otherwise, in cells: the floor, and room for a splash above the highest
/// thing in the scene.
Bounds subjectOf(const CompiledScene& compiled);

}  // namespace meniscus
