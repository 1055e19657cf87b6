// The light on each sphere of whitewater. Opaque solids and other spheres shade it, and the water above a
// bubble tints it; refraction is ignored.
#ifndef MENISCUS_RENDER_SCENE_WHITEWATER_KERNELS_H
#define MENISCUS_RENDER_SCENE_WHITEWATER_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/lights/lighting.h"
#include "whitewater/render_spheres.h"

BEGIN_KERNELS

/// Light diffuses through froth, so it falls off as the inverse of the depth and not exponentially.
inline float shareOfLight(IN(SphereBins) bins, vec3 point, vec3 towardLight) {
  const float shadePerEntry = 0.003f;  // Chosen by eye.
  uint entries = 0u;
  for (int stride = 1; stride <= 6; ++stride) {
    ivec3 cell = ivec3(floor(point + float(stride) * towardLight));
    uint bin = indexInMap(bins.map, cell);
    if (isStored(bin)) entries += bins.starts.at[bin + 1u] - bins.starts.at[bin];
  }
  return 1.0f / (1.0f + shadePerEntry * float(entries));
}

inline bool isInShade(IN(SceneView) sceneView, vec3 point, IN(Arrival) arrival) {
  const int mostPanes = 6;
  Shapes bounded = sceneView.solids;
  bounded.count = sceneView.boundedSolids;
  float travelled = 0.0f;
  for (int pane = 0; pane < mostPanes && bounded.count > 0u; ++pane) {
    ShapeHit hit = traceSolids(sceneView.acceleration, bounded, point + travelled * arrival.towardLamp,
                               arrival.towardLamp, 0.999f * arrival.distance - travelled);
    if (hit.distance == farAway) break;
    if (sceneView.materials.at[hit.index].kind != dielectricMaterial) return true;
    travelled += hit.distance + rayGap;
  }
  return false;
}

/// Light also spreads, by the square of the index, as it leaves the water.
inline vec3 seenUnderWater(IN(SceneView) sceneView, vec3 point, vec3 radiance) {
  vec2 range = vec2(0.0f, max(sceneView.domain.high.y - point.y, 0.0f));
  float depth =
      traceLiquid(sceneView.acceleration, sceneView.liquid, point, vec3(0.0f, 1.0f, 0.0f), range, true)
          .distance;
  Spectrum light =
      spectrumOf(sceneView.optics.palette, radiance / squaredIndex(sceneView.optics, waterMedium));
  return colorOf(sceneView.optics.palette,
                 transmitted(sceneView.optics, waterMedium, depth < farAway ? depth : 0.0f, light));
}

struct LightSpheresArgs {
  SceneView sceneView;
  Sky sky;
  Lamps lamps;
  SphereBins bins;
};

inline void lightSpheres(IN(LightSpheresArgs) args, uint place) {
  // Froth returns about as much as level white ground under a high sun, from wherever the light comes.
  const float meanCosine = 0.7f;
  const vec3 middleOfSky = vec3(0.8f, 0.6f, 0.0f);
  vec3 centre = args.bins.spheres.at[place].centre;
  vec3 radiance = sqrt(shareOfLight(args.bins, centre, vec3(0.0f, 1.0f, 0.0f))) *
                  skyRadiance(args.sky, middleOfSky, true);
  vec3 lean = vec3(0.0f);
  for (uint lamp = 0u; lamp < args.lamps.count; ++lamp) {
    Arrival arrival = arrivalFrom(args.lamps.list.at[lamp], centre, vec2(0.5f));
    if (isInShade(args.sceneView, centre, arrival)) continue;
    vec3 returned =
        meanCosine / pi * shareOfLight(args.bins, centre, arrival.towardLamp) * arrival.irradiance;
    radiance += returned;
    lean += brightness(returned) * arrival.towardLamp;
  }
  // Foam counts as in the air, on whichever side it lies.
  bool isBubble = args.bins.spheres.at[place].kind == bubbleKind;
  args.bins.spheres.at[place].radiance =
      isBubble ? seenUnderWater(args.sceneView, centre, radiance) : radiance;
  args.bins.spheres.at[place].lean = (isBubble ? 1.0f : 0.4f) * lean / max(brightness(radiance), 1e-9f);
}
RAY_KERNEL(lightSpheres, LightSpheresArgs, 200)

END_KERNELS

#endif
