// The light of lamps at a point, straight and by way of photons.
#ifndef MENISCUS_RENDER_LIGHTS_LIGHTING_H
#define MENISCUS_RENDER_LIGHTS_LIGHTING_H

#include "render/caustics/caustic_map.h"
#include "render/lights/lamps.h"
#include "render/lights/shafts.h"
#include "render/lights/sky.h"
#include "render/materials/bsdf.h"
#include "render/scene/scene_view.h"

BEGIN_KERNELS

struct Lighting {
  Sky sky;
  Lamps lamps;
  CausticMap caustics;
  Shafts shafts;
};

END_KERNELS
BEGIN_RAY_CODE

inline Receiver receiverAt(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) interaction) {
  Receiver receiver = {interaction.point, interaction.normal, hit.solid,
                       hit.what == solidSide && sceneView.solids.placed.at[hit.solid].kind == meshShape};
  return receiver;
}

/// The radiance that a white surface returns of the photons on it.
inline Spectrum causticLight(IN(SceneView) sceneView, IN(CausticMap) map, IN(Hit) hit,
                             IN(Interaction) interaction, uint medium, bool blurred) {
  vec3 irradiance = causticIrradiance(map, receiverAt(sceneView, hit, interaction), blurred);
  float white = pi * squaredIndex(sceneView.optics, medium);
  IN(FarSea) sea = sceneView.farSea;
  if (sea.exists == 0u || medium != waterMedium)
    return spectrumOf(sceneView.optics.palette, irradiance / white);

  // Photons pass only through the simulated surface. The sun's light through the far sea is worked out.
  float distance = max(sea.level - interaction.point.y, 0.0f) / sea.towardSun.y;
  vec3 entry = interaction.point + distance * vec3(sea.towardSun);
  float share = shareOfFarSea(sea.seam, entry.x, entry.z);
  float cosine = max(dot(interaction.shadingNormal, vec3(sea.towardSun)), 0.0f);
  Spectrum sun =
      transmitted(sceneView.optics, medium, distance,
                  spectrumOf(sceneView.optics.palette, share * cosine / white * vec3(sea.sunIrradiance)));
  if (!blurred && meanOf(sun) > 1e-3f) sun *= focusOfFarSea(sea, entry, distance);
  return sun + spectrumOf(sceneView.optics.palette, (1.0f - share) / white * irradiance);
}

inline vec3 emissionAt(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) interaction, uint medium) {
  return albedoAt(sceneView, hit, interaction.point) / squaredIndex(sceneView.optics, medium);
}

END_RAY_CODE

#endif
