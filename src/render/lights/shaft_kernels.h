// Rays of the sun follow refraction alone, and leave their power in each layer of the shafts that they cross.
#ifndef MENISCUS_RENDER_LIGHTS_SHAFT_KERNELS_H
#define MENISCUS_RENDER_LIGHTS_SHAFT_KERNELS_H

#include "render/caustics/aperture.h"
#include "render/lights/shafts.h"
#include "render/materials/specular.h"

BEGIN_KERNELS

struct TraceShaftsArgs {
  SceneView sceneView;
  Shafts shafts;
  Aperture aperture;
};

/// `power` is over the sun's irradiance.
inline void addToShafts(IN(Shafts) shafts, IN(Ray) ray, float distance, float power, float travelled) {
  if (ray.direction.y > -0.1f) return;
  float start = (ray.origin.y - shafts.low.y) * shafts.perSpacing.y;
  float end = max(start + distance * ray.direction.y * shafts.perSpacing.y - 1.0f, -1.0f);
  float units = shaftUnits * power * shafts.perSpacing.x * shafts.perSpacing.z / -ray.direction.y;
  // A layer beyond each end too, or the light would fade before the surface and the floor.
  for (int layer = min(int(start + 1.0f), shafts.nodes.y - 1); float(layer) > end; --layer) {
    float along = (float(layer) - start) / (shafts.perSpacing.y * ray.direction.y);
    vec3 place = placeInShafts(shafts, ray.origin + along * ray.direction);
    if (min(place.x, place.z) < 0.0f || place.x >= float(shafts.nodes.x - 1) ||
        place.z >= float(shafts.nodes.z - 1))
      continue;
    vec3 within = fract(place);
    for (int corner = 0; corner < 4; ++corner) {
      uint word =
          2u * numberInBox(shafts.nodes, ivec3(int(place.x) + corner % 2, layer, int(place.z) + corner / 2));
      float share =
          units * (corner % 2 == 0 ? 1.0f - within.x : within.x) * (corner < 2 ? 1.0f - within.z : within.z);
      atomicAdd(shafts.sums.at[word], uint(floor(share + 0.5f)));
      atomicAdd(shafts.sums.at[word + 1u],
                uint(floor(share * max(travelled + along, 0.0f) / shafts.depth + 0.5f)));
    }
  }
}

inline void traceShafts(IN(TraceShaftsArgs) args, uint item) {
  const int mostSegments = 4;
  IN(Aperture) grid = args.aperture;
  uint row = item / grid.size.x;
  Ray ray = {grid.origin + float(item % grid.size.x) * grid.alongRow + float(row) * grid.alongColumn,
             grid.direction, airMedium};
  float power = length(grid.alongRow) * length(grid.alongColumn);
  float travelled = 0.0f;
  for (int segment = 0; segment < mostSegments && power > 0.0f; ++segment) {
    Hit hit = nextHit(args.sceneView, ray);
    if (ray.medium == waterMedium) {
      addToShafts(args.shafts, ray, hit.distance, power, travelled);
      travelled += hit.distance;
    }
    if (hit.what == nothing || !isClear(args.sceneView, hit)) return;
    Interaction interaction = interactionAt(args.sceneView, ray, hit);
    FresnelSplit fork = fresnelSplitAt(args.sceneView.optics, ray, interaction,
                                       mediumBeyond(args.sceneView, ray, hit, interaction), wholeBand);
    power *= 1.0f - fork.reflectance;
    ray = fork.refracted;
  }
}
RAY_KERNEL(traceShafts, TraceShaftsArgs, 1000)

END_KERNELS

#endif
