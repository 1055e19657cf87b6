// Camera paths, up to where they first scatter; ambient_kernels.h goes on from there.
//
// A path takes both ways at every clear boundary, for as long as each way is bright enough to see, because
// the choice would be most of the noise in a picture of water. It carries all eight wavelengths until a
// boundary fans them out visibly, and then keeps half of them; the passes take the halves in turn.
//
// Paths carry radiance over the square of the index, which a boundary leaves unchanged. It is also what a
// camera under water records, since its film is in air.
#ifndef MENISCUS_RENDER_CAMERA_KERNELS_H
#define MENISCUS_RENDER_CAMERA_KERNELS_H

#include "film/exposure.h"
#include "film/lens.h"
#include "render/beams.h"
#include "render/boundaries.h"
#include "render/footing.h"
#include "render/ledger.h"
#include "render/lighting.h"
#include "render/whitewater_cover.h"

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
  PowerLedger ledger;
  Tolerances tolerances;
  Lens lens;
  vec2 placeInPixel;
  uint pass;
  uint showsCausticsAlone;
};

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
  Footing footing;
  vec2 evenPair;  ///< For the choices that must average out over neighbours and passes.
  uint halves;    ///< Bit k: the half to keep at the k-th halving of a band.
  uint random;
};

inline void see(Palettes palette, IN(Spectrum) throughput, vec3 radiance, INOUT(Findings) findings) {
  findings.sharp += tinted(palette, throughput, radiance);
}

inline void offerFooting(IN(Footing) footing, IN(Spectrum) albedo, vec3 guideNormal,
                         INOUT(Findings) findings) {
  findings.albedo += albedo;
  findings.guide += footing.weight * vec4(guideNormal, footing.point.y);
  float total = findings.footing.weight + footing.weight;
  if (nextRandom(findings.random) * total <= footing.weight) findings.footing = footing;
  findings.footing.weight = total;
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
inline void seeMurk(IN(Optics) optics, IN(Path) path, float distance, INOUT(Findings) findings) {
  Spectrum extinction = extinctionOf(optics, path.ray.medium);
  float scattering = optics.media.at[path.ray.medium].scattering;
  Spectrum albedo = times(path.throughput - transmitted(optics, path.ray.medium, distance, path.throughput),
                          Spectrum(scattering / extinction[0], scattering / extinction[1]));
  float rate = meanOf(extinction);
  float along = -log(1.0f - nextRandom(findings.random) * (1.0f - exp(-rate * min(distance, 1e15f)))) / rate;
  Footing footing = {path.ray.origin + min(along, 0.999f * distance) * path.ray.direction,
                     path.ray.medium,
                     vec3(0.0f),
                     meanOf(albedo),
                     vec3(0.0f),
                     0u};
  offerFooting(footing, albedo, path.lastNormal, findings);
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
    see(optics.palette, path.throughput, beamRadiance(args.beams, path.ray, distance, pixelSide), findings);
  }
  seeLamps(args, path, distance, findings);
  if (optics.media.at[path.ray.medium].scattering > 0.0f) seeMurk(optics, path, distance, findings);
}

const int mostWaiting = 4;

/// The brighter ways at the boundaries that a path has passed. The fainter goes first and soon fades out,
/// which keeps the list short.
struct Branches {
  Path waiting[mostWaiting];
  int count;
};

/// Water mirrors 2 % head-on, which must not be left to chance.
const float faintestBranch = 0.018f;

inline void passBoundary(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Contact) contact, INOUT(Path) path,
                         INOUT(Branches) branches, INOUT(Findings) findings) {
  IN(Optics) optics = args.scenery.optics;
  uint beyond = mediumBeyond(args.scenery, path.ray, hit, contact);
  Fork fork;
  for (;;) {
    fork = forkAt(optics, path.ray, contact, beyond, path.band);
    if (path.band >= args.tolerances.finestBands ||
        fanningOf(optics.palette, fork, contact, path.band) <= args.tolerances.fanning) {
      break;
    }
    uint halving = path.band < 4u ? path.band / 2u : 2u;
    path.band = 2u * path.band + (findings.halves >> halving & 1u);
    path.throughput = 2.0f * times(path.throughput, optics.palette.at[0].members[path.band]);
  }

  if (branches.count == mostWaiting) {
    path.ray = nextRandom(findings.random) < fork.reflectance ? fork.reflected : fork.refracted;
    return;
  }
  bool isMostlyMirror = fork.reflectance > 0.5f;
  float lesserShare = min(fork.reflectance, 1.0f - fork.reflectance);
  Spectrum lesser = path.throughput * lesserShare;
  path.throughput *= 1.0f - lesserShare;
  path.ray = isMostlyMirror ? fork.reflected : fork.refracted;
  if (!survives(lesser, faintestBranch, findings.random)) return;
  branches.waiting[branches.count++] = path;
  path.throughput = lesser;
  path.ray = isMostlyMirror ? fork.refracted : fork.reflected;
}

/// True if the path goes on, mirrored by the surface's glaze.
inline bool meetDiffuse(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Contact) contact, bool isBare,
                        INOUT(Path) path, INOUT(Findings) findings) {
  const float glazeIndex = 1.5f;
  IN(Scenery) scenery = args.scenery;
  uint medium = path.ray.medium;
  float roughness = scenery.finishes.at[hit.solid].roughness;
  float gloss = 0.0f;
  if (roughness < 1.0f) {
    float ratio = scenery.optics.media.at[medium].index[wholeBand] / glazeIndex;
    gloss = (1.0f - roughness) *
            splitAtBoundary(path.ray.direction, facingNormal(contact, path.ray.direction), min(ratio, 1.0f))
                .reflectance;
  }
  if (hit.what == ground) {
    float mist = mistAt(scenery.setting, scenery.extent, contact.point);
    if (mist > 0.0f) see(scenery.optics.palette, mist * path.throughput, args.lighting.sky.horizon, findings);
    path.throughput *= 1.0f - mist;
  }

  Spectrum albedo =
      tinted(scenery.optics.palette, path.throughput, (1.0f - gloss) * albedoAt(scenery, hit, contact.point));
  Spectrum light = causticLight(scenery, args.lighting.caustics, hit, contact, medium, false);
  if (args.showsCausticsAlone == 0u) {
    light += directLight(scenery, args.lighting.lamps, contact, medium, findings.evenPair);
    Footing footing = {contact.point,         medium,          contact.normal, max(meanOf(albedo), 0.0f),
                       contact.shadingNormal, isBare ? 1u : 0u};
    offerFooting(footing, albedo, contact.shadingNormal, findings);
  }
  findings.sharp += times(albedo, light);

  path.throughput *= gloss;
  if (gloss == 0.0f || !survives(path.throughput, faintestBranch, findings.random)) return false;
  path.ray = mirrorAt(path.ray, contact, roughness, findings.evenPair).ray;
  return true;
}

/// False if the path ends here.
inline bool meetSurface(IN(TraceCameraPathsArgs) args, IN(Hit) hit, bool isBare, INOUT(Path) path,
                        INOUT(Branches) branches, INOUT(Findings) findings) {
  IN(Scenery) scenery = args.scenery;
  Contact contact = contactAt(scenery, path.ray, hit);
  uint kind = finishKindOf(scenery, hit);
  float roughness = kind == clearFinish ? 0.0f : scenery.finishes.at[hit.solid].roughness;
  float lobe = roughness * roughness;
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine + lobe * lobe);
  path.lastNormal = contact.shadingNormal;
  if (kind == diffuseFinish) return meetDiffuse(args, hit, contact, isBare, path, findings);
  if (kind == clearFinish) {
    passBoundary(args, hit, contact, path, branches, findings);
  } else if (kind == metalFinish) {
    meetMetal(scenery, hit, contact, findings.evenPair, path.ray, path.throughput);
  } else if (args.showsCausticsAlone == 0u) {
    see(scenery.optics.palette, path.throughput, emissionAt(scenery, hit, contact, path.ray.medium),
        findings);
  }
  return kind != emissiveFinish;
}

/// False if the budget ran out.
inline bool followPaths(IN(TraceCameraPathsArgs) args, IN(Ray) first, INOUT(Findings) findings) {
  const int mostSegments = 128;
  IN(Scenery) scenery = args.scenery;
  bool showsAll = args.showsCausticsAlone == 0u;
  Path path = {first, evenSpectrum(1.0f), wholeBand, 0.0f, -first.direction};
  Branches branches;
  branches.count = 0;
  for (int segment = 0; segment < mostSegments; ++segment) {
    Hit hit = nextHit(scenery, path.ray);
    if (segment == 0 && showsAll) {
      float cover =
          outlineCover(scenery.setting, scenery.extent, first.origin, first.direction, hit.distance);
      if (cover > 0.0f)
        see(scenery.optics.palette, path.throughput, cover * args.lighting.sky.horizon, findings);
      path.throughput *= 1.0f - cover;
    }
    if (showsAll) travel(args, hit.distance, path, findings);
    path.throughput = transmitted(scenery.optics, path.ray.medium, hit.distance, path.throughput);

    // Light trapped by total reflection must not use up the segments of the brighter ways.
    float faint = segment < 8 ? 1e-3f : 0.004f * float(min(segment, 40));
    if (hit.what == nothing) {
      if (showsAll)
        see(scenery.optics.palette, path.throughput,
            skyRadiance(args.lighting.sky, path.ray.direction, false), findings);
    } else if (survives(path.throughput, faint, findings.random) &&
               meetSurface(args, hit, segment == 0 && first.medium == airMedium, path, branches, findings)) {
      continue;
    }
    if (branches.count == 0) return true;
    path = branches.waiting[--branches.count];
  }
  return false;
}

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  uvec2 place = uvec2(pixel % uint(args.lens.size.x), pixel / uint(args.lens.size.x));
  vec2 onFilm = vec2(place) + args.placeInPixel;
  Ray ray = {args.lens.position,
             normalize(args.lens.topLeft + onFilm.x * args.lens.right + onFilm.y * args.lens.down),
             mediumAt(args.scenery, args.lens.position, ~0u)};
  Findings findings = {evenSpectrum(0.0f),
                       evenSpectrum(0.0f),
                       vec4(0.0f),
                       {vec3(0.0f), airMedium, vec3(0.0f), 0.0f, vec3(0.0f), 0u},
                       evenPoint(uvec2(place.y, place.x), args.pass),
                       args.pass + place.x + 3u * place.y,
                       scramble(pixel) + args.pass};
  if (!followPaths(args, ray, findings)) countCutPath(args.ledger, pixel);

  vec3 albedo = colorOf(args.scenery.optics.palette, findings.albedo);
  args.exposures.at[pixel].sharp += colorOf(args.scenery.optics.palette, findings.sharp);
  args.exposures.at[pixel].albedo += albedo;
  args.exposures.at[pixel].guide +=
      findings.guide * (brightness(albedo) / max(findings.footing.weight, 1e-20f));
  args.footings.at[pixel] = findings.footing;
}
RAY_KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

END_KERNELS

#endif
