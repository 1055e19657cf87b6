// What tells, for the step's length, how a particle has just moved.
#ifndef MENISCUS_LIQUID_PARTICLES_FLOW_FIELDS_H
#define MENISCUS_LIQUID_PARTICLES_FLOW_FIELDS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Of the step that moved the particles.
struct FlowFields {
  Floats fraction;
  Floats solidDistance;  ///< Read if hasSolids.
  float flyingFraction;  ///< A particle that left a cell with less was in free flight.
  uint hasSolids;
};

END_KERNELS

#endif
