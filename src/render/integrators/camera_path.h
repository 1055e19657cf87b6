// What a camera path carries, and what it gathers between one surface and the next.
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_H

#include "render/camera/gbuffer_writer.h"
#include "render/camera/lens.h"
#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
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
};

struct TraceCameraPathsArgs {
  SceneView sceneView;
  Lighting lighting;
  SphereBins whitewater;
  Beams beams;
  Film film;
  GatherPoints gatherPoints;
  GBufferWriter gbufferWriter;
  PowerLedger ledger;
  Tolerances tolerances;
  Lens lens;
  vec2 placeInPixel;
  uint pass;
  uint staggersBands;  ///< Neighbours keep different halves, which suits one pass but hatches thin lines in
                       ///< many.
  uint showsCausticsAlone;
  uint writesGBuffer;
};

END_KERNELS
BEGIN_RAY_CODE

struct Path {
  Ray ray;
  Spectrum throughput;
  uint band;
  float glintVersine;  ///< 0 until the path has turned.
  vec3 lastNormal;
};

/// What a pixel's paths have found so far.
struct PixelEstimate {
  Spectrum direct;
  Spectrum albedo;
  vec4 feature;
  float weight;  ///< Of all the gather points offered.
  uint pixel;
  vec2 evenPair;  ///< For the choices that must average out over neighbours and passes.
  uint halves;    ///< Bit k: the half to keep at the k-th halving of a band.
  uint random;
};

inline void see(Palettes palette, IN(Spectrum) throughput, vec3 radiance, INOUT(PixelEstimate) estimate) {
  estimate.direct += tinted(palette, throughput, radiance);
}

/// Weighted reservoir sampling: keeps one of a pixel's candidates as its gather point. `interaction` has no
/// normal within a scattering medium.
inline void offerGatherPoint(GatherPoints gatherPoints, IN(Interaction) interaction, IN(Bsdf) bsdf,
                             uint medium, bool isPrimary, IN(Spectrum) albedo, vec3 featureNormal,
                             INOUT(PixelEstimate) estimate) {
  float weight = max(meanOf(albedo), 0.0f);
  estimate.albedo += albedo;
  estimate.feature += weight * vec4(featureNormal, interaction.point.y);
  estimate.weight += weight;
  if (nextRandom(estimate.random) * estimate.weight > weight) return;
  // Member by member: a processor stalls if it copies a struct that it has only just filled.
  gatherPoints.at[estimate.pixel].point = interaction.point;
  gatherPoints.at[estimate.pixel].medium = medium;
  gatherPoints.at[estimate.pixel].normal = interaction.normal;
  gatherPoints.at[estimate.pixel].shadingNormal = interaction.shadingNormal;
  gatherPoints.at[estimate.pixel].isPrimary = isPrimary ? 1u : 0u;
  gatherPoints.at[estimate.pixel].bsdf.incoming = bsdf.incoming;
  gatherPoints.at[estimate.pixel].bsdf.roughness = bsdf.roughness;
}

inline void seeLamps(IN(TraceCameraPathsArgs) args, IN(Path) path, float distance,
                     INOUT(PixelEstimate) estimate) {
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
    estimate.direct += light;
  }
}

/// In-scattering along a segment is estimated at one point, sampled by transmittance, which is offered as a
/// gather point.
inline void scatterInMedium(IN(SceneView) sceneView, GatherPoints gatherPoints, IN(Path) path, float distance,
                            INOUT(PixelEstimate) estimate) {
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
  float along = -log(1.0f - nextRandom(estimate.random) * (1.0f - exp(-rate * min(distance, 1e15f)))) / rate;
  Interaction interaction =
      mediumInteractionAt(path.ray.origin + min(along, 0.999f * distance) * path.ray.direction);
  offerGatherPoint(gatherPoints, interaction, lambertianBsdf(), path.ray.medium, false, albedo,
                   path.lastNormal, estimate);
}

/// Everything between a ray's origin and its hit.
inline void travel(IN(TraceCameraPathsArgs) args, float distance, INOUT(Path) path,
                   INOUT(PixelEstimate) estimate) {
  IN(Optics) optics = args.sceneView.optics;
  if (hasSpheres(args.whitewater)) {
    Cover cover = coverAlong(args.whitewater, path.ray.origin, path.ray.direction, distance);
    if (cover.clear < 1.0f) {
      see(optics.palette,
          transmittedAlong(args.sceneView, path.ray, cover.distance / (1.0f - cover.clear), path.throughput),
          cover.radiance, estimate);
      path.throughput *= cover.clear;
    }
  }
  if (args.beams.trails > 0u) {
    float pixelSide =
        length(args.lens.right) * length(args.lens.position - centreOf(args.sceneView.backdrop.stage));
    const float faintestBeam = 0.0015f;
    float leastShare = faintestBeam / max(meanOf(path.throughput), 1e-9f);
    see(optics.palette, path.throughput, beamRadiance(args.beams, path.ray, distance, pixelSide, leastShare),
        estimate);
  }
  seeLamps(args, path, distance, estimate);
  if (optics.media.at[path.ray.medium].scattering > 0.0f)
    scatterInMedium(args.sceneView, args.gatherPoints, path, distance, estimate);
}

END_RAY_CODE

#endif
