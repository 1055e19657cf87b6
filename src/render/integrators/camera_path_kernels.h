// Camera paths, up to where they first scatter; indirect_kernels.h goes on from there.
//
// A path takes both ways at every clear boundary, for as long as each way is bright enough to see, because
// the choice would be most of the noise in a picture of water. It carries all eight wavelengths until a
// boundary fans them out visibly, and then keeps half of them; the passes take the halves in turn.
//
// Paths carry radiance over the square of the index, which a boundary leaves unchanged. It is also what a
// camera under water records, since its film is in air.
#ifndef MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_CAMERA_PATH_KERNELS_H

#include "render/integrators/camera_path.h"
#include "render/materials/specular.h"
#include "render/simd_ray_kernel.h"

BEGIN_RAY_CODE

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

/// The share that a surface mirrors: all of a metal's colour, or a diffuse surface's glaze.
inline vec3 sheenAt(IN(Scenery) scenery, IN(Hit) hit, IN(Contact) contact, IN(Ray) ray, vec3 color) {
  const float glazeIndex = 1.5f;
  IN(Finish) finish = scenery.finishes.at[hit.solid];
  vec3 normal = facingNormal(contact, ray.direction);
  if (finish.kind == metalFinish) return metalReflectance(color, -dot(normal, ray.direction));
  if (finish.roughness == 1.0f) return vec3(0.0f);
  float ratio = min(scenery.optics.media.at[ray.medium].index[wholeBand] / glazeIndex, 1.0f);
  return vec3((1.0f - finish.roughness) * splitAtBoundary(ray.direction, normal, ratio).reflectance);
}

/// Adds the lamps' light, and leaves the rest to be gathered as ambient light.
inline void scatterAt(IN(TraceCameraPathsArgs) args, IN(Contact) contact, IN(Lobe) lobe, uint medium,
                      IN(Spectrum) albedo, bool isBare, INOUT(Findings) findings) {
  findings.sharp +=
      times(albedo, directLight(args.scenery, args.lighting.lamps, contact, lobe, medium, findings.evenPair));
  offerFooting(args.footings, contact, lobe, medium, isBare && isMatte(lobe), albedo, contact.shadingNormal,
               findings);
}

/// True if the path goes on, mirrored by metal or a glaze.
inline bool meetOpaque(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Contact) contact, bool isBare,
                       INOUT(Path) path, INOUT(Findings) findings) {
  IN(Scenery) scenery = args.scenery;
  Palettes palette = scenery.optics.palette;
  uint medium = path.ray.medium;
  bool showsAll = args.showsCausticsAlone == 0u;
  if (hit.what == ground && showsAll) {
    float mist = mistAt(scenery.setting, scenery.extent, contact.point);
    if (mist > 0.0f) see(palette, mist * path.throughput, args.lighting.sky.horizon, findings);
    path.throughput *= 1.0f - mist;
  }

  vec3 color = albedoAt(scenery, hit, contact.point);
  vec3 sheen = sheenAt(scenery, hit, contact, path.ray, color);
  bool isDiffuse = finishKindOf(scenery, hit) == diffuseFinish;
  Spectrum albedo = tinted(palette, path.throughput, (1.0f - sheen) * color);
  if (isDiffuse)
    findings.sharp +=
        times(albedo, causticLight(scenery, args.lighting.caustics, hit, contact, medium, false));
  path.throughput = tinted(palette, path.throughput, sheen);

  // A rough mirror's paths would be noisy. But under water only they can find the sun.
  Lobe gloss = {path.ray.direction, scenery.finishes.at[hit.solid].roughness};
  bool scattersSheen = gloss.roughness >= 0.15f && medium == airMedium && sheen != vec3(0.0f);
  for (int layer = isDiffuse ? 0 : 1; showsAll && layer < (scattersSheen ? 2 : 1); ++layer)
    scatterAt(args, contact, layer == 0 ? matteLobe() : gloss, medium, layer == 0 ? albedo : path.throughput,
              isBare, findings);
  if (scattersSheen || sheen == vec3(0.0f) || !survives(path.throughput, faintestBranch, findings.random))
    return false;

  float slope = gloss.roughness * gloss.roughness;
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine + slope * slope);
  path.ray = mirrorAt(path.ray, contact, gloss.roughness, findings.evenPair).ray;
  return true;
}

/// False if the path ends here.
inline bool meetSurface(IN(TraceCameraPathsArgs) args, IN(Hit) hit, IN(Contact) contact, bool isBare,
                        INOUT(Path) path, INOUT(Branches) branches, INOUT(Findings) findings) {
  IN(Scenery) scenery = args.scenery;
  uint kind = finishKindOf(scenery, hit);
  path.glintVersine = max(path.glintVersine, args.tolerances.glintVersine);
  path.lastNormal = contact.shadingNormal;
  if (kind == clearFinish) {
    passBoundary(args, hit, contact, path, branches, findings);
    return true;
  }
  if (kind != emissiveFinish) return meetOpaque(args, hit, contact, isBare, path, findings);
  if (args.showsCausticsAlone == 0u)
    see(scenery.optics.palette, path.throughput, emissionAt(scenery, hit, contact, path.ray.medium),
        findings);
  return false;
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
    Contact contact = contactAt(scenery, path.ray, hit);
    if (segment == 0 && args.leavesGuides != 0u)
      leaveGuide(args.guiding, scenery, first, hit, contact, findings.pixel);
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
               meetSurface(args, hit, contact, segment == 0 && first.medium == airMedium, path, branches,
                           findings)) {
      continue;
    }
    if (branches.count == 0) return true;
    path = branches.waiting[--branches.count];
  }
  return false;
}

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  uvec2 place = uvec2(placeOfPixel(args.lens.size, pixel));
  Ray ray = {args.lens.position, sightThrough(args.lens, vec2(place) + args.placeInPixel),
             mediumAt(args.scenery, args.lens.position, ~0u)};
  Findings findings = {evenSpectrum(0.0f),
                       evenSpectrum(0.0f),
                       vec4(0.0f),
                       0.0f,
                       pixel,
                       evenPoint(uvec2(place.y, place.x), args.pass),
                       args.pass + args.staggersBands * (place.x + 3u * place.y),
                       scramble(pixel) + args.pass};
  if (!followPaths(args, ray, findings)) countCutPath(args.ledger, pixel);

  vec3 albedo = colorOf(args.scenery.optics.palette, findings.albedo);
  args.exposures.at[pixel].sharp += colorOf(args.scenery.optics.palette, findings.sharp);
  args.exposures.at[pixel].albedo += albedo;
  args.exposures.at[pixel].guide += findings.guide * (brightness(albedo) / max(findings.weight, 1e-20f));
  args.footings.at[pixel].weight = findings.weight;
}
RAY_TWINNED_KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

END_RAY_CODE

#endif
