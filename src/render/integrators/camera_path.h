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
  Scenery scenery;
  Lighting lighting;
  DotBins whitewater;
  Beams beams;
  Exposures exposures;
  Footings footings;
  Guiding guiding;
  PowerLedger ledger;
  Tolerances tolerances;
  Lens lens;
  vec2 placeInPixel;
  uint pass;
  uint staggersBands;  ///< Neighbours keep different halves, which suits one pass but hatches thin lines in
                       ///< many.
  uint showsCausticsAlone;
  uint leavesGuides;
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
struct Findings {
  Spectrum sharp;
  Spectrum albedo;
  vec4 guide;
  float weight;  ///< Of all the footings offered.
  uint pixel;
  vec2 evenPair;  ///< For the choices that must average out over neighbours and passes.
  uint halves;    ///< Bit k: the half to keep at the k-th halving of a band.
  uint random;
};

inline void see(Palettes palette, IN(Spectrum) throughput, vec3 radiance, INOUT(Findings) findings) {
  findings.sharp += tinted(palette, throughput, radiance);
}

/// Keeps one of a pixel's footings at random, by weight. `contact` has no normal within a scattering medium.
inline void offerFooting(Footings footings, IN(Contact) contact, IN(Lobe) lobe, uint medium, bool isBare,
                         IN(Spectrum) albedo, vec3 guideNormal, INOUT(Findings) findings) {
  float weight = max(meanOf(albedo), 0.0f);
  findings.albedo += albedo;
  findings.guide += weight * vec4(guideNormal, contact.point.y);
  findings.weight += weight;
  if (nextRandom(findings.random) * findings.weight > weight) return;
  // Member by member: a processor stalls if it copies a struct that it has only just filled.
  footings.at[findings.pixel].point = contact.point;
  footings.at[findings.pixel].medium = medium;
  footings.at[findings.pixel].normal = contact.normal;
  footings.at[findings.pixel].shadingNormal = contact.shadingNormal;
  footings.at[findings.pixel].isBare = isBare ? 1u : 0u;
  footings.at[findings.pixel].lobe.incoming = lobe.incoming;
  footings.at[findings.pixel].lobe.roughness = lobe.roughness;
}

inline void seeLamps(IN(TraceCameraPathsArgs) args, IN(Path) path, float distance, INOUT(Findings) findings) {
  IN(Optics) optics = args.scenery.optics;
  float versine = max(path.glintVersine, 0.5f * dot(args.lens.right, args.lens.right));
  for (uint index = 0u; index < args.lighting.lamps.count; ++index) {
    IN(Lamp) lamp = args.lighting.lamps.list.at[index];
    vec3 radiance = radianceAlong(lamp, path.ray.origin, path.ray.direction, distance, versine);
    if (radiance == vec3(0.0f)) continue;
    Spectrum light =
        tinted(optics.palette, path.throughput, radiance / squaredIndex(optics, path.ray.medium));
    light = transmitted(optics, path.ray.medium, length(lamp.position - path.ray.origin), light);
    if (lamp.kind != areaLamp) light *= min(args.tolerances.brightestGlint / max(meanOf(light), 1e-9f), 1.0f);
    findings.sharp += light;
  }
}

/// What a scattering medium sends along the path comes from one point in it, as ambient light.
inline void seeMurk(IN(Optics) optics, Footings footings, IN(Path) path, float distance,
                    INOUT(Findings) findings) {
  Spectrum extinction = extinctionOf(optics, path.ray.medium);
  float scattering = optics.media.at[path.ray.medium].scattering;
  Spectrum albedo = times(path.throughput - transmitted(optics, path.ray.medium, distance, path.throughput),
                          over(evenSpectrum(scattering), extinction));
  float rate = meanOf(extinction);
  float along = -log(1.0f - nextRandom(findings.random) * (1.0f - exp(-rate * min(distance, 1e15f)))) / rate;
  Contact speck = speckAt(path.ray.origin + min(along, 0.999f * distance) * path.ray.direction);
  offerFooting(footings, speck, matteLobe(), path.ray.medium, false, albedo, path.lastNormal, findings);
}

/// Everything between a ray's origin and its hit.
inline void travel(IN(TraceCameraPathsArgs) args, float distance, INOUT(Path) path,
                   INOUT(Findings) findings) {
  IN(Optics) optics = args.scenery.optics;
  if (args.whitewater.bricks.x > 0) {
    Cover cover = coverAlong(args.whitewater, path.ray.origin, path.ray.direction, distance);
    if (cover.clear < 1.0f) {
      see(optics.palette,
          transmitted(optics, path.ray.medium, cover.distance / (1.0f - cover.clear), path.throughput),
          cover.radiance, findings);
      path.throughput *= cover.clear;
    }
  }
  if (args.beams.trails > 0u) {
    float pixelSide = length(args.lens.right) * length(args.lens.position - 0.5f * args.scenery.extent);
    const float faintestBeam = 0.0015f;
    float leastShare = faintestBeam / max(meanOf(path.throughput), 1e-9f);
    see(optics.palette, path.throughput, beamRadiance(args.beams, path.ray, distance, pixelSide, leastShare),
        findings);
  }
  seeLamps(args, path, distance, findings);
  if (optics.media.at[path.ray.medium].scattering > 0.0f)
    seeMurk(optics, args.footings, path, distance, findings);
}

END_RAY_CODE

#endif
