#pragma once

#include "liquid/solver.h"
#include "surface/surface_field.h"

namespace meniscus {

void reconstructSurface(Device& device, const Solver& solver, SurfaceField& surface);

}  // namespace meniscus
