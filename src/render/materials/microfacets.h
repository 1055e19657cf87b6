// The one BSDF of all opaque surfaces, as glTF has it: GGX microfacets that are metal, or a glaze over a
// Lambertian base.
#ifndef MENISCUS_RENDER_MATERIALS_MICROFACETS_H
#define MENISCUS_RENDER_MATERIALS_MICROFACETS_H

#include "render/materials/specular.h"

BEGIN_RAY_CODE

struct Microfacets {
  vec3 color;
  float roughness;
  float metalness;
};

/// A film of liquid traps light by total reflection, which then meets the colour again (Ångström 1925; Lekner
/// and Dorf 1988). So white stays white. The gloss goes sooner than the darkness.
inline void dampen(float wetness, INOUT(Microfacets) facets) {
  float trapped = 0.62f * smoothstep(0.0f, 0.7f, wetness);
  facets.color = facets.color * (1.0f - trapped) / (1.0f - trapped * facets.color);
  facets.roughness = mix(facets.roughness, min(facets.roughness, 0.22f), smoothstep(0.5f, 1.0f, wetness));
}

/// `footprint` is the width of the ray, over which tiles are filtered.
inline Microfacets microfacetsAt(IN(SceneView) sceneView, IN(Hit) hit, IN(Ray) ray, vec3 point,
                                 float footprint) {
  vec2 blur = vec2(footprint);
  if (hit.what == ground) {
    vec3 slant = ray.direction / ray.direction.y;
    blur = footprint * vec2(sqrt(1.0f + slant.x * slant.x), sqrt(1.0f + slant.z * slant.z));
  }
  Microfacets facets = {blurredAlbedoAt(sceneView, hit, point, blur),
                        sceneView.materials.at[hit.solid].roughness,
                        sceneView.materials.at[hit.solid].metalness};
  if (sceneView.materials.at[hit.solid].hasMesh != 0u) {
    PlaceInTexture found =
        placeOnMesh(sceneView.materials.at[hit.solid].mesh, sceneView.solids, hit.solid, point);
    IN(SurfaceMaterial) own = sceneView.materials.at[found.material];
    vec3 finish = own.finish.size.x > 0 ? texelAt(own.finish, found.place) : vec3(1.0f);
    facets.color = own.color;
    if (own.texture.size.x > 0) facets.color *= texelAt(own.texture, found.place);
    facets.roughness = own.roughness * finish.y;
    facets.metalness = own.metalness * finish.z;
  }
  if (sceneView.wet.dryingTicks > 0.0f && ray.medium == airMedium && facets.metalness < 1.0f)
    dampen(wetnessOfSolid(sceneView.wet, sceneView.solids, hit.solid, point), facets);
  return facets;
}

/// The shares of the light that the two lobes take.
struct Lobes {
  vec3 diffuse;
  vec3 glossy;
};

inline Lobes lobesOf(IN(Microfacets) facets, IN(Optics) optics, IN(Ray) ray, vec3 normal) {
  const float glazeIndex = 1.5f;
  Lobes lobes = {facets.color, vec3(0.0f)};
  if (facets.roughness < 1.0f) {
    float ratio = min(optics.media.at[ray.medium].index[wholeBand] / glazeIndex, 1.0f);
    lobes.glossy =
        vec3((1.0f - facets.roughness) * splitAtBoundary(ray.direction, normal, ratio).reflectance);
    lobes.diffuse *= 1.0f - lobes.glossy;
  }
  if (facets.metalness > 0.0f) {
    lobes.glossy =
        mix(lobes.glossy, metalReflectance(facets.color, -dot(normal, ray.direction)), facets.metalness);
    lobes.diffuse *= 1.0f - facets.metalness;
  }
  return lobes;
}

END_RAY_CODE

#endif
