// The lamps' light in the medium of bubbles and mist. Opaque solids and the medium itself shade it, and the
// water above a bubble tints it; refraction is ignored. The sky's light is gathered by camera paths.
#ifndef MENISCUS_RENDER_SCENE_WHITEWATER_KERNELS_H
#define MENISCUS_RENDER_SCENE_WHITEWATER_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/lights/lighting.h"
#include "whitewater/whitewater_field.h"

BEGIN_KERNELS

/// Light diffuses through froth, so it falls off as the inverse of the optical depth and not exponentially.
inline float shareOfLight(IN(WhitewaterField) field, vec3 point, vec3 towardLight) {
  const float backwardShare = 0.25f;  // Drops and bubbles scatter mostly forward.
  float depth = 0.0f;
  float along = 0.75f;
  for (int step = 0; step < 9; ++step, along *= 1.5f) {
    uint cell = indexInMap(field.map, ivec3(floor(point + along * towardLight + 0.5f)));
    depth += 0.5f * along * field.medium.at[nodeOfCell(cell)].w;
  }
  return 1.0f / (1.0f + backwardShare * depth);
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

struct LightWhitewaterArgs {
  SceneView sceneView;
  Lamps lamps;
  WhitewaterField field;
};

inline void lightWhitewater(IN(LightWhitewaterArgs) args, uint node) {
  // Froth returns about as much as pale, level ground under a high sun, from wherever the light comes.
  const float meanCosine = 0.6f;
  float extinction = args.field.medium.at[node].w;
  if (extinction == 0.0f) return;
  vec3 point =
      vec3(args.field.map.corners.at[node / whitewaterNodes] + cellOfBox(ivec3(9), node % whitewaterNodes));
  point.y = max(point.y, args.sceneView.groundLevel + 0.1f);
  vec3 radiance = vec3(0.0f);
  for (uint lamp = 0u; lamp < args.lamps.count; ++lamp) {
    Arrival arrival = arrivalFrom(args.lamps.list.at[lamp], point, vec2(0.5f));
    if (!isInShade(args.sceneView, point, arrival))
      radiance += meanCosine / pi * shareOfLight(args.field, point, arrival.towardLamp) * arrival.irradiance;
  }
  if (fieldAt(args.sceneView.liquid, point) < 0.0f)
    radiance = seenUnderWater(args.sceneView, point, radiance);
  // Other items read the extinction meanwhile.
  for (int part = 0; part < 3; ++part) args.field.medium.at[node][part] = extinction * radiance[part];
}
RAY_KERNEL(lightWhitewater, LightWhitewaterArgs, 50)

END_KERNELS

#endif
