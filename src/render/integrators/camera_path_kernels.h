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
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H

#include "render/integrators/camera_path.h"
#include "render/materials/specular.h"
#include "render/simd_ray_kernel.h"

BEGIN_RAY_CODE

const int mostWaiting = 4;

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
                         INOUT(Path) path, INOUT(Branch) branch, INOUT(PixelEstimate) estimate) {
  IN(Optics) optics = args.sceneView.optics;
  uint beyond = mediumBeyond(args.sceneView, path.ray, hit, interaction);
  // Only refraction parts the wavelengths. A mirrored ray that kept half of them would be coloured speckle.
  Path mirrored = path;
  FresnelSplit fork;
  for (;;) {
    fork = fresnelSplitAt(optics, path.ray, interaction, beyond, path.band);
    if (path.band >= args.tolerances.finestBands ||
        fanningOf(optics.palette, fork, interaction, path.band) <= args.tolerances.fanning) {
      break;
    }
    uint halving = path.band < 4u ? path.band / 2u : 2u;
    path.band = 2u * path.band + (estimate.halves >> halving & 1u);
    path.throughput = 2.0f * times(path.throughput, optics.palette.at[0].members[path.band]);
  }

  mirrored.ray = fork.reflected;
  path.ray = fork.refracted;
  if (!branch.hasRoom) {
    if (nextRandom(estimate.random) < fork.reflectance) path = mirrored;
    return;
  }

  mirrored.throughput *= fork.reflectance;
  path.throughput *= 1.0f - fork.reflectance;
  Path lesser = mirrored;
  if (fork.reflectance > 0.5f) {
    lesser = path;
    path = mirrored;
  }
  if (!survives(lesser.throughput, faintestBranch, estimate.random)) return;
  branch.path = path;
  branch.waits = true;
  path = lesser;
}

/// The share that a surface mirrors: all of a metal's colour, or a diffuse surface's glaze.
inline vec3 sheenAt(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) interaction, IN(Ray) ray,
                    vec3 color) {
  const float glazeIndex = 1.5f;
  IN(SurfaceMaterial) material = sceneView.materials.at[hit.solid];
  vec3 normal = facingNormal(interaction, ray.direction);
  if (material.kind == conductorMaterial) return metalReflectance(color, -dot(normal, ray.direction));
  if (material.roughness == 1.0f) return vec3(0.0f);
  float ratio = min(sceneView.optics.media.at[ray.medium].index[wholeBand] / glazeIndex, 1.0f);
  return vec3((1.0f - material.roughness) * splitAtBoundary(ray.direction, normal, ratio).reflectance);
}

/// Adds the lamps' direct light, and offers the vertex as a gather point for the indirect.
inline void scatterAt(IN(TraceCameraPathsArgs) args, IN(Interaction) interaction, IN(Bsdf) bsdf, uint medium,
                      IN(Spectrum) albedo, bool isPrimary, INOUT(PixelEstimate) estimate) {
  estimate.direct += times(
      albedo, directLight(args.sceneView, args.lighting.lamps, interaction, bsdf, medium, estimate.evenPair));
  offerGatherPoint(args.gatherPoints, interaction, bsdf, medium, isPrimary && isLambertian(bsdf), albedo,
                   interaction.shadingNormal, estimate);
}

/// True if the path goes on, mirrored by metal or a glaze.
inline bool meetOpaque(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Interaction) interaction,
                       bool isPrimary, INOUT(Path) path, INOUT(PixelEstimate) estimate) {
  IN(SceneView) sceneView = args.sceneView;
  Palettes palette = sceneView.optics.palette;
  uint medium = path.ray.medium;
  bool showsAll = args.showsCausticsAlone == 0u;
  if (hit.what == ground && showsAll) {
    float mist = mistAt(sceneView.backdrop, interaction.point);
    if (mist > 0.0f) see(palette, mist * path.throughput, args.lighting.sky.horizon, estimate);
    path.throughput *= 1.0f - mist;
  }

  vec3 color = albedoAt(sceneView, hit, interaction.point);
  vec3 sheen = sheenAt(sceneView, hit, interaction, path.ray, color);
  bool isDiffuse = materialKindOf(sceneView, hit) == diffuseMaterial;
  Spectrum albedo = tinted(palette, path.throughput, (1.0f - sheen) * color);
  if (isDiffuse)
    estimate.direct +=
        times(albedo, causticLight(sceneView, args.lighting.caustics, hit, interaction, medium, false));
  path.throughput = tinted(palette, path.throughput, sheen);

  // A rough mirror's paths would be noisy. But under water only they can find the sun.
  Bsdf gloss = {path.ray.direction, sceneView.materials.at[hit.solid].roughness};
  bool scattersSheen = gloss.roughness >= 0.15f && medium == airMedium && sheen != vec3(0.0f);
  for (int layer = isDiffuse ? 0 : 1; showsAll && layer < (scattersSheen ? 2 : 1); ++layer)
    scatterAt(args, interaction, layer == 0 ? lambertianBsdf() : gloss, medium,
              layer == 0 ? albedo : path.throughput, isPrimary, estimate);
  if (scattersSheen || sheen == vec3(0.0f) || !survives(path.throughput, faintestBranch, estimate.random))
    return false;

  float slope = gloss.roughness * gloss.roughness;
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine + slope * slope);
  path.ray = mirrorAt(path.ray, interaction, gloss.roughness, estimate.evenPair).ray;
  return true;
}

/// False if the path ends here.
inline bool meetSurface(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Interaction) interaction,
                        bool isPrimary, INOUT(Path) path, INOUT(Branch) branch,
                        INOUT(PixelEstimate) estimate) {
  IN(SceneView) sceneView = args.sceneView;
  uint kind = materialKindOf(sceneView, hit);
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine);
  path.lastNormal = interaction.shadingNormal;
  if (kind == dielectricMaterial) {
    passBoundary(args, hit, interaction, path, branch, estimate);
    return true;
  }
  if (kind != emissiveMaterial) return meetOpaque(args, hit, interaction, isPrimary, path, estimate);
  if (args.showsCausticsAlone == 0u)
    see(sceneView.optics.palette, path.throughput, emissionAt(sceneView, hit, interaction, path.ray.medium),
        estimate);
  return false;
}

/// False if the budget ran out.
inline bool followPaths(IN(TraceCameraPathsArgs) args, IN(Ray) first, INOUT(PixelEstimate) estimate) {
  const int mostSegments = 128;
  IN(SceneView) sceneView = args.sceneView;
  bool showsAll = args.showsCausticsAlone == 0u;
  Path path = {first, evenSpectrum(1.0f), wholeBand, 0.0f, -first.direction};
  Path waiting[mostWaiting];
  int waitingCount = 0;
  for (int segment = 0; segment < mostSegments; ++segment) {
    Hit hit = nextHit(sceneView, path.ray);
    Interaction interaction = interactionAt(sceneView, path.ray, hit);
    if (segment == 0 && args.writesGBuffer != 0u)
      writeGBuffer(args.gbufferWriter, sceneView, first, hit, interaction, estimate.pixel);
    if (segment == 0 && showsAll) {
      float cover =
          outlineCover(sceneView.backdrop, sceneView.domain, first.origin, first.direction, hit.distance);
      if (cover > 0.0f)
        see(sceneView.optics.palette, path.throughput, cover * args.lighting.sky.horizon, estimate);
      path.throughput *= 1.0f - cover;
    }
    if (showsAll) travel(args, hit.distance, path, estimate);
    path.throughput = transmittedAlong(sceneView, path.ray, hit.distance, path.throughput);

    // Light trapped by total reflection must not use up the segments of the brighter ways.
    float faint = segment < 8 ? 1e-3f : 0.004f * float(min(segment, 40));
    if (hit.what == nothing) {
      if (showsAll)
        see(sceneView.optics.palette, path.throughput,
            skyRadiance(args.lighting.sky, path.ray.direction, false), estimate);
    } else if (survives(path.throughput, faint, estimate.random)) {
      Branch branch;
      branch.hasRoom = waitingCount < mostWaiting;
      branch.waits = false;
      bool goesOn = meetSurface(args, hit, interaction, segment == 0 && first.medium == airMedium, path,
                                branch, estimate);
      if (branch.waits) waiting[waitingCount++] = branch.path;
      if (goesOn) continue;
    }
    if (waitingCount == 0) return true;
    path = waiting[--waitingCount];
  }
  return false;
}

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  uvec2 place = uvec2(placeOfPixel(args.lens.size, pixel));
  Ray ray = {args.lens.position, sightThrough(args.lens, vec2(place) + args.placeInPixel),
             mediumAt(args.sceneView, args.lens.position, ~0u)};
  PixelEstimate estimate = {evenSpectrum(0.0f),
                            evenSpectrum(0.0f),
                            vec4(0.0f),
                            0.0f,
                            pixel,
                            evenPoint(uvec2(place.y, place.x), args.pass),
                            args.pass + args.staggersBands * (place.x + 3u * place.y),
                            scramble(pixel) + args.pass};
  if (!followPaths(args, ray, estimate)) countCutPath(args.ledger, pixel);

  vec3 albedo = colorOf(args.sceneView.optics.palette, estimate.albedo);
  args.film.at[pixel].direct += colorOf(args.sceneView.optics.palette, estimate.direct);
  args.film.at[pixel].albedo += albedo;
  args.film.at[pixel].feature += estimate.feature * (brightness(albedo) / max(estimate.weight, 1e-20f));
  args.gatherPoints.at[pixel].weight = estimate.weight;
}
SIMD_RAY_KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

END_RAY_CODE

#endif
