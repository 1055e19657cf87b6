#ifndef MENISCUS_RENDER_CAUSTICS_APERTURE_H
#define MENISCUS_RENDER_CAUSTICS_APERTURE_H

#include "render/lights/lamps.h"

BEGIN_KERNELS

/// A regular grid of photons from one lamp. The sun's and a laser's are parallel, and the grid is of their
/// origins. The others share an origin, and the grid is of their directions, on a plane one unit ahead.
struct Aperture {
  vec3 origin;
  vec3 direction;
  vec3 alongRow;
  vec3 alongColumn;
  uvec2 size;
};

inline bool shinesParallel(IN(Lamp) lamp) { return lamp.kind == sunLamp || lamp.kind == laserLamp; }

inline float radiusOf(IN(Lamp) lamp) { return sqrt(areaOf(lamp) / pi); }

END_KERNELS

#endif
