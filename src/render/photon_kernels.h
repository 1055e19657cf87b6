// Sunlight that reaches a diffuse surface by way of water or glass. Direct sunlight is the camera paths'
// to find, so nothing is counted twice.
#ifndef MENISCUS_RENDER_PHOTON_KERNELS_H
#define MENISCUS_RENDER_PHOTON_KERNELS_H

#include "render/caustic_map.h"
#include "render/scenery.h"

BEGIN_KERNELS

/// Parallel photons on a regular grid across the beam.
struct Beam {
  vec3 corner;
  vec3 alongRow;
  vec3 alongColumn;
  vec3 direction;
  uint rowLength;
  uint count;
};

struct TracePhotonsArgs {
  Scenery scenery;
  CausticMap map;
  Uints lostPhotons;
  Beam beam;
};

inline void tracePhotons(IN(TracePhotonsArgs) args, uint photon) {
  const int mostBoundaries = 16;
  // A faint reflection is dropped or followed at random; the main ray of a photon is never left to chance.
  const float faint = 0.1f;
  ivec2 place = ivec2(photon % args.beam.rowLength, photon / args.beam.rowLength);
  Ray ray = {args.beam.corner + float(place.x) * args.beam.alongRow + float(place.y) * args.beam.alongColumn,
             args.beam.direction, airMedium};
  vec3 power = vec3(1.0f);
  Ray waiting = ray;
  vec3 waitingPower = vec3(0.0f);
  uint random = photon;

  for (int boundaries = 0; boundaries < mostBoundaries; ++boundaries) {
    Hit hit = nextHit(args.scenery, ray);
    power *= transmittance(ray.medium, args.scenery.absorption, hit.distance);
    if (isClear(args.scenery, hit)) {
      Fork fork = forkAt(args.scenery, ray, hit);
      float chance = nextRandom(random);
      if (waitingPower == vec3(0.0f) && fork.reflectance < faint) {
        if (chance * faint < fork.reflectance) waitingPower = faint * power;
        waiting = fork.reflected;
        power *= 1.0f - fork.reflectance;
        ray = fork.refracted;
      } else {
        ray = chance < fork.reflectance ? fork.reflected : fork.refracted;
      }
      continue;
    }
    if (boundaries > 0 && hit.what != nothing) {
      vec3 point = ray.origin + hit.distance * ray.direction;
      if (hit.what == ground) point.y = 0.0f;
      if (!deposit(args.map, point, power)) atomicAdd(args.lostPhotons.at[0], 1u);
    }
    if (waitingPower == vec3(0.0f)) return;
    ray = waiting;
    power = waitingPower;
    waitingPower = vec3(0.0f);
  }
}
RAY_KERNEL(tracePhotons, TracePhotonsArgs, 1000)

END_KERNELS

#endif
