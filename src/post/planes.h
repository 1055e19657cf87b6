// A picture with each quantity in a plane of its own, for lane kernels.
#ifndef MENISCUS_POST_PLANES_H
#define MENISCUS_POST_PLANES_H

#include "render/film/pixels.h"

BEGIN_KERNELS

/// Zeros before and after every row, so that the widest stencil needs no test.
const int planeMargin = 40;

struct PlaneLayout {
  ivec2 size;
  uint itemsPerRow;  ///< The width, rounded up to a multiple of 8.
  uint planeSize;
};

inline uint indexInPlane(IN(PlaneLayout) planes, ivec2 place) {
  return uint(planeMargin + place.x + place.y * (int(planes.itemsPerRow) + planeMargin));
}

// The planes of the indirect light.
const uint indirectColorPlane = 0u;  ///< And the next two.
const uint indirectWeightPlane = 3u;
const uint indirectVariancePlane = 4u;  ///< Of the colour's brightness.
const uint indirectPlanes = 5u;

// The planes that tell surfaces apart.
const uint featureNormalPlane = 0u;  ///< And the next two.
const uint featurePointPlane = 3u;   ///< And the next two.
const uint featureStrictnessPlane = 6u;
const uint featurePlanes = 7u;

END_KERNELS

#endif
