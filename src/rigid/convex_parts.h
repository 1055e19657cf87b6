// Approximate convex decomposition of a mesh, for collisions. Lengths are in cells.
//
// The part whose hull stands furthest off its surface is cut in two, until none is a tenth of a cell off
// (after Mamou 2016). Of that surface's own plane and the part's three middle planes, the cut is the one that
// leaves the least volume of hulls.
#pragma once

#include <span>
#include <vector>

#include "geometry/shape_data.h"

namespace meniscus {

/// The corners of each part. There are at most 256 parts.
std::vector<std::vector<vec3>> convexPartsOf(std::span<const Triangle> triangles);

}  // namespace meniscus
