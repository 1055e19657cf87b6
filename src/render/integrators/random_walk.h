// Indirect lighting: one random walk from each pixel's gather point, with next-event estimation at each
// scattering vertex, free-path sampling in media and Russian roulette. Emissive solids and the sky are found
// by BSDF sampling alone.
//
// A shadow ray cannot pass a refracting boundary. So a walk that has scattered inside a medium samples the
// lamps as it comes out into the air, as if that boundary were Lambertian. The lamp's power enters whole, but
// spread over all the refracted directions.
#ifndef MENISCUS_RENDER_INTEGRATORS_RANDOM_WALK_H
#define MENISCUS_RENDER_INTEGRATORS_RANDOM_WALK_H

#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
#include "render/integrators/ray_task.h"
#include "render/integrators/shadow_task.h"
#include "render/materials/specular.h"

BEGIN_KERNELS

struct GatherIndirectArgs {
  SceneView sceneView;
  Lighting lighting;
  GatherPoints gatherPoints;
  LightSinks sinks;
  PowerLedger ledger;
  uint width;
  uint pass;
  uint resamples;  ///< Leaves the light that other pixels can share in the reservoirs, and not in the film.
};

const uint mostWalkSteps = 1024u;

END_KERNELS
BEGIN_RAY_CODE

struct RandomWalk {
  Spectrum throughput;
  uint pixel;
  uint random;
  uint step;
  uint turnsInMedium;  ///< Since it first scattered there, and the last diffuse surface.
  uint sink;
  float weight;  ///< Of its light in that sink.
};

/// Then the vertices in a dense liquid must ask the lamps too.
inline bool isAnyLampSunk(IN(GatherIndirectArgs) args) {
  bool isSunk = false;
  for (uint lamp = 0u; lamp < args.lighting.lamps.count; ++lamp) {
    vec3 position = args.lighting.lamps.list.at[lamp].position;
    isSunk = isSunk || (args.lighting.lamps.list.at[lamp].kind != sunLamp &&
                        squaredDistanceToBounds(args.sceneView.domain, position) == 0.0f &&
                        fieldAt(args.sceneView.liquid, position) < 0.0f);
  }
  return isSunk;
}

inline RayTask taskOfWalk(IN(GatherIndirectArgs) args, IN(Ray) ray, INOUT(RandomWalk) walk) {
  float scattering = args.sceneView.optics.media.at[ray.medium].scattering;
  if (scattering == 0.0f) return taskFor(ray, farAway);
  if (scattering < denseScattering || isAnyLampSunk(args))
    return taskFor(ray, -log(1.0f - nextRandom(walk.random)) / scattering);
  // Russian roulette gets its turn each time that about half of the light has gone.
  float absorption = meanOf(Spectrum(args.sceneView.optics.media.at[ray.medium].absorption));
  RayTask task = {ray, 1.0f / max(absorption, 1e-9f), scattering, scramble(~walk.random)};
  walk.random = scramble(walk.random);
  return task;
}

inline void gather(IN(GatherIndirectArgs) args, IN(RandomWalk) walk, IN(Spectrum) radiance) {
  addLight(args.sinks, walk.sink, walk.pixel,
           walk.weight * colorOf(args.sceneView.optics.palette, times(walk.throughput, radiance)));
}

inline Ray rayOnFrom(IN(GatherPoint) gatherPoint, vec2 random) {
  if (isLambertian(gatherPoint.bsdf))
    return rayFrom(gatherPoint.point, gatherPoint.normal, cosineDirection(gatherPoint.shadingNormal, random),
                   gatherPoint.medium);
  Ray incoming = {gatherPoint.point, gatherPoint.bsdf.incoming, gatherPoint.medium};
  Interaction interaction = {gatherPoint.point, gatherPoint.normal, gatherPoint.shadingNormal, mat3(0.0f)};
  return mirrorAt(incoming, interaction, gatherPoint.bsdf.roughness, random).ray;
}

/// The first stage. False if the pixel takes no walk.
inline bool startRandomWalk(IN(GatherIndirectArgs) args, uint pixel, INOUT(RandomWalk) walk,
                            INOUT(RayTask) task) {
  GatherPoint gatherPoint = args.gatherPoints.at[pixel];
  bool mayShare = args.resamples != 0u && gatherPoint.isPrimary != 0u;
  if (args.resamples != 0u) args.sinks.reservoirs.at[pixel].candidates = 0.0f;
  // Not the camera path's numbers, which chose the gather point.
  uint random = scramble(scramble(~pixel) ^ args.pass);
  // What is seen faintly under water is not worth a walk in every pixel.
  float survival =
      mayShare ? 1.0f
               : russianRoulette(gatherPoint.weight, gatherPoint.isPrimary != 0u ? 0.02f : 0.25f, random);
  if (survival == 0.0f || gatherPoint.weight <= 0.0f) return false;

  RandomWalk fresh = {evenSpectrum(1.0f),           pixel, random, 0u, 0u, toIndirectLight,
                      gatherPoint.weight / survival};
  walk = fresh;
  args.sinks.film.at[pixel].indirect.w += walk.weight;
  if (gatherPoint.normal == vec3(0.0f)) {
    Ray arriving = {gatherPoint.point, gatherPoint.bsdf.incoming, gatherPoint.medium};
    task = taskFor(arriving, 0.0f);
    return true;
  }
  task = taskOfWalk(
      args, rayOnFrom(gatherPoint, evenPoint(uvec2(pixel % args.width, pixel / args.width), args.pass)),
      walk);
  if (mayShare) {
    Reservoir found = {
        task.ray.origin, gatherPoint.shadingNormal, {task.ray.direction, vec3(0.0f)}, vec3(0.0f), 1.0f};
    args.sinks.reservoirs.at[pixel] = found;
    walk.sink = toReservoir;
  }
  return true;
}

/// Its first hit decides whether other pixels can share its light: a mirror or a window looks different from
/// elsewhere.
inline void chooseSink(IN(GatherIndirectArgs) args, IN(Ray) ray, IN(Hit) hit, INOUT(RandomWalk) walk) {
  uint kind = materialKindOf(args.sceneView, hit);
  if (hit.distance < farAway) {
    args.sinks.reservoirs.at[walk.pixel].source.place = ray.origin + hit.distance * ray.direction;
    args.sinks.reservoirs.at[walk.pixel].source.normal =
        dot(hit.normal, ray.direction) > 0.0f ? -hit.normal : hit.normal;
  }
  bool isShareable = hit.distance == farAway || kind == diffuseMaterial || kind == emissiveMaterial;
  walk.sink = isShareable ? toReservoir : toIndirectLight;
  if (isShareable) walk.weight = 1.0f;
}

/// The stage for a vertex, whose hit is nothing where a medium scatters. False if the walk ends.
inline bool turnWalk(IN(GatherIndirectArgs) args, IN(Hit) hit, INOUT(RandomWalk) walk, INOUT(RayTask) task,
                     INOUT(ShadowTask) shadow) {
  IN(SceneView) sceneView = args.sceneView;
  Palettes palette = sceneView.optics.palette;
  Ray ray = task.ray;
  uint medium = ray.medium;
  shadow.sink = noShadowTask;
  if (walk.step == 0u && walk.sink == toReservoir) chooseSink(args, ray, hit, walk);
  if (sceneView.optics.media.at[medium].dims != 0u || isDyed(sceneView, medium)) {
    // A walk through a dense medium has the colour of where it ends.
    bool hasWandered = task.scattering > 0.0f;
    Spectrum depth = absorptionAlong(sceneView, ray, hasWandered ? 0.01f : hit.distance);
    walk.throughput = fadedBy(walk.throughput, hasWandered ? 100.0f * task.limit * depth : depth);
    if (hasWandered) walk.turnsInMedium += 2u;
  }
  if (hit.distance == farAway) {
    gather(args, walk, spectrumOf(palette, skyRadiance(args.lighting.sky, ray.direction, true)));
    return false;
  }

  Interaction interaction = mediumInteractionAt(ray.origin + hit.distance * ray.direction);
  if (hit.what != nothing) interaction = interactionAt(sceneView, ray, hit);
  uint kind = materialKindOf(sceneView, hit);
  bool asksLamps = true;
  bool skipsSun = false;
  vec2 random = nextRandomPair(walk.random);
  if (hit.what == nothing) {
    ray.origin = interaction.point;
    ray.direction = scatteredDirection(ray.direction, sceneView.optics.media.at[medium].anisotropy, random);
    asksLamps = task.scattering == 0.0f;
    ++walk.turnsInMedium;
  } else if (kind == emissiveMaterial) {
    gather(args, walk, spectrumOf(palette, emissionAt(sceneView, hit, interaction, medium)));
    return false;
  } else if (kind == conductorMaterial) {
    meetMetal(sceneView, hit, interaction, random, ray, walk.throughput);
    asksLamps = false;
  } else if (kind == dielectricMaterial) {
    Interaction facet = interaction;
    roughen(sceneView, hit, ray.direction, random, facet);
    FresnelSplit fork = fresnelSplitAt(sceneView.optics, ray, facet,
                                       mediumBeyond(sceneView, ray, hit, interaction), wholeBand);
    bool reflects = nextRandom(walk.random) < fork.reflectance;
    ray = reflects ? fork.reflected : fork.refracted;
    asksLamps = walk.turnsInMedium > 0u && medium != airMedium && ray.medium == airMedium;
    // The shafts have the sunlight that came straight to the camera path's own vertex.
    skipsSun = args.lighting.shafts.nodes.x > 0 && walk.turnsInMedium == 1u &&
               args.gatherPoints.at[walk.pixel].normal == vec3(0.0f);
    if (reflects && walk.turnsInMedium > 0u) ++walk.turnsInMedium;
    interaction.normal = -interaction.normal;
    interaction.shadingNormal = -interaction.shadingNormal;
  } else {
    walk.throughput = tinted(palette, walk.throughput, albedoAt(sceneView, hit, interaction.point));
    gather(args, walk, causticLight(sceneView, args.lighting.caustics, hit, interaction, medium, true));
    ray = rayFrom(interaction.point, interaction.normal, cosineDirection(interaction.shadingNormal, random),
                  medium);
    walk.turnsInMedium = 0u;
  }
  if (asksLamps) {
    askLamps(interaction, ray.medium, walk.weight * walk.throughput, nextRandomPair(walk.random), shadow);
    if (hit.what == nothing) shadow.gloss.incoming = task.ray.direction;
    shadow.pixel = walk.pixel;
    shadow.sink = walk.sink;
    shadow.skipsSun = skipsSun ? 1u : 0u;
  }
  if (!survives(walk.throughput, 0.5f, walk.random)) return false;
  if (++walk.step == mostWalkSteps) {
    countCutPath(args.ledger, walk.pixel);
    return false;
  }
  task = taskOfWalk(args, ray, walk);
  return true;
}

END_RAY_CODE

#endif
