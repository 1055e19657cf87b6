#pragma once

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

/// Makes every sheet a solid wall, half of it on each side, with mitred corners and square edges.
void thickenSheets(RepairedMesh& mesh, float thickness);

}  // namespace meniscus
