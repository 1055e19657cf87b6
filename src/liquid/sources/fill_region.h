#ifndef MENISCUS_LIQUID_SOURCES_FILL_REGION_H
#define MENISCUS_LIQUID_SOURCES_FILL_REGION_H

#include "liquid/boundary/container.h"
#include "liquid/particles/source_attributes.h"
#include "sea/waves.h"

BEGIN_KERNELS

struct FillSettings {
  vec3 velocity;
  float noise;  ///< The RMS speed of its eddies.
  float eddySize;
  SourceAttributes attributes;
};
BUFFER(FillSettingsList, FillSettings)

struct FillRegion {
  Container container;  ///< Closed, so that nothing starts beyond an open side.
  Shapes fills;
  ShapeLists lists;  ///< In rising order.
  ivec3 low;         ///< The box of cells that the fills touch.
  ivec3 size;
  Waves sea;
  uint hasSea;
  uint unused;
};

END_KERNELS

#endif
