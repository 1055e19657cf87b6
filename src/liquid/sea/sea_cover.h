#ifndef MENISCUS_LIQUID_SEA_SEA_COVER_H
#define MENISCUS_LIQUID_SEA_SEA_COVER_H

#include "liquid/boundary/sites.h"
#include "sea/wave_motion.h"

BEGIN_KERNELS

/// Lighter particles cause currents along a sloping bank.
const float leastSeedShare = 0.1f;

/// The share of a site that is under the waves, were their level `level`.
inline float shareUnderWaves(IN(Waves) waves, float level, vec3 site) {
  if (abs(site.y - level) > waves.reach + 0.25f) return site.y < level ? 1.0f : 0.0f;
  float share = 0.5f + 2.0f * (level + elevationOf(waves, site.x, site.z, 0.0f) - site.y);
  if (share < leastSeedShare) return 0.0f;
  return share > 1.0f - leastSeedShare ? 1.0f
                                       : float(nearestUint(share * float(wholeSite))) / float(wholeSite);
}

END_KERNELS

#endif
