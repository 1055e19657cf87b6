// The path tracer, from the camera up to the first diffuse or glossy vertex. There it adds direct light by
// shadow rays and caustics from the photon map, and leaves a gather point for indirect_kernels.h.
//
// At a dielectric a path splits into its reflected and refracted parts, as in Whitted 1980, because choosing
// one at random would be most of the noise in a picture of water. Faint parts end by Russian roulette. A path
// carries eight wavelengths (after Wilkie et al. 2014) until dispersion parts them visibly. It then keeps
// half of them at twice the weight, and successive passes take the halves in turn.
//
// Paths carry radiance over the square of the refractive index, which refraction leaves unchanged. That is
// also what a camera under water records, since its film is in air.
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_SHADING_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_SHADING_H

#include "render/integrators/camera_path.h"
#include "render/materials/microfacets.h"
#include "render/scene/foam.h"

BEGIN_RAY_CODE

const uint mostWaiting = 4u;
const uint mostCameraSegments = 128u;

/// At a split the brighter part waits on a stack and the fainter goes first: that one soon ends, which keeps
/// the stack short. The stack itself is not passed around, since GLSL would copy it whole for each call.
struct Branch {
  Path path;
  bool hasRoom;
  bool waits;
};

/// The throughput below which Russian roulette begins: just under the 2 % that water reflects head-on, so
/// that its reflections have no noise.
const float faintestBranch = 0.018f;

inline void passBoundary(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Interaction) interaction,
                         INOUT(Path) path, INOUT(Branch) branch, INOUT(PixelSample) own) {
  IN(Optics) optics = args.sceneView.optics;
  uint beyond = mediumBeyond(args.sceneView, path.ray, hit, interaction);
  // Only refraction parts the wavelengths. A mirrored ray that kept half of them would be coloured speckle.
  Path mirrored = path;
  // Near the critical angle a curved surface shrinks what it shows so much that its colours overlap again.
  bool isCurved = hit.what != solidSide || args.sceneView.materials.at[hit.solid].isFaceted == 0u;
  FresnelSplit fork;
  for (;;) {
    fork = fresnelSplitAt(optics, path.ray, interaction, beyond, path.band);
    if (path.band >= args.tolerances.finestBands ||
        fanningOf(optics.palette, fork, interaction, path.band, isCurved ? 1.5f : farAway) <=
            args.tolerances.fanning) {
      break;
    }
    uint halving = path.band < 4u ? path.band / 2u : 2u;
    if (meanOf(mirrored.throughput) > 0.15f) args.sinks.film.at[own.pixel].bandMask |= 1u << halving;
    path.band = 2u * path.band + (own.halves >> halving & 1u);
    path.throughput = 2.0f * times(path.throughput, optics.palette.at[0].members[path.band]);
  }

  mirrored.ray = fork.reflected;
  path.ray = fork.refracted;
  if (!branch.hasRoom) {
    if (nextRandom(own.random) < fork.reflectance) path = mirrored;
    return;
  }

  mirrored.throughput *= fork.reflectance;
  path.throughput *= 1.0f - fork.reflectance;
  Path lesser = mirrored;
  if (fork.reflectance > 0.5f) {
    lesser = path;
    path = mirrored;
  }
  if (!survives(lesser.throughput, faintestBranch, own.random)) return;
  branch.path = path;
  branch.waits = true;
  path = lesser;
}

/// Foam is lit from the air, on whichever side it is seen.
inline void meetFoam(IN(TraceCameraPathsArgs) args, IN(Interaction) met, INOUT(Path) path,
                     INOUT(ShadowTask) shadow, INOUT(PixelSample) own) {
  float cover = foamAt(args.whitewater, met.point, met.shadingNormal);
  if (cover == 0.0f) return;
  float side = path.ray.medium == airMedium ? 1.0f : -1.0f;
  // Light wanders in it, so it is never as dark as a slope that faces away.
  vec3 leaning = directionOrUp(side * met.shadingNormal + vec3(0.0f, 0.7f, 0.0f));
  Interaction interaction = {met.point, side * met.normal, leaning, mat3(0.0f)};
  Spectrum albedo = cover * path.throughput;
  askLamps(interaction, airMedium, albedo, own.evenPair, shadow);
  shadow.sink = toDirectLight;
  offerGatherPoint(args, interaction, lambertianBsdf(), airMedium, false, albedo, leaning, own);
  if (own.segment == 0u) args.sinks.film.at[own.pixel].matte += meanOf(albedo) * vec3(-1.0f, 0.0f, 1.0f);
  path.throughput *= 1.0f - cover;
}

/// True if the path goes on, mirrored by metal or a glaze.
inline bool meetOpaque(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Interaction) interaction,
                       INOUT(Path) path, INOUT(ShadowTask) shadow, INOUT(PixelSample) own) {
  IN(SceneView) sceneView = args.sceneView;
  Palettes palette = sceneView.optics.palette;
  uint medium = path.ray.medium;
  bool showsAll = args.showsCausticsAlone == 0u;
  if (hit.what == ground && showsAll) {
    float mist = mistAt(sceneView.backdrop, interaction.point);
    if (mist > 0.0f) seeTinted(args, own.pixel, mist * path.throughput, args.lighting.sky.horizon);
    path.throughput *= 1.0f - mist;
  }
  if (args.writesGBuffer != 0u && args.gbufferWriter.findsVelocity != 0u && own.segment > 0u &&
      hit.what == solidSide && meanOf(path.throughput) > 0.3f)
    args.gbufferWriter.gbuffer.at[own.pixel].velocityBehind =
        velocityOfHit(args.gbufferWriter.velocities, sceneView.solids, hit, interaction.point);

  float pixelSide = length(vec3(args.lens.right)) * path.travelled;
  float footprint = args.tolerances.footprint;
  vec3 painted = interaction.point;
  // The floor's tiles are filtered over the whole pixel where it is seen straight, and then have no noise at
  // all.
  if (own.segment == 0u && hit.what == ground && footprint > 0.2f && args.lens.radius == 0.0f &&
      sceneView.materials.at[hit.solid].texture.size.x == 0) {
    vec3 aside = path.travelled * ((0.5f - args.placeInPixel.x) * vec3(args.lens.right) +
                                   (0.5f - args.placeInPixel.y) * vec3(args.lens.down));
    painted += aside - aside.y / path.ray.direction.y * path.ray.direction;
    footprint = 1.0f;
  }
  Microfacets facets = microfacetsAt(sceneView, hit, path.ray, painted, footprint * pixelSide);
  Lobes lobes = lobesOf(facets, sceneView.optics, path.ray, facingNormal(interaction, path.ray.direction));
  // Photons bounce off a solid that is all metal, and land on any other.
  float causticShare = materialKindOf(sceneView, hit) == conductorMaterial
                           ? causticShareOf(facets.roughness)
                           : facets.metalness * causticShareOf(facets.roughness);
  vec3 ofCaustics = lobes.diffuse + causticShare * lobes.glossy;
  if (ofCaustics != vec3(0.0f))
    see(args, own.pixel,
        times(tinted(palette, path.throughput, ofCaustics),
              causticLight(sceneView, args.lighting.caustics, hit, interaction, medium, false)));

  // A rough mirror's paths would be noisy. But under water only they can find the sun.
  bool isGlossy = lobes.glossy != vec3(0.0f);
  bool scattersGloss = isGlossy && facets.roughness >= 0.15f && medium == airMedium;
  Spectrum albedo = tinted(palette, path.throughput, lobes.diffuse);
  path.throughput = tinted(palette, path.throughput, lobes.glossy);
  if (showsAll && (facets.metalness < 1.0f || scattersGloss)) {
    askLamps(interaction, medium, albedo, own.evenPair, shadow);
    shadow.sink = toDirectLight;
    if (facets.metalness < 1.0f)
      offerGatherPoint(args, interaction, lambertianBsdf(), medium, own.segment == 0u && medium == airMedium,
                       albedo, interaction.shadingNormal, own);
    if (scattersGloss) {
      Bsdf gloss = {path.ray.direction, facets.roughness};
      shadow.gloss = gloss;
      shadow.glossy = path.throughput;
      offerGatherPoint(args, interaction, gloss, medium, false, path.throughput, interaction.shadingNormal,
                       own);
    }
  }
  if (scattersGloss || !isGlossy || !survives(path.throughput, faintestBranch, own.random)) return false;

  float slope = facets.roughness * facets.roughness;
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine + slope * slope);
  path.glintShare *= 1.0f - causticShare;
  path.ray = mirrorAt(path.ray, interaction, facets.roughness, own.evenPair).ray;
  return true;
}

/// The stage for a path's vertex. False if the path ends here.
inline bool meetSurface(IN(TraceCameraPathsArgs) args, IN(Hit) hit, INOUT(Path) path, INOUT(Branch) branch,
                        INOUT(ShadowTask) shadow, INOUT(PixelSample) own) {
  IN(SceneView) sceneView = args.sceneView;
  shadow.sink = noShadowTask;
  shadow.pixel = own.pixel;
  branch.waits = false;
  // Light trapped by total reflection must not use up the segments of the brighter ways.
  float faint = own.segment < 8u ? 1e-3f : 0.004f * float(min(own.segment, 40u));
  bool goesOn = hit.what != nothing && survives(path.throughput, faint, own.random);
  bool writes = own.segment == 0u && args.writesGBuffer != 0u;
  if (!goesOn && !writes) return false;
  Interaction interaction = interactionAt(sceneView, path.ray, hit);
  if (writes) writeGBuffer(args.gbufferWriter, sceneView, path.ray, hit, interaction, own.pixel);
  if (!goesOn) return false;

  uint kind = materialKindOf(sceneView, hit);
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine);
  path.lastNormal = interaction.shadingNormal;
  if (kind == dielectricMaterial) {
    if (hit.what == liquidSurface && hasWhitewater(args.whitewater) && args.showsCausticsAlone == 0u)
      meetFoam(args, interaction, path, shadow, own);
    // The same facet at each vertex would hold a path in the liquid for ever.
    if (sceneView.liquidRoughness > 0.0f)
      roughen(sceneView, hit, path.ray.direction,
              own.segment == 0u ? own.evenPair : nextRandomPair(own.random), interaction);
    float slope = hit.what >= liquidSurface ? sceneView.liquidRoughness * sceneView.liquidRoughness : 0.0f;
    path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine + slope * slope);
    passBoundary(args, hit, interaction, path, branch, own);
    return true;
  }
  if (kind != emissiveMaterial) return meetOpaque(args, hit, interaction, path, shadow, own);
  if (args.showsCausticsAlone == 0u)
    seeTinted(args, own.pixel, path.throughput, emissionAt(sceneView, hit, interaction, path.ray.medium));
  return false;
}

inline RayTask taskOfPath(IN(SceneView) sceneView, IN(Path) path) {
  return taskFor(path.ray, reachOfRay(sceneView, path.ray));
}

/// The first stage. False if the pixel needs no more samples.
inline bool startCameraPath(IN(TraceCameraPathsArgs) args, uint pixel, INOUT(Path) path,
                            INOUT(PixelSample) own) {
  args.gatherPoints.at[pixel].weight = 0.0f;
  if (args.isAdaptive != 0u && args.lastSamples.at[pixel] != 0u) return false;
  IN(Lens) lens = args.lens;
  uvec2 place = uvec2(placeOfPixel(lens.size, pixel));
  vec2 onFilm = vec2(place) + args.placeInPixel;
  vec3 sight = vec3(lens.topLeft) + onFilm.x * vec3(lens.right) + onFilm.y * vec3(lens.down);
  vec3 eye = lens.position;
  if (lens.radius > 0.0f) {
    vec2 random = evenPoint(place, args.pass);
    vec3 aside = lens.radius * sqrt(random.x) *
                 (cos(2.0f * pi * random.y) * normalize(vec3(lens.right)) +
                  sin(2.0f * pi * random.y) * normalize(vec3(lens.down)));
    eye += aside;
    sight -= aside / lens.focus;
  }
  sight = normalize(sight);
  Path first = {evenSpectrum(1.0f),
                {eye, sight, mediumAt(args.sceneView, eye, ~0u)},
                -sight,
                wholeBand,
                0.0f,
                1.0f,
                0.0f};
  PixelSample fresh = {evenPoint(uvec2(place.y, place.x), args.pass),
                       pixel,
                       args.pass + args.staggersBands * (place.x + 3u * place.y),
                       scramble(pixel) + args.pass,
                       0u,
                       0.0f};
  path = first;
  own = fresh;
  return true;
}

END_RAY_CODE

#endif
