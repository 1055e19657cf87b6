// What a camera path carries, and what it gathers between one surface and the next.
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_H

#include "render/camera/gbuffer_writer.h"
#include "render/camera/lens.h"
#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
#include "render/integrators/ray_task.h"
#include "render/integrators/shadow_task.h"
#include "render/lights/beams.h"
#include "render/lights/lighting.h"
#include "render/scene/whitewater_cover.h"

BEGIN_KERNELS

/// What is given up so that few samples make a clean picture. It shrinks as they rise.
struct Tolerances {
  float glintVersine;    ///< The least size of a lamp in a mirror.
  float brightestGlint;  ///< Brighter than white already; more would only alias.
  float fanning;         ///< The angle by which a band's halves may part unseen.
  uint finestBands;      ///< Bands from this number on are not halved.
  float footprint;       ///< In pixels, over which tiles are filtered.
};

struct TraceCameraPathsArgs {
  SceneView sceneView;
  Lighting lighting;
  WhitewaterField whitewater;
  Beams beams;
  LightSinks sinks;
  GatherPoints gatherPoints;
  GBufferWriter gbufferWriter;
  PowerLedger ledger;
  Uints lastSamples;  ///< By pixel: not 0 once it needs no more.
  Tolerances tolerances;
  Lens lens;
  vec2 placeInPixel;
  uint pass;
  uint staggersBands;  ///< Neighbours keep different halves, which suits one pass but hatches thin lines in
                       ///< many.
  uint showsCausticsAlone;
  uint writesGBuffer;
  uint isAdaptive;
};

END_KERNELS
BEGIN_RAY_CODE

struct Path {
  Spectrum throughput;
  Ray ray;
  vec3 lastNormal;
  uint band;
  float glintVersine;  ///< 0 until the path has turned.
  float glintShare;    ///< What is left of the lamps' light, after caustics have stood for some.
  float travelled;
};

/// What a pixel's paths share.
struct PixelSample {
  vec2 evenPair;  ///< For the choices that must average out over neighbours and passes.
  uint pixel;
  uint halves;  ///< Bit k: the half to keep at the k-th halving of a band.
  uint random;
  uint segment;
  float weight;  ///< Of all the gather points offered.
};

inline void see(IN(TraceCameraPathsArgs) args, uint pixel, IN(Spectrum) light) {
  args.sinks.film.at[pixel].direct += colorOf(args.sceneView.optics.palette, light);
}

inline void seeTinted(IN(TraceCameraPathsArgs) args, uint pixel, IN(Spectrum) throughput, vec3 radiance) {
  see(args, pixel, tinted(args.sceneView.optics.palette, throughput, radiance));
}

/// Weighted reservoir sampling: keeps one of a pixel's candidates as its gather point. `interaction` has no
/// normal within a scattering medium.
inline void offerGatherPoint(IN(TraceCameraPathsArgs) args, IN(Interaction) interaction, IN(Bsdf) bsdf,
                             uint medium, bool isPrimary, IN(Spectrum) albedo, vec3 featureNormal,
                             INOUT(PixelSample) own) {
  vec3 color = colorOf(args.sceneView.optics.palette, albedo);
  args.sinks.film.at[own.pixel].albedo += color;
  args.sinks.film.at[own.pixel].feature +=
      dot(color, vec3(1.0f / 3.0f)) * vec4(featureNormal, interaction.point.y);

  float weight = max(meanOf(albedo), 0.0f);
  own.weight += weight;
  args.gatherPoints.at[own.pixel].weight = own.weight;
  if (nextRandom(own.random) * own.weight > weight) return;

  // Member by member: a processor stalls if it copies a struct that it has only just filled.
  args.gatherPoints.at[own.pixel].point = interaction.point;
  args.gatherPoints.at[own.pixel].medium = medium;
  args.gatherPoints.at[own.pixel].normal = interaction.normal;
  args.gatherPoints.at[own.pixel].shadingNormal = interaction.shadingNormal;
  args.gatherPoints.at[own.pixel].isPrimary = isPrimary ? 1u : 0u;
  args.gatherPoints.at[own.pixel].bsdf.incoming = bsdf.incoming;
  args.gatherPoints.at[own.pixel].bsdf.roughness = bsdf.roughness;
}

inline void seeLamps(IN(TraceCameraPathsArgs) args, IN(Path) path, float distance, uint pixel) {
  IN(Optics) optics = args.sceneView.optics;
  float versine = max(path.glintVersine, 0.5f * dot(args.lens.right, args.lens.right));
  for (uint index = 0u; index < args.lighting.lamps.count; ++index) {
    IN(Lamp) lamp = args.lighting.lamps.list.at[index];
    vec3 radiance = radianceAlong(lamp, path.ray.origin, path.ray.direction, distance, versine);
    if (radiance == vec3(0.0f)) continue;
    Spectrum light =
        tinted(optics.palette, path.throughput, radiance / squaredIndex(optics, path.ray.medium));
    light = transmitted(optics, path.ray.medium, length(lamp.position - path.ray.origin), light);
    if (lamp.kind != areaLamp) light *= min(args.tolerances.brightestGlint / max(meanOf(light), 1e-9f), 1.0f);
    see(args, pixel, path.glintShare * light);
  }
}

/// The mean of the sunlight that is scattered toward the eye, over places that are spread as the scattering
/// is.
inline Spectrum shaftsAlong(IN(TraceCameraPathsArgs) args, IN(Path) path, IN(Spectrum) extinction,
                            float scattered, float jitter) {
  IN(Shafts) shafts = args.lighting.shafts;
  IN(FarSea) sea = args.sceneView.farSea;
  float steps = meanOf(path.throughput) * scattered > 0.02f ? 12.0f : 2.0f;
  Spectrum sum = evenSpectrum(0.0f);
  for (int step = 0; step < int(steps); ++step) {
    vec3 point = path.ray.origin - log(1.0f - scattered * (float(step) + jitter) / steps) /
                                       meanOf(extinction) * path.ray.direction;
    vec2 sunlight = sunlightInShafts(shafts, point);
    if (sea.exists != 0u) {
      float distance = max(sea.level - point.y, 0.0f) / sea.towardSun.y;
      vec3 entry = point + distance * vec3(sea.towardSun);
      float share = shareOfFarSea(sea.seam, entry.x, entry.z);
      float far = brightness(sea.sunIrradiance) / brightness(shafts.sunIrradiance);
      // Only from below do the far shafts show.
      if (share > 0.0f && path.glintVersine == 0.0f) far *= focusOfFarSea(sea, entry, distance);
      sunlight = vec2(mix(sunlight.x, far, share), mix(sunlight.y, distance, share));
    }
    sum += sunlight.x * fading(extinction * sunlight.y);
  }
  IN(Optics) optics = args.sceneView.optics;
  float phase = phaseFunction(optics.media.at[waterMedium].anisotropy,
                              -dot(vec3(shafts.direction), path.ray.direction));
  return tinted(optics.palette, sum,
                phase / (4.0f * pi * steps * squaredIndex(optics, waterMedium)) * vec3(shafts.sunIrradiance));
}

/// In-scattering along a segment is estimated at one point, sampled by transmittance, which is offered as a
/// gather point. The sun's light that is scattered only once is found apart.
inline void scatterInMedium(IN(TraceCameraPathsArgs) args, IN(Path) path, float distance,
                            INOUT(PixelSample) own) {
  IN(SceneView) sceneView = args.sceneView;
  IN(Optics) optics = sceneView.optics;
  Spectrum extinction = extinctionOf(optics, path.ray.medium);
  float scattering = optics.media.at[path.ray.medium].scattering;
  if (isDyed(sceneView, path.ray.medium)) {
    // The mean over the stretch in which most of it happens.
    float stretch = clamp(distance, 1e-3f, 2.0f / scattering);
    extinction = absorptionAlong(sceneView, path.ray, stretch) * (1.0f / stretch) + scattering;
  }
  Spectrum albedo = times(path.throughput - fadedBy(path.throughput, extinction * min(distance, 1e15f)),
                          over(evenSpectrum(scattering), extinction));
  float rate = meanOf(extinction);
  float scattered = 1.0f - exp(-rate * min(distance, 1e15f));
  if (args.lighting.shafts.nodes.x > 0)
    see(args, own.pixel,
        times(albedo, shaftsAlong(args, path, extinction, 0.9999f * scattered, own.evenPair.x)));

  float along = -log(1.0f - nextRandom(own.random) * scattered) / rate;
  Interaction interaction =
      mediumInteractionAt(path.ray.origin + min(along, 0.999f * distance) * path.ray.direction);
  // In a dense liquid, the gap by which the ray left the surface is deep enough to darken it.
  if (scattering >= denseScattering && path.glintVersine > 0.0f)
    interaction.point += 0.75f * rayGap * path.lastNormal;
  Bsdf phase = {path.ray.direction, 1.0f};
  offerGatherPoint(args, interaction, phase, path.ray.medium, false, albedo, path.lastNormal, own);
}

/// It returns the light from above it, as level white ground would. Returns the share of the ray that passes.
inline float passWhitewater(IN(TraceCameraPathsArgs) args, float distance, INOUT(Path) path,
                            INOUT(PixelSample) own) {
  Cover cover = coverAlong(args.whitewater, path.ray.origin, path.ray.direction, distance);
  if (cover.clear > 0.9999f) return 1.0f;
  float along = min(cover.distance / (1.0f - cover.clear), 0.999f * distance);
  Spectrum arriving = transmittedAlong(args.sceneView, path.ray, along, path.throughput);
  seeTinted(args, own.pixel, arriving, cover.lamplight);
  vec3 up = vec3(0.0f, 1.0f, 0.0f);
  Interaction interaction = {path.ray.origin + along * path.ray.direction, up, up, mat3(0.0f)};
  offerGatherPoint(args, interaction, lambertianBsdf(), path.ray.medium, false,
                   (1.0f - cover.clear) * arriving, up, own);
  path.throughput *= cover.clear;
  return cover.clear;
}

/// The stage for everything between a ray's origin and its hit.
inline void travel(IN(TraceCameraPathsArgs) args, IN(Hit) hit, INOUT(Path) path, INOUT(PixelSample) own) {
  IN(SceneView) sceneView = args.sceneView;
  if (args.showsCausticsAlone == 0u) {
    if (own.segment == 0u) {
      float cover =
          outlineCover(sceneView.backdrop, sceneView.domain, path.ray.origin, path.ray.direction,
                       hit.distance, 2.0f * args.tolerances.footprint * length(vec3(args.lens.right)));
      if (cover > 0.0f) seeTinted(args, own.pixel, path.throughput, cover * args.lighting.sky.horizon);
      path.throughput *= 1.0f - cover;
    }
    float clear = hasWhitewater(args.whitewater) ? passWhitewater(args, hit.distance, path, own) : 1.0f;
    if (own.segment == 0u && (hit.what > ground || clear < 1.0f || path.ray.medium == waterMedium)) {
      bool isLiquid = hit.what >= liquidSurface || path.ray.medium == waterMedium;
      args.sinks.film.at[own.pixel].matte +=
          vec3(isLiquid ? clear : 0.0f, !isLiquid && hit.what == solidSide ? clear : 0.0f, 1.0f - clear);
    }
    if (args.beams.trails > 0u) {
      float pixelSide =
          length(args.lens.right) * length(args.lens.position - centreOf(sceneView.backdrop.stage));
      const float faintestBeam = 0.0015f;
      float leastShare = faintestBeam / max(meanOf(path.throughput), 1e-9f);
      seeTinted(args, own.pixel, path.throughput,
                beamRadiance(args.beams, path.ray, hit.distance, pixelSide, leastShare));
    }
    seeLamps(args, path, hit.distance, own.pixel);
    if (sceneView.optics.media.at[path.ray.medium].scattering > 0.0f)
      scatterInMedium(args, path, hit.distance, own);
  }
  path.throughput = transmittedAlong(sceneView, path.ray, hit.distance, path.throughput);
  path.travelled += hit.distance;
  if (hit.what == nothing && args.showsCausticsAlone == 0u)
    seeTinted(args, own.pixel, path.throughput, skyRadiance(args.lighting.sky, path.ray.direction, false));
}

END_RAY_CODE

#endif
