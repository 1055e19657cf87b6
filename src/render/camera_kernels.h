// Camera paths, and the film that gathers them.
//
// A path takes both ways at its first two clear boundaries and picks one by Fresnel's share after that,
// because the choice is most of the noise in a picture of water.
#ifndef MENISCUS_RENDER_CAMERA_KERNELS_H
#define MENISCUS_RENDER_CAMERA_KERNELS_H

#include "render/caustic_map.h"
#include "render/daylight.h"
#include "render/ground.h"
#include "render/lens.h"
#include "render/scenery.h"

BEGIN_KERNELS

struct TraceCameraPathsArgs {
  Scenery scenery;
  CausticMap caustics;
  Vec3s film;
  Daylight light;
  Lens lens;
  uint sampleNumber;
  uint samples;
};

struct Path {
  Ray ray;
  vec3 throughput;
  int splits;    ///< Left to make.
  int scatters;  ///< Made so far, at diffuse surfaces.
};

inline vec3 sunIrradianceAt(IN(TraceCameraPathsArgs) args, IN(Contact) contact, uint medium) {
  vec3 irradiance = causticIrradiance(args.caustics, contact.point, contact.normal);
  float cosine = dot(contact.shadingNormal, args.light.towardSun);
  if (medium != airMedium || cosine <= 0.0f) return irradiance;
  Ray shadow = rayFrom(contact.point, contact.normal, args.light.towardSun, airMedium);
  return nextHit(args.scenery, shadow).what == nothing ? irradiance + cosine * args.light.sunIrradiance
                                                       : irradiance;
}

/// Ends a faint path at random, and makes up for it on those that go on.
inline bool survives(INOUT(Path) path, float faint, INOUT(uint) random) {
  float chance = max(path.throughput.x, max(path.throughput.y, path.throughput.z)) / faint;
  if (chance >= 1.0f) return true;
  if (nextRandom(random) >= chance) return false;
  path.throughput /= chance;
  return true;
}

inline vec3 radianceAlong(IN(TraceCameraPathsArgs) args, IN(Ray) first, uint pixel) {
  const int mostSegments = 64;
  // Brighter than white already; more would only alias the sun's glints.
  const float brightestGlint = 4.0f;
  uint random = scramble(pixel) + args.sampleNumber;
  Path path = {first, vec3(1.0f), 2, 0};
  Path waiting[2];
  int waitingCount = 0;
  vec3 radiance = vec3(0.0f);

  for (int segment = 0; segment < mostSegments; ++segment) {
    Hit hit = nextHit(args.scenery, path.ray);
    path.throughput *= transmittance(path.ray.medium, hit.distance * args.scenery.metresPerCell);
    bool goesOn = false;
    if (hit.what == nothing) {
      radiance += path.throughput * skyRadiance(args.light, path.ray.direction);
      if (path.scatters == 0)
        radiance += min(path.throughput * sunRadiance(args.light, path.ray.direction), brightestGlint);
    } else if (isClear(args.scenery, hit)) {
      Fork fork = forkAt(args.scenery, path.ray, hit);
      // Radiance grows with the square of the index.
      float squeeze = fork.indexRatio * fork.indexRatio;
      if (path.splits > 0 && fork.reflectance < 1.0f) {
        --path.splits;
        Path refracted = {fork.refracted, path.throughput * ((1.0f - fork.reflectance) * squeeze),
                          path.splits, 0};
        waiting[waitingCount++] = refracted;
        path.throughput *= fork.reflectance;
        path.ray = fork.reflected;
      } else if (nextRandom(random) < fork.reflectance) {
        path.ray = fork.reflected;
      } else {
        path.throughput *= squeeze;
        path.ray = fork.refracted;
      }
      goesOn = survives(path, 0.04f, random);
    } else {
      Contact contact = contactAt(args.scenery, path.ray, hit);
      if (hit.what == ground) contact.point.y = 0.0f;
      path.throughput *= hit.what == ground
                             ? groundAlbedo(args.scenery.extent, args.scenery.tileSide, contact.point)
                             : args.scenery.finishes.at[hit.solid].albedo;
      radiance += path.throughput * sunIrradianceAt(args, contact, path.ray.medium) / pi;
      vec2 turn = path.scatters == 0 ? latticePoint(2u * pixel + 1u, args.sampleNumber, args.samples)
                                     : nextRandomPair(random);
      path.ray = rayFrom(contact.point, contact.normal, cosineDirection(contact.shadingNormal, turn),
                         path.ray.medium);
      path.splits = 0;
      ++path.scatters;
      goesOn = survives(path, path.scatters == 1 ? 0.1f : 0.3f, random);
    }
    if (goesOn) continue;
    if (waitingCount == 0) break;
    path = waiting[--waitingCount];
  }
  return radiance;
}

inline void traceCameraPaths(IN(TraceCameraPathsArgs) args, uint pixel) {
  uint width = uint(args.lens.size.x);
  vec2 place =
      vec2(ivec2(pixel % width, pixel / width)) + latticePoint(2u * pixel, args.sampleNumber, args.samples);
  Ray ray = {args.lens.position,
             normalize(args.lens.topLeft + place.x * args.lens.right + place.y * args.lens.down),
             mediumAt(args.scenery, args.lens.position, ~0u)};
  args.film.at[pixel] += radianceAlong(args, ray, pixel) / float(args.samples);
}
KERNEL(traceCameraPaths, TraceCameraPathsArgs, 1000)

struct DevelopFilmArgs {
  Vec3s film;
  Uints pixels;
};

/// Linear up to a knee, then easing towards white; and the sRGB curve.
inline uint displayByte(float radiance) {
  const float knee = 0.5f;
  float linear =
      radiance < knee ? max(radiance, 0.0f) : 1.0f - (1.0f - knee) * exp((knee - radiance) / (1.0f - knee));
  float encoded = linear < 0.0031308f ? 12.92f * linear : 1.055f * pow(linear, 1.0f / 2.4f) - 0.055f;
  return uint(255.0f * encoded + 0.5f);
}

inline void developFilm(IN(DevelopFilmArgs) args, uint pixel) {
  vec3 radiance = args.film.at[pixel];
  args.pixels.at[pixel] =
      displayByte(radiance.x) | displayByte(radiance.y) << 8u | displayByte(radiance.z) << 16u | 255u << 24u;
}
KERNEL(developFilm, DevelopFilmArgs, 40)

END_KERNELS

#endif
