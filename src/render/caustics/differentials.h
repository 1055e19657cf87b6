// How a photon's ray changes toward its two neighbours and across the spectrum: ray differentials (Igehy
// 1999) with a spectral one as the third (Elek et al. 2014).
#ifndef MENISCUS_RENDER_CAUSTICS_DIFFERENTIALS_H
#define MENISCUS_RENDER_CAUSTICS_DIFFERENTIALS_H

#include "render/materials/specular.h"

BEGIN_RAY_CODE

/// Columns: per photon along a row, per photon along a column, and per unit of Palette::blueness.
struct Differentials {
  mat3 origin;
  mat3 direction;
};

/// Onto the plane of a hit.
inline void carryTo(IN(Hit) hit, vec3 direction, INOUT(Differentials) change) {
  mat3 ahead = change.origin + hit.distance * change.direction;
  float cosine = dot(direction, hit.normal);
  float safeCosine = cosine < 0.0f ? min(cosine, -0.02f) : max(cosine, 0.02f);
  change.origin = ahead - outerProduct(direction, (hit.normal * ahead) / safeCosine);
}

/// From the normals a little way along the solid, so that a mesh curves as its shading does. Edges are flat.
OUT_OF_LINE mat3 curvatureOfSolid(IN(Shapes) solids, IN(Hit) hit, IN(Interaction) interaction) {
  const float stride = 0.05f;
  mat3 curvature = mat3(0.0f);
  mat3 frame = frameAlongRay(interaction.normal);
  for (int tangent = 0; tangent < 2; ++tangent) {
    ShapeHit beside = {2.0f * stride, 0u, vec3(0.0f), vec3(0.0f)};
    intersectShape(solids, hit.solid, interaction.point + stride * (frame[tangent] + frame[2]), -frame[2],
                   beside);
    vec3 normal = directionOrUp(solids.placed.at[hit.solid].worldFromShape * beside.shadingNormal);
    float agreement = dot(normal, interaction.shadingNormal);
    if (beside.distance < 2.0f * stride && abs(agreement) > 0.95f)
      curvature +=
          outerProduct((sign(agreement) * normal - interaction.shadingNormal) / stride, frame[tangent]);
  }
  return curvature;
}

inline Differentials reflected(IN(Differentials) change, vec3 direction, vec3 normal, IN(mat3) curvature) {
  mat3 normalChange = curvature * change.origin;
  vec3 cosineChange = -(normal * change.direction + direction * normalChange);
  Differentials result = {change.origin, change.direction + 2.0f * (outerProduct(normal, cosineChange) -
                                                                    dot(direction, normal) * normalChange)};
  return result;
}

inline Differentials refracted(IN(Differentials) change, vec3 direction, vec3 normal, IN(mat3) curvature,
                               IN(FresnelSplit) fork) {
  float ratio = fork.indexRatio;
  float cosine = -dot(direction, normal);
  float squaredSine = 1.0f - cosine * cosine;
  float cosineBeyond = sqrt(max(1.0f - ratio * ratio * squaredSine, 1e-3f));
  mat3 normalChange = curvature * change.origin;
  vec3 ratioChange = vec3(0.0f, 0.0f, ratio * fork.dispersion);
  vec3 cosineChange = -(normal * change.direction + direction * normalChange);
  vec3 beyondChange = ratio * (ratio * cosine * cosineChange - squaredSine * ratioChange) / cosineBeyond;
  Differentials result = {
      change.origin, ratio * change.direction + outerProduct(direction, ratioChange) +
                         (ratio * cosine - cosineBeyond) * normalChange +
                         outerProduct(normal, ratio * cosineChange + cosine * ratioChange - beyondChange)};
  return result;
}

/// A rough mirror sends neighbours apart, by about a quarter of its lobe.
inline void scatterDifferentials(float roughness, vec3 direction, INOUT(Differentials) change) {
  mat3 frame = frameAlongRay(direction) * (0.5f * roughness * roughness);
  change.direction += mat3(frame[0], frame[1], vec3(0.0f));
}

END_RAY_CODE

#endif
