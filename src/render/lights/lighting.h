// The light of lamps at a point, straight and by way of photons.
#ifndef MENISCUS_RENDER_LIGHTS_LIGHTING_H
#define MENISCUS_RENDER_LIGHTS_LIGHTING_H

#include "render/caustics/caustic_map.h"
#include "render/lights/lamps.h"
#include "render/lights/sky.h"
#include "render/materials/bsdf.h"
#include "render/scene/scene_view.h"

BEGIN_KERNELS

struct Lighting {
  Sky sky;
  Lamps lamps;
  CausticMap caustics;
};

END_KERNELS
BEGIN_RAY_CODE

inline Receiver receiverAt(IN(Scenery) scenery, IN(Hit) hit, IN(Contact) contact) {
  Receiver receiver = {contact.point, contact.normal, hit.solid,
                       hit.what == solidSide && scenery.solids.placed.at[hit.solid].kind == meshShape};
  return receiver;
}

/// The radiance that a white surface returns of the lamps that shine straight on it. With no normal it is a
/// white speck, which scatters all round. `place` chooses the point on each lamp.
OUT_OF_LINE Spectrum directLight(IN(Scenery) scenery, IN(Lamps) lamps, IN(Contact) contact, IN(Lobe) lobe,
                                 uint medium, vec2 place) {
  bool isSpeck = contact.normal == vec3(0.0f);
  Spectrum light = evenSpectrum(0.0f);
  for (uint lamp = 0u; lamp < lamps.count; ++lamp) {
    if (lamps.list.at[lamp].kind == sunLamp && medium != airMedium) continue;
    Arrival arrival = arrivalFrom(lamps.list.at[lamp], contact.point, place);
    float response = isSpeck ? 0.25f
                             : responseOf(lobe, contact.shadingNormal, arrival.towardLamp,
                                          solidAngleOf(lamps.list.at[lamp], arrival));
    if (response <= 0.0f || arrival.irradiance == vec3(0.0f)) continue;
    Ray shadow = {contact.point, arrival.towardLamp, medium};
    if (!isSpeck) shadow = rayFrom(contact.point, contact.normal, arrival.towardLamp, medium);
    // Short of the lamp, which may lie on a wall.
    if (nextHitWithin(scenery, shadow, 0.999f * arrival.distance).what != nothing) continue;
    light += transmitted(scenery.optics, medium, arrival.distance,
                         spectrumOf(scenery.optics.palette, response * arrival.irradiance));
  }
  return light * (1.0f / (pi * squaredIndex(scenery.optics, medium)));
}

/// The radiance that a white surface returns of the photons on it.
inline Spectrum causticLight(IN(Scenery) scenery, IN(CausticMap) map, IN(Hit) hit, IN(Contact) contact,
                             uint medium, bool blurred) {
  vec3 irradiance = causticIrradiance(map, receiverAt(scenery, hit, contact), blurred);
  return spectrumOf(scenery.optics.palette, irradiance / (pi * squaredIndex(scenery.optics, medium)));
}

inline vec3 emissionAt(IN(Scenery) scenery, IN(Hit) hit, IN(Contact) contact, uint medium) {
  return albedoAt(scenery, hit, contact.point) / squaredIndex(scenery.optics, medium);
}

END_RAY_CODE

#endif
