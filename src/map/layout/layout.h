// Where the tanks stand. Lengths are in layout units: about the least distance between two tanks.
//
// X and Y are arranged for the front view, where the map is read. Depth is added afterwards.
#pragma once

#include <glm/vec3.hpp>

#include "meniscus/map.h"

namespace meniscus::map {

/// The same graph always gives the same positions. Their centroid is the origin.
std::vector<glm::dvec3> layOut(const Graph& graph, MapLayout layout);

}  // namespace meniscus::map
