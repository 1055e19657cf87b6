// A scene's sea: what its keys come to where they are left out, and their ranges.
#pragma once

#include "meniscus/scene.h"

namespace meniscus {

// These are for a scene that has a sea.
std::vector<Side> sidesOfSea(const Scene& scene);
bool isSeaOnSide(const Scene& scene, Side side);
/// From the level to the bed.
double depthOfSea(const Scene& scene);
/// Whether the domain goes with a solid along an axis.
bool followsAlong(const Scene& scene, int axis);

bool hasHorizon(const Scene& scene);
void checkSea(const Scene& scene);

}  // namespace meniscus
