// Camera paths.
//
// Up to its first diffuse surface a path takes both ways at every clear boundary, for as long as each way
// is bright enough to see, because the choice would be most of the noise in a picture of water. After that
// it picks one way by Fresnel's share.
//
// Paths carry radiance over the square of the index, which a boundary leaves unchanged. It is also what a
// camera under water records, since its film is in air.
#ifndef MENISCUS_RENDER_CAMERA_KERNELS_H
#define MENISCUS_RENDER_CAMERA_KERNELS_H

#include "film/exposure.h"
#include "film/lens.h"
#include "render/caustic_map.h"
#include "render/daylight.h"
#include "render/scenery.h"
#include "render/whitewater_cover.h"

BEGIN_KERNELS

struct TraceCameraPathsArgs {
  Scenery scenery;
  CausticMap caustics;
  DotBins whitewater;
  Exposures exposures;
  Daylight light;
  Lens lens;
  vec2 placeInPixel;
  uint sampleNumber;
  uint gathersAmbient;  ///< Otherwise paths end at their first diffuse surface.
};

struct Path {
  Ray ray;
  vec3 throughput;
  uint hasScattered;
};

/// The sunlight that a white surface would send along a path.
inline vec3 sunlightAt(IN(TraceCameraPathsArgs) args, IN(Contact) contact, uint medium) {
  vec3 irradiance = causticIrradiance(args.caustics, contact.point, contact.normal);
  float cosine = dot(contact.shadingNormal, args.light.towardSun);
  if (medium == airMedium && cosine > 0.0f) {
    Ray shadow = rayFrom(contact.point, contact.normal, args.light.towardSun, airMedium);
    if (nextHit(args.scenery, shadow).what == nothing) irradiance += cosine * args.light.sunIrradiance;
  }
  return irradiance / (pi * refractiveIndex(medium) * refractiveIndex(medium));
}

/// Ends a faint path at random, and makes up for it on those that go on.
inline bool survives(INOUT(vec3) throughput, float faint, INOUT(uint) random) {
  float chance = brightness(throughput) / faint;
  if (chance >= 1.0f) return true;
  if (nextRandom(random) >= chance) return false;
  throughput /= chance;
  return true;
}

const int mostWaiting = 3;

/// The brighter ways at the boundaries that a path has passed. The fainter goes first and soon fades out,
/// which keeps the list short.
struct Branches {
  Path waiting[mostWaiting];
  int count;
};

inline void passBoundary(IN(Fork) fork, INOUT(Path) path, INOUT(Branches) branches, INOUT(uint) random) {
  // Water mirrors 2 % head-on, which must not be left to chance.
  const float faintestBranch = 0.018f;
  if (path.hasScattered != 0u || branches.count == mostWaiting) {
    path.ray = nextRandom(random) < fork.reflectance ? fork.reflected : fork.refracted;
    return;
  }
  bool isMostlyMirror = fork.reflectance > 0.5f;
  float lesserShare = min(fork.reflectance, 1.0f - fork.reflectance);
  vec3 lesser = path.throughput * lesserShare;
  path.throughput *= 1.0f - lesserShare;
  path.ray = isMostlyMirror ? fork.reflected : fork.refracted;
  if (!survives(lesser, faintestBranch, random)) return;
  branches.waiting[branches.count++] = path;
  path.throughput = lesser;
  path.ray = isMostlyMirror ? fork.refracted : fork.reflected;
}

/// False if the path ends here. `turn` chooses the direction of its first scattering.
inline bool scatter(IN(TraceCameraPathsArgs) args, IN(Hit) hit, vec2 turn, INOUT(Path) path,
                    INOUT(Exposure) exposure, INOUT(uint) random) {
  const float faintestScattering = 0.25f;
  Contact contact = contactAt(args.scenery, path.ray, hit);
  path.throughput *= albedoAt(args.scenery, hit, contact.point);
  vec3 sunlight = path.throughput * sunlightAt(args, contact, path.ray.medium);
  bool isFirst = path.hasScattered == 0u;
  if (isFirst) {
    exposure.sharp += sunlight;
    exposure.albedo += path.throughput;
    path.throughput = vec3(brightness(path.throughput));
    exposure.guide += path.throughput.x * vec4(contact.shadingNormal, contact.point.y);
  } else {
    exposure.ambient += vec4(sunlight, 0.0f);
  }
  bool isBareSurface = isFirst && path.ray.medium == airMedium;
  if (args.gathersAmbient == 0u ||
      !survives(path.throughput, isBareSurface ? 0.02f : faintestScattering, random)) {
    return false;
  }
  if (isFirst) exposure.ambient.w += path.throughput.x;
  vec3 direction = cosineDirection(contact.shadingNormal, isFirst ? turn : nextRandomPair(random));
  path.ray = rayFrom(contact.point, contact.normal, direction, path.ray.medium);
  path.hasScattered = 1u;
  return true;
}

inline void escape(IN(Daylight) light, IN(Path) path, INOUT(Exposure) exposure) {
  // Brighter than white already; more would only alias the sun's glints.
  const float brightestGlint = 3.0f;
  vec3 skylight = path.throughput * skyRadiance(light, path.ray.direction, path.hasScattered != 0u);
  if (path.hasScattered != 0u) {
    exposure.ambient += vec4(skylight, 0.0f);
  } else {
    exposure.sharp +=
        skylight + min(path.throughput * sunRadiance(light, path.ray.direction), brightestGlint);
  }
}

inline void passWhitewater(IN(TraceCameraPathsArgs) args, float distance, INOUT(Path) path,
                           INOUT(Exposure) exposure) {
  Cover cover = coverAlong(args.whitewater, path.ray.origin, path.ray.direction, distance);
  if (cover.clear == 1.0f) return;
  exposure.sharp +=
      path.throughput * coverRadiance(cover, args.light) *
      transmittance(path.ray.medium, args.scenery.absorption, cover.distance / (1.0f - cover.clear));
  path.throughput *= cover.clear;
}

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  const int mostSegments = 96;
  uvec2 place = uvec2(pixel % uint(args.lens.size.x), pixel / uint(args.lens.size.x));
  vec2 onFilm = vec2(place) + args.placeInPixel;
  Path path = {{args.lens.position,
                normalize(args.lens.topLeft + onFilm.x * args.lens.right + onFilm.y * args.lens.down),
                mediumAt(args.scenery, args.lens.position, ~0u)},
               vec3(1.0f),
               0u};
  vec2 turn = evenPoint(place, args.sampleNumber);
  uint random = scramble(pixel) + args.sampleNumber;
  Exposure exposure = args.exposures.at[pixel];
  Branches branches;
  branches.count = 0;

  for (int segment = 0; segment < mostSegments; ++segment) {
    Hit hit = nextHit(args.scenery, path.ray);
    if (args.whitewater.bricks.x > 0 && path.hasScattered == 0u)
      passWhitewater(args, hit.distance, path, exposure);
    if (segment == 0) {
      float cover = outlineCover(args.scenery.setting, args.scenery.extent, path.ray.origin,
                                 path.ray.direction, hit.distance);
      exposure.sharp += cover * args.light.horizon;
      path.throughput *= 1.0f - cover;
    }
    path.throughput *= transmittance(path.ray.medium, args.scenery.absorption, hit.distance);
    if (isClear(args.scenery, hit)) {
      passBoundary(forkAt(args.scenery, path.ray, hit), path, branches, random);
      // Light trapped by total reflection must not use up the segments of the brighter ways.
      if (segment < 8 || survives(path.throughput, 0.01f * float(min(segment, 20)), random)) continue;
    } else if (hit.what == nothing) {
      escape(args.light, path, exposure);
    } else if (scatter(args, hit, turn, path, exposure, random)) {
      continue;
    }
    if (branches.count == 0) break;
    path = branches.waiting[--branches.count];
  }
  args.exposures.at[pixel] = exposure;
}
RAY_KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

END_KERNELS

#endif
