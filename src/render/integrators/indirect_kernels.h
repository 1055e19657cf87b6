// Ambient light: one random walk from each pixel's footing, by way of any surfaces and scattering media.
//
// A walk finds the sky and glowing solids by chance, and asks for the lamps' light wherever it scatters. No
// shadow ray can leave a medium, so a walk that has scattered in one asks as it comes out into the air, as if
// that boundary were matte. The lamp's power enters whole, but spread over all the refracted directions.
#ifndef MENISCUS_RENDER_INTEGRATORS_INDIRECT_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_INDIRECT_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
#include "render/integrators/reservoir.h"
#include "render/lights/lighting.h"
#include "render/materials/specular.h"
#include "render/simd_ray_kernel.h"

BEGIN_KERNELS

struct GatherAmbientArgs {
  Scenery scenery;
  Lighting lighting;
  Footings footings;
  Exposures exposures;
  Reservoirs reservoirs;
  PowerLedger ledger;
  uint width;
  uint pass;
  uint resamples;  ///< Leaves the light that other pixels can share in `reservoirs`, and not in `exposures`.
};

END_KERNELS
BEGIN_RAY_CODE

struct Wanderer {
  Ray ray;
  Spectrum throughput;
  Spectrum light;
  bool isFromMurk;
  uint random;
};

inline void crossBoundary(IN(Scenery) scenery, IN(Hit) hit, IN(Contact) contact, INOUT(Wanderer) walk) {
  Fork fork =
      forkAt(scenery.optics, walk.ray, contact, mediumBeyond(scenery, walk.ray, hit, contact), wholeBand);
  walk.ray = nextRandom(walk.random) < fork.reflectance ? fork.reflected : fork.refracted;
}

/// Moves on from a hit, which is nothing where a medium scatters. False if the walk ends.
inline bool turnAt(IN(GatherAmbientArgs) args, IN(Hit) hit, INOUT(Wanderer) walk) {
  IN(Scenery) scenery = args.scenery;
  uint medium = walk.ray.medium;
  Contact contact = speckAt(walk.ray.origin + hit.distance * walk.ray.direction);
  if (hit.what != nothing) contact = contactAt(scenery, walk.ray, hit);
  uint kind = finishKindOf(scenery, hit);
  bool asksLamps = true;
  if (hit.what == nothing) {
    walk.ray.origin = contact.point;
    walk.ray.direction = anyDirection(nextRandomPair(walk.random));
    walk.isFromMurk = true;
  } else if (kind == emissiveFinish) {
    walk.light += tinted(scenery.optics.palette, walk.throughput, emissionAt(scenery, hit, contact, medium));
    return false;
  } else if (kind == metalFinish) {
    meetMetal(scenery, hit, contact, nextRandomPair(walk.random), walk.ray, walk.throughput);
    asksLamps = false;
  } else if (kind == clearFinish) {
    crossBoundary(scenery, hit, contact, walk);
    asksLamps = walk.isFromMurk && medium != airMedium && walk.ray.medium == airMedium;
    contact.normal = -contact.normal;
    contact.shadingNormal = -contact.shadingNormal;
  } else {
    walk.throughput = tinted(scenery.optics.palette, walk.throughput, albedoAt(scenery, hit, contact.point));
    walk.light +=
        times(walk.throughput, causticLight(scenery, args.lighting.caustics, hit, contact, medium, true));
    vec3 direction = cosineDirection(contact.shadingNormal, nextRandomPair(walk.random));
    walk.ray = rayFrom(contact.point, contact.normal, direction, medium);
    walk.isFromMurk = false;
  }
  if (asksLamps) {
    vec2 place = nextRandomPair(walk.random);
    walk.light += times(walk.throughput, directLight(scenery, args.lighting.lamps, contact, matteLobe(),
                                                     walk.ray.medium, place));
  }
  return survives(walk.throughput, 0.5f, walk.random);
}

inline Ray rayOnFrom(IN(Footing) footing, vec2 random) {
  if (isMatte(footing.lobe))
    return rayFrom(footing.point, footing.normal, cosineDirection(footing.shadingNormal, random),
                   footing.medium);
  Ray incoming = {footing.point, footing.lobe.incoming, footing.medium};
  Contact contact = {footing.point, footing.normal, footing.shadingNormal, mat3(0.0f)};
  return mirrorAt(incoming, contact, footing.lobe.roughness, random).ray;
}

inline void gatherAmbient(IN(GatherAmbientArgs) args, uint pixel) {
  const int mostSteps = 1024;
  IN(Scenery) scenery = args.scenery;
  Footing footing = args.footings.at[pixel];
  bool mayShare = args.resamples != 0u && footing.isBare != 0u;
  if (args.resamples != 0u) args.reservoirs.at[pixel].candidates = 0.0f;
  Wanderer walk = {{footing.point, vec3(0.0f, 1.0f, 0.0f), footing.medium},
                   evenSpectrum(1.0f),
                   evenSpectrum(0.0f),
                   false,
                   scramble(scramble(pixel) ^ args.pass)};
  // What is seen faintly under water is not worth a walk in every pixel.
  float luck = mayShare ? 1.0f : luckOf(footing.weight, footing.isBare != 0u ? 0.02f : 0.25f, walk.random);
  if (luck == 0.0f || footing.weight <= 0.0f) return;

  bool startsInMurk = footing.normal == vec3(0.0f);
  if (!startsInMurk) {
    vec2 turn = evenPoint(uvec2(pixel % args.width, pixel / args.width), args.pass);
    walk.ray = rayOnFrom(footing, turn);
  }
  Reservoir found = {
      walk.ray.origin, footing.shadingNormal, {walk.ray.direction, vec3(0.0f)}, vec3(0.0f), 1.0f};
  bool isShareable = mayShare;

  for (int step = 0;; ++step) {
    float scattering = scenery.optics.media.at[walk.ray.medium].scattering;
    float freePath = scattering > 0.0f ? -log(1.0f - nextRandom(walk.random)) / scattering : farAway;
    Hit hit = nextHitWithin(scenery, walk.ray, step == 0 && startsInMurk ? 0.0f : freePath);
    if (scenery.optics.media.at[walk.ray.medium].dims != 0u) {
      walk.throughput =
          fadedBy(walk.throughput,
                  Spectrum(scenery.optics.media.at[walk.ray.medium].absorption) * min(hit.distance, 1e15f));
    }
    if (hit.distance == farAway) {
      walk.light += tinted(scenery.optics.palette, walk.throughput,
                           skyRadiance(args.lighting.sky, walk.ray.direction, true));
      break;
    }
    if (step == 0 && mayShare) {
      // A mirror or a window looks different from elsewhere.
      uint kind = finishKindOf(scenery, hit);
      isShareable = kind == diffuseFinish || kind == emissiveFinish;
      found.source.place = walk.ray.origin + hit.distance * walk.ray.direction;
      found.source.normal = dot(hit.normal, walk.ray.direction) > 0.0f ? -hit.normal : hit.normal;
    }
    if (!turnAt(args, hit, walk)) break;
    if (step == mostSteps) {
      countCutPath(args.ledger, pixel);
      break;
    }
  }

  vec3 light = colorOf(scenery.optics.palette, walk.light);
  if (isShareable) found.light = light;
  if (mayShare) args.reservoirs.at[pixel] = found;
  args.exposures.at[pixel].ambient += footing.weight / luck * vec4(light - found.light, 1.0f);
}
RAY_TWINNED_KERNEL(gatherAmbient, GatherAmbientArgs, 1000)

END_RAY_CODE

#endif
