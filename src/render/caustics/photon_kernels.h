// The CPU takes each photon through the stages of photon_flight.h in turn.
#ifndef MENISCUS_RENDER_CAUSTICS_PHOTON_KERNELS_H
#define MENISCUS_RENDER_CAUSTICS_PHOTON_KERNELS_H

#include "render/caustics/photon_flight.h"
#include "render/simd_ray_kernel.h"

BEGIN_RAY_CODE

/// Returns the band that flies next, or 0.
inline uint fly(IN(TracePhotonsArgs) args, uint item, uint band) {
  Photon photon;
  Flight flight;
  if (!launch(args, item, band, photon, flight)) return 0u;
  Photon waiting[mostWaitingPhotons];
  for (; flight.segment < mostPhotonSegments; ++flight.segment) {
    Hit hit = nextHitWithin(args.sceneView, photon.ray, reachOfRay(args.sceneView, photon.ray));
    dimPhoton(args, hit, photon, flight);
    depositPhoton(args, hit, photon, flight);
    PhotonBranch branch{};
    bool goesOn = turnAtShiny(args, hit, photon, branch, flight);
    if (goesOn && mustPart(args, photon, flight)) return wavelengthCount;
    if (branch.waits) waiting[flight.waitingCount++] = branch.photon;
    if (goesOn) continue;
    if (flight.waitingCount == 0u) return endFlight(args, flight);
    photon = waiting[--flight.waitingCount];
    flight.isMainWay = 0u;
  }
  flight.accounts.isCutShort = 1u;
  return endFlight(args, flight);
}

inline void tracePhotons(IN(TracePhotonsArgs) args, uint item) {
  for (uint band = wholeBand; band != 0u;) band = fly(args, item, band);
}
CPU_RAY_KERNEL(tracePhotons, TracePhotonsArgs, 1000)

END_RAY_CODE

#endif
