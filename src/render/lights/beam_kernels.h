// A laser's axis, followed both ways at every boundary.
#ifndef MENISCUS_RENDER_LIGHTS_BEAM_KERNELS_H
#define MENISCUS_RENDER_LIGHTS_BEAM_KERNELS_H

#include "render/caustics/aperture.h"
#include "render/integrators/power_ledger.h"
#include "render/lights/beams.h"
#include "render/materials/specular.h"

BEGIN_KERNELS

struct TraceBeamsArgs {
  SceneView sceneView;
  Beams beams;
  PowerLedger ledger;
  Lamp laser;
  float haze;  ///< What every medium scatters of the beam, beyond its own scattering.
  uint firstTrail;
  uint firstBand;  ///< Also the number of trails: 1, or 8 for white.
};

struct BeamPart {
  Ray ray;
  Spectrum share;
};

inline Leg legOf(IN(TraceBeamsArgs) args, IN(BeamPart) part, float distance) {
  IN(Optics) optics = args.sceneView.optics;
  float scattering = args.haze + optics.media.at[part.ray.medium].scattering;
  Leg leg = {
      part.ray.origin,
      part.ray.direction,
      part.ray.medium,
      cross(part.ray.origin, part.ray.direction),
      radiusOf(args.laser),
      min(distance, 100.0f * length(args.sceneView.backdrop.stage.high - args.sceneView.backdrop.stage.low)),
      colorOf(optics.palette, tinted(optics.palette, part.share, args.laser.color)) *
          (scattering / (4.0f * pi * squaredIndex(optics, part.ray.medium))),
      sumOf(times(part.share, extinctionOf(optics, part.ray.medium))) / sumOf(part.share),
      meanOf(part.share) * float(args.firstBand)};
  return leg;
}

/// Takes the brightest part each time, so that the legs that do not fit are the faintest.
inline void traceBeams(IN(TraceBeamsArgs) args, uint item) {
  IN(SceneView) sceneView = args.sceneView;
  uint band = args.firstBand + item;
  uint trail = args.firstTrail + item;
  BeamPart parts[legsPerTrail + 1u];
  BeamPart source = {{args.laser.position, args.laser.axes[2], mediumAt(sceneView, args.laser.position, ~0u)},
                     sceneView.optics.palette.at[0].members[band]};
  parts[0] = source;
  float faintest = 0.002f * sumOf(source.share);
  uint waiting = 1u;
  uint legs = 0u;
  for (; waiting > 0u; ++legs) {
    uint brightest = 0u;
    for (uint other = 1u; other < waiting; ++other) {
      if (sumOf(parts[other].share) > sumOf(parts[brightest].share)) brightest = other;
    }
    BeamPart part = parts[brightest];
    parts[brightest] = parts[--waiting];
    if (sumOf(part.share) < faintest) break;
    if (legs == legsPerTrail) {
      countCutPath(args.ledger, item);
      break;
    }

    Hit hit = nextHit(sceneView, part.ray);
    args.beams.legs.at[trail * legsPerTrail + legs] = legOf(args, part, hit.distance);
    if (hit.what == nothing) continue;
    part.share = transmittedAlong(sceneView, part.ray, hit.distance, part.share);
    Interaction interaction = interactionAt(sceneView, part.ray, hit);
    if (isClear(sceneView, hit)) {
      FresnelSplit fork = fresnelSplitAt(sceneView.optics, part.ray, interaction,
                                         mediumBeyond(sceneView, part.ray, hit, interaction), band);
      BeamPart mirrored = {fork.reflected, part.share * fork.reflectance};
      BeamPart bent = {fork.refracted, part.share * (1.0f - fork.reflectance)};
      parts[waiting++] = mirrored;
      parts[waiting++] = bent;
    } else if (materialKindOf(sceneView, hit) == conductorMaterial &&
               sceneView.materials.at[hit.solid].roughness == 0.0f) {
      meetMetal(sceneView, hit, interaction, vec2(0.0f), part.ray, part.share);
      parts[waiting++] = part;
    }
  }
  args.beams.legCounts.at[trail] = legs;
}
RAY_KERNEL(traceBeams, TraceBeamsArgs, 10000)

END_KERNELS

#endif
