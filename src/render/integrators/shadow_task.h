// The stage of next-event estimation: a shadow ray to each lamp, for both lobes of a vertex.
#ifndef MENISCUS_RENDER_INTEGRATORS_SHADOW_TASK_H
#define MENISCUS_RENDER_INTEGRATORS_SHADOW_TASK_H

#include "render/film/film_pixel.h"
#include "render/integrators/reservoir.h"
#include "render/lights/lighting.h"
#include "render/materials/sampling.h"

BEGIN_KERNELS

// Where a task's light goes.
const uint noShadowTask = 0u;
const uint toDirectLight = 1u;
const uint toIndirectLight = 2u;
const uint toReservoir = 3u;

struct LightSinks {
  Film film;
  Reservoirs reservoirs;
  float softSolidAngle;  ///< The direct light of a larger lamp is kept apart, to be filtered.
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

struct ShadowTask {
  Spectrum diffuse;  ///< The throughput times the albedo of each lobe.
  Spectrum glossy;
  vec3 point;
  vec3 normal;  ///< Zero in a medium, which scatters the `diffuse` part.
  vec3 shadingNormal;
  Bsdf gloss;  ///< Its `incoming` also serves a medium's phase function.
  vec2 place;  ///< On each lamp.
  uint medium;
  uint pixel;
  uint sink;
  uint skipsSun;
};

inline ShadowTask emptyShadowTask() {
  ShadowTask task = {evenSpectrum(0.0f),
                     evenSpectrum(0.0f),
                     vec3(0.0f),
                     vec3(0.0f),
                     vec3(0.0f),
                     lambertianBsdf(),
                     vec2(0.0f),
                     0u,
                     0u,
                     noShadowTask,
                     0u};
  return task;
}

inline void askLamps(IN(Interaction) interaction, uint medium, IN(Spectrum) diffuse, vec2 place,
                     INOUT(ShadowTask) task) {
  task.diffuse = diffuse;
  task.point = interaction.point;
  task.normal = interaction.normal;
  task.shadingNormal = interaction.shadingNormal;
  task.gloss = lambertianBsdf();
  task.place = place;
  task.medium = medium;
  task.skipsSun = 0u;
}

inline void addLight(IN(LightSinks) sinks, uint sink, uint pixel, vec3 light) {
  if (sink == toDirectLight) {
    sinks.film.at[pixel].direct += light;
  } else if (sink == toIndirectLight) {
    sinks.film.at[pixel].indirect += vec4(light, 0.0f);
  } else {
    sinks.reservoirs.at[pixel].light += light;
  }
}

inline void traceShadows(IN(SceneView) sceneView, IN(Lamps) lamps, IN(LightSinks) sinks,
                         IN(ShadowTask) task) {
  Palettes palette = sceneView.optics.palette;
  bool isInMedium = task.normal == vec3(0.0f);
  for (uint lamp = 0u; lamp < lamps.count; ++lamp) {
    if (lamps.list.at[lamp].kind == sunLamp && (task.medium != airMedium || task.skipsSun != 0u)) continue;
    Arrival arrival = arrivalFrom(lamps.list.at[lamp], task.point, task.place);
    float response = isInMedium ? 0.25f * phaseFunction(sceneView.optics.media.at[task.medium].anisotropy,
                                                        dot(vec3(task.gloss.incoming), arrival.towardLamp))
                                : dot(task.shadingNormal, arrival.towardLamp);
    if (response <= 0.0f || arrival.irradiance == vec3(0.0f)) continue;

    Ray shadow = {task.point, arrival.towardLamp, task.medium};
    if (!isInMedium) shadow = rayFrom(task.point, task.normal, arrival.towardLamp, task.medium);
    // Short of the lamp, which may lie on a wall.
    if (nextHitWithin(sceneView, shadow, 0.999f * arrival.distance).what != nothing) continue;

    Spectrum light = transmittedAlong(
        sceneView, shadow, arrival.distance,
        spectrumOf(palette, arrival.irradiance / (pi * squaredIndex(sceneView.optics, task.medium))));
    float solidAngle = solidAngleOf(lamps.list.at[lamp], arrival);
    vec3 sharp = response * colorOf(palette, times(light, task.diffuse));
    if (solidAngle > sinks.softSolidAngle) {
      sinks.film.at[task.pixel].soft += sharp;
      sharp = vec3(0.0f);
    }
    if (!isInMedium && !isLambertian(task.gloss))
      sharp += responseOf(task.gloss, task.shadingNormal, arrival.towardLamp, solidAngle) *
               colorOf(palette, times(light, task.glossy));
    addLight(sinks, task.sink, task.pixel, sharp);
  }
}

END_RAY_CODE

#endif
