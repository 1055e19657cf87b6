// Indirect lighting: one random walk from each pixel's gather point, with next-event estimation at each
// scattering vertex, free-path sampling in media and Russian roulette. Emissive solids and the sky are found
// by BSDF sampling alone.
//
// A shadow ray cannot pass a refracting boundary. So a walk that has scattered inside a medium samples the
// lamps as it comes out into the air, as if that boundary were Lambertian. The lamp's power enters whole, but
// spread over all the refracted directions.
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

struct GatherIndirectArgs {
  SceneView sceneView;
  Lighting lighting;
  GatherPoints gatherPoints;
  Film film;
  Reservoirs reservoirs;
  PowerLedger ledger;
  uint width;
  uint pass;
  uint resamples;  ///< Leaves the light that other pixels can share in `reservoirs`, and not in `film`.
};

END_KERNELS
BEGIN_RAY_CODE

struct RandomWalk {
  Ray ray;
  Spectrum throughput;
  Spectrum light;
  bool isFromMedium;
  uint random;
};

inline void crossBoundary(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) interaction,
                          INOUT(RandomWalk) walk) {
  FresnelSplit fork = fresnelSplitAt(sceneView.optics, walk.ray, interaction,
                                     mediumBeyond(sceneView, walk.ray, hit, interaction), wholeBand);
  walk.ray = nextRandom(walk.random) < fork.reflectance ? fork.reflected : fork.refracted;
}

/// Moves on from a hit, which is nothing where a medium scatters. False if the walk ends.
inline bool turnAt(IN(GatherIndirectArgs) args, IN(Hit) hit, INOUT(RandomWalk) walk) {
  IN(SceneView) sceneView = args.sceneView;
  uint medium = walk.ray.medium;
  Interaction interaction = mediumInteractionAt(walk.ray.origin + hit.distance * walk.ray.direction);
  if (hit.what != nothing) interaction = interactionAt(sceneView, walk.ray, hit);
  uint kind = materialKindOf(sceneView, hit);
  bool asksLamps = true;
  if (hit.what == nothing) {
    walk.ray.origin = interaction.point;
    walk.ray.direction = anyDirection(nextRandomPair(walk.random));
    walk.isFromMedium = true;
  } else if (kind == emissiveMaterial) {
    walk.light +=
        tinted(sceneView.optics.palette, walk.throughput, emissionAt(sceneView, hit, interaction, medium));
    return false;
  } else if (kind == conductorMaterial) {
    meetMetal(sceneView, hit, interaction, nextRandomPair(walk.random), walk.ray, walk.throughput);
    asksLamps = false;
  } else if (kind == dielectricMaterial) {
    crossBoundary(sceneView, hit, interaction, walk);
    asksLamps = walk.isFromMedium && medium != airMedium && walk.ray.medium == airMedium;
    interaction.normal = -interaction.normal;
    interaction.shadingNormal = -interaction.shadingNormal;
  } else {
    walk.throughput =
        tinted(sceneView.optics.palette, walk.throughput, albedoAt(sceneView, hit, interaction.point));
    walk.light += times(walk.throughput,
                        causticLight(sceneView, args.lighting.caustics, hit, interaction, medium, true));
    vec3 direction = cosineDirection(interaction.shadingNormal, nextRandomPair(walk.random));
    walk.ray = rayFrom(interaction.point, interaction.normal, direction, medium);
    walk.isFromMedium = false;
  }
  if (asksLamps) {
    vec2 place = nextRandomPair(walk.random);
    walk.light += times(walk.throughput, directLight(sceneView, args.lighting.lamps, interaction,
                                                     lambertianBsdf(), walk.ray.medium, place));
  }
  return survives(walk.throughput, 0.5f, walk.random);
}

inline Ray rayOnFrom(IN(GatherPoint) gatherPoint, vec2 random) {
  if (isLambertian(gatherPoint.bsdf))
    return rayFrom(gatherPoint.point, gatherPoint.normal, cosineDirection(gatherPoint.shadingNormal, random),
                   gatherPoint.medium);
  Ray incoming = {gatherPoint.point, gatherPoint.bsdf.incoming, gatherPoint.medium};
  Interaction interaction = {gatherPoint.point, gatherPoint.normal, gatherPoint.shadingNormal, mat3(0.0f)};
  return mirrorAt(incoming, interaction, gatherPoint.bsdf.roughness, random).ray;
}

inline void gatherIndirect(IN(GatherIndirectArgs) args, uint pixel) {
  const int mostSteps = 1024;
  IN(SceneView) sceneView = args.sceneView;
  GatherPoint gatherPoint = args.gatherPoints.at[pixel];
  bool mayShare = args.resamples != 0u && gatherPoint.isPrimary != 0u;
  if (args.resamples != 0u) args.reservoirs.at[pixel].candidates = 0.0f;
  RandomWalk walk = {{gatherPoint.point, vec3(0.0f, 1.0f, 0.0f), gatherPoint.medium},
                     evenSpectrum(1.0f),
                     evenSpectrum(0.0f),
                     false,
                     scramble(scramble(pixel) ^ args.pass)};
  // What is seen faintly under water is not worth a walk in every pixel.
  float survival = mayShare ? 1.0f
                            : russianRoulette(gatherPoint.weight, gatherPoint.isPrimary != 0u ? 0.02f : 0.25f,
                                              walk.random);
  if (survival == 0.0f || gatherPoint.weight <= 0.0f) return;

  bool startsInMedium = gatherPoint.normal == vec3(0.0f);
  if (!startsInMedium) {
    vec2 turn = evenPoint(uvec2(pixel % args.width, pixel / args.width), args.pass);
    walk.ray = rayOnFrom(gatherPoint, turn);
  }
  Reservoir found = {
      walk.ray.origin, gatherPoint.shadingNormal, {walk.ray.direction, vec3(0.0f)}, vec3(0.0f), 1.0f};
  bool isShareable = mayShare;

  for (int step = 0;; ++step) {
    float scattering = sceneView.optics.media.at[walk.ray.medium].scattering;
    float freePath = scattering > 0.0f ? -log(1.0f - nextRandom(walk.random)) / scattering : farAway;
    Hit hit = nextHitWithin(sceneView, walk.ray, step == 0 && startsInMedium ? 0.0f : freePath);
    if (sceneView.optics.media.at[walk.ray.medium].dims != 0u || isDyed(sceneView, walk.ray.medium))
      walk.throughput = fadedBy(walk.throughput, absorptionAlong(sceneView, walk.ray, hit.distance));
    if (hit.distance == farAway) {
      walk.light += tinted(sceneView.optics.palette, walk.throughput,
                           skyRadiance(args.lighting.sky, walk.ray.direction, true));
      break;
    }
    if (step == 0 && mayShare) {
      // A mirror or a window looks different from elsewhere.
      uint kind = materialKindOf(sceneView, hit);
      isShareable = kind == diffuseMaterial || kind == emissiveMaterial;
      found.source.place = walk.ray.origin + hit.distance * walk.ray.direction;
      found.source.normal = dot(hit.normal, walk.ray.direction) > 0.0f ? -hit.normal : hit.normal;
    }
    if (!turnAt(args, hit, walk)) break;
    if (step == mostSteps) {
      countCutPath(args.ledger, pixel);
      break;
    }
  }

  vec3 light = colorOf(sceneView.optics.palette, walk.light);
  if (isShareable) found.light = light;
  if (mayShare) args.reservoirs.at[pixel] = found;
  args.film.at[pixel].indirect += gatherPoint.weight / survival * vec4(light - found.light, 1.0f);
}
SIMD_RAY_KERNEL(gatherIndirect, GatherIndirectArgs, 1000)

END_RAY_CODE

#endif
