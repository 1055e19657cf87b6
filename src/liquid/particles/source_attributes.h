// What a particle takes from its source. A scene carries each only if its sources differ in it.
#ifndef MENISCUS_LIQUID_PARTICLES_SOURCE_ATTRIBUTES_H
#define MENISCUS_LIQUID_PARTICLES_SOURCE_ATTRIBUTES_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct SourceAttributes {
  /// The absorption of its coloured part, in 1/m, times that part's share; and then the share. The rest is
  /// the scene's liquid, whose colour a picture may still change.
  vec4 dye;
  float viscosity;
  float birth;  ///< Its time.
  uint source;
};

const uint carriesDye = 1u;
const uint carriesViscosity = 2u;
const uint carriesBirth = 4u;
const uint carriesSource = 8u;

struct SourceStreams {
  Floats dye;
  Floats dyeShare;
  Floats viscosity;
  Floats birth;
  Uints source;
  uint stride;
  uint carried;
};

inline vec4 dyeOf(IN(SourceStreams) streams, uint particle) {
  return vec4(loadVector(streams.dye, streams.stride, particle), streams.dyeShare.at[particle]);
}

inline void setDye(IN(SourceStreams) streams, uint particle, vec4 dye) {
  storeVector(streams.dye, streams.stride, particle, vec3(dye));
  streams.dyeShare.at[particle] = dye.w;
}

inline void setSourceAttributes(IN(SourceStreams) streams, uint particle, IN(SourceAttributes) values) {
  if ((streams.carried & carriesDye) != 0u) setDye(streams, particle, values.dye);
  if ((streams.carried & carriesViscosity) != 0u) streams.viscosity.at[particle] = values.viscosity;
  if ((streams.carried & carriesBirth) != 0u) streams.birth.at[particle] = values.birth;
  if ((streams.carried & carriesSource) != 0u) streams.source.at[particle] = values.source;
}

END_KERNELS

#endif
