// Specular BSDFs: where a ray goes from a dielectric or a conductor. Camera paths, photons and beams all turn
// here. Media that overlap have priorities (Schmidt and Budge 2002), so water meets glass with no gap of air.
#ifndef MENISCUS_RENDER_MATERIALS_SPECULAR_H
#define MENISCUS_RENDER_MATERIALS_SPECULAR_H

#include "render/materials/sampling.h"
#include "render/scene/scene_view.h"

BEGIN_RAY_CODE

inline uint mediumBeyond(IN(SceneView) sceneView, IN(Ray) ray, IN(Hit) hit, IN(Interaction) interaction) {
  if (hit.what != solidSide) return ray.medium == airMedium ? waterMedium : airMedium;
  uint inside = firstSolidMedium + hit.solid;
  bool enters = dot(hit.normal, ray.direction) <= 0.0f;
  if (enters && ray.medium <= inside) return inside;
  // Even a solid that outranks this one may end here, with a face in the same place.
  uint other = mediumAt(sceneView, interaction.point - rayGap * interaction.normal, hit.solid);
  return enters ? max(inside, other) : other;
}

/// A shading normal can face away from a grazing ray.
inline vec3 facingNormal(IN(Interaction) interaction, vec3 direction) {
  return dot(interaction.shadingNormal, direction) < 0.0f ? interaction.shadingNormal : interaction.normal;
}

/// On rough liquid, the facet that the ray meets takes the place of the shading normal.
inline void roughen(IN(SceneView) sceneView, IN(Hit) hit, vec3 direction, vec2 random,
                    INOUT(Interaction) interaction) {
  if (sceneView.liquidRoughness > 0.0f && hit.what >= liquidSurface)
    interaction.shadingNormal =
        roughNormal(facingNormal(interaction, direction), direction, sceneView.liquidRoughness, random);
}

/// The share of a metal's light that comes from the caustics on it. The map has no directions, so this is
/// only for rough ones.
inline float causticShareOf(float roughness) { return smoothstep(0.15f, 0.6f, roughness); }

/// The two ways on from a clear boundary.
struct FresnelSplit {
  float reflectance;
  float indexRatio;  ///< This side's over the far side's.
  float dispersion;  ///< The slope of its logarithm over Palette::blueness.
  Ray reflected;
  Ray refracted;
};

inline FresnelSplit fresnelSplitAt(IN(Optics) optics, IN(Ray) ray, IN(Interaction) interaction, uint beyond,
                                   uint band) {
  FresnelSplit fork;
  fork.indexRatio = optics.media.at[ray.medium].index[band] / optics.media.at[beyond].index[band];
  fork.dispersion = optics.media.at[ray.medium].dispersion - optics.media.at[beyond].dispersion;
  Split split = splitAtBoundary(ray.direction, facingNormal(interaction, ray.direction), fork.indexRatio);
  fork.reflectance = split.reflectance;
  fork.reflected = rayFrom(interaction.point, interaction.normal, split.reflected, ray.medium);
  fork.refracted = rayFrom(interaction.point, -interaction.normal, split.refracted, beyond);
  return fork;
}

/// The blueness between the middles of a band's two halves.
inline float widthOfBand(Palettes palette, uint band) {
  if (band >= wavelengthCount) return 0.0f;
  return palette.at[0].blueness[2u * band] - palette.at[0].blueness[2u * band + 1u];
}

/// The angle by which a fork parts a band's halves, with the refracted ray's slope to the normal capped.
inline float fanningOf(Palettes palette, IN(FresnelSplit) fork, IN(Interaction) interaction, uint band,
                       float steepest) {
  if (fork.reflectance == 1.0f) return 0.0f;
  float cosine = abs(dot(fork.refracted.direction, interaction.normal));
  return abs(fork.dispersion * widthOfBand(palette, band)) *
         min(sqrt(max(1.0f - cosine * cosine, 0.0f)) / cosine, steepest);
}

struct Mirroring {
  Ray ray;
  vec3 facet;
};

OUT_OF_LINE Mirroring mirrorAt(IN(Ray) ray, IN(Interaction) interaction, float roughness, vec2 random) {
  vec3 facet = roughNormal(facingNormal(interaction, ray.direction), ray.direction, roughness, random);
  vec3 direction = reflect(ray.direction, facet);
  // What a facet sends into the surface comes out again, so that rough metal loses no light.
  if (roughness > 0.0f && dot(direction, interaction.normal) < 0.0f)
    direction = reflect(direction, interaction.normal);
  Mirroring mirroring = {rayFrom(interaction.point, interaction.normal, direction, ray.medium), facet};
  return mirroring;
}

/// Returns the facet that mirrored the ray.
inline vec3 meetMetal(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) interaction, vec2 random,
                      INOUT(Ray) ray, INOUT(Spectrum) light) {
  Mirroring mirroring = mirrorAt(ray, interaction, sceneView.materials.at[hit.solid].roughness, random);
  vec3 color =
      metalReflectance(albedoAt(sceneView, hit, interaction.point), -dot(ray.direction, mirroring.facet));
  light = tinted(sceneView.optics.palette, light, color);
  ray = mirroring.ray;
  return mirroring.facet;
}

END_RAY_CODE

#endif
