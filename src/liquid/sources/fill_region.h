#ifndef MENISCUS_LIQUID_SOURCES_FILL_REGION_H
#define MENISCUS_LIQUID_SOURCES_FILL_REGION_H

#include "liquid/boundary/container.h"

BEGIN_KERNELS

struct FillRegion {
  Container container;  ///< Closed, so that nothing starts beyond an open side.
  Shapes fills;
  Uints binStarts;  ///< Where each bin's fills start in `binned`, and then the end.
  Uints binned;     ///< In rising order within a bin.
  ivec3 low;        ///< The box of cells that the fills touch.
  ivec3 size;
  ivec3 bins;  ///< That box in cubes, each of which lists the fills that come near it.
  int binSize;
};

END_KERNELS

#endif
