// While velocity is being extrapolated, a face that holds exactly zero is unknown. Untouched memory is
// then unknown as well, and unknown neighbours drop out of a sum with no mask.
#if defined(MENISCUS_LIQUID_TRANSFER_KNOWN_FACES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_KNOWN_FACES_H
#undef MENISCUS_LIQUID_TRANSFER_KNOWN_FACES_H
#else
#define MENISCUS_LIQUID_TRANSFER_KNOWN_FACES_H
#endif

#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

inline FloatN asKnown(FloatN value) {
  const float knownZero = 1e-12f;
  return where(abs(value) < knownZero, FloatN(knownZero), value);
}

inline FloatN knownWhere(MaskN isKnown, FloatN value) { return where(isKnown, asKnown(value), FloatN(0.0f)); }

inline FloatN knownOr(FloatN value, FloatN fallback) { return where(value != 0.0f, value, fallback); }

END_LANE_KERNELS

#endif
