// What a ray meets next, and in which medium it goes on. Lengths are in solver cells.
//
// The domain's walls are not drawn: the liquid is the field cut off by them, and it stands on a ground that
// runs to the horizon; or a far sea goes on beyond them. Solids cut into the field as well, so no air lies
// between liquid and solid.
#ifndef MENISCUS_RENDER_SCENE_SCENE_VIEW_H
#define MENISCUS_RENDER_SCENE_SCENE_VIEW_H

#include "geometry/shape_sdf.h"
#include "render/accel/traversal.h"
#include "render/materials/optics.h"
#include "render/scene/backdrop.h"
#include "render/scene/far_sea.h"
#include "surface/dye_field.h"
#include "surface/wet_map.h"

BEGIN_KERNELS

struct SceneView {
  Field liquid;
  DyeField dye;
  WetMap wet;
  Ripples ripples;
  FarSea farSea;
  Shapes solids;               ///< The planes come last.
  SurfaceMaterials materials;  ///< Of the solids, and then of the ground.
  Optics optics;
  Acceleration acceleration;
  Bounds domain;
  uint boundedSolids;
  float groundLevel;
  Backdrop backdrop;
  float liquidRoughness;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

struct Ray {
  vec3 origin;
  vec3 direction;
  uint medium;
};

const uint nothing = 0u;
const uint ground = 1u;
const uint solidSide = 2u;
const uint liquidSurface = 3u;
const uint liquidSide = 4u;
const uint farSeaSurface = 5u;

struct Hit {
  uint what;
  float distance;
  vec3 normal;         ///< Out of the solid or the liquid.
  vec3 shadingNormal;  ///< For the liquid's surface, found only when needed.
  uint solid;          ///< Also its place in `SceneView::materials`, where the ground has one too.
};

/// How far a ray starts from the boundary that it leaves.
const float rayGap = 2e-3f;

inline void keepNearer(INOUT(Hit) hit, uint what, float distance, vec3 normal) {
  if (distance >= hit.distance) return;
  hit.what = what;
  hit.distance = distance;
  hit.normal = normal;
  hit.shadingNormal = normal;
}

/// A side that lies on a surface already found gives way to it.
inline float reachBefore(IN(Hit) hit) { return hit.what == nothing ? hit.distance : hit.distance - rayGap; }

inline vec3 nearestWallNormal(IN(Bounds) domain, vec3 point) {
  vec3 beyond = max(domain.low - point, point - domain.high);
  int axis = beyond.x > max(beyond.y, beyond.z) ? 0 : beyond.y > beyond.z ? 1 : 2;
  vec3 outward = mix(vec3(-1.0f), vec3(1.0f), greaterThan(point, vec3(centreOf(domain))));
  return mix(vec3(0.0f), outward, equal(ivec3(0, 1, 2), ivec3(axis)));
}

/// Without a far sea, a plane is drawn only within the walls, where the ray runs over `inside`.
inline void meetPlane(IN(SceneView) sceneView, IN(Ray) ray, uint index, vec2 inside, INOUT(Hit) hit) {
  vec3 entry = ray.origin + inside.x * ray.direction;
  vec3 exit = ray.origin + inside.y * ray.direction;
  vec3 normal = sceneView.solids.placed.at[index].worldFromShape[1];
  float atEntry = dot(entry - sceneView.solids.placed.at[index].position, normal);
  float atExit = dot(exit - sceneView.solids.placed.at[index].position, normal);
  float before = hit.distance;
  if (atEntry < 0.0f && inside.x > 0.0f) {
    keepNearer(hit, solidSide, inside.x, nearestWallNormal(sceneView.domain, entry));
  } else if ((atEntry < 0.0f) != (atExit < 0.0f)) {
    keepNearer(hit, solidSide, mix(inside.x, inside.y, atEntry / (atEntry - atExit)), normal);
  } else if (atExit < 0.0f) {
    keepNearer(hit, solidSide, inside.y, nearestWallNormal(sceneView.domain, exit));
  }
  if (hit.distance < before) hit.solid = index;
}

inline void meetLiquid(IN(SceneView) sceneView, IN(Ray) ray, vec2 inside, INOUT(Hit) hit) {
  vec3 entry = ray.origin + inside.x * ray.direction;
  bool isOpen = sceneView.farSea.exists != 0u;
  // The two surfaces meet only to a small part of a cell, and a ray that slips between them crosses there.
  float side = ray.medium == airMedium ? 1.0f : -1.0f;
  if (inside.x > 0.0f && (isOpen ? side * ray.direction.y < 0.0f : ray.medium == airMedium) &&
      side * fieldAt(sceneView.liquid, entry) < 0.0f) {
    keepNearer(hit, isOpen ? farSeaSurface : liquidSide, inside.x,
               isOpen ? vec3(0.0f, 1.0f, 0.0f) : nearestWallNormal(sceneView.domain, entry));
    return;
  }
  FieldHit found = traceLiquid(sceneView.acceleration, sceneView.liquid, ray.origin, ray.direction,
                               vec2(inside.x, min(inside.y, hit.distance)), ray.medium == waterMedium);
  if (found.distance < farAway) {
    keepNearer(hit, liquidSurface, found.distance, directionOrUp(found.gradient));
  } else if (!isOpen && ray.medium == waterMedium && inside.y < reachBefore(hit)) {
    keepNearer(hit, liquidSide, inside.y,
               nearestWallNormal(sceneView.domain, ray.origin + inside.y * ray.direction));
  }
}

/// Before the ray is `inside` the domain, and after.
inline void meetFarSea(IN(FarSea) sea, IN(Ray) ray, vec2 inside, INOUT(Hit) hit) {
  bool passesDomain = inside.x < inside.y;
  for (int part = passesDomain && inside.x == 0.0f ? 1 : 0; part < (passesDomain ? 2 : 1); ++part) {
    vec2 range = part == 1 ? vec2(inside.y, hit.distance)
                           : vec2(0.0f, passesDomain ? min(inside.x, hit.distance) : hit.distance);
    float distance =
        intersectFarSea(sea, ray.origin, ray.direction, range, ray.medium == airMedium ? 1.0f : -1.0f);
    if (distance >= hit.distance) continue;
    keepNearer(hit, farSeaSurface, distance, farSeaNormalAt(sea, ray.origin + distance * ray.direction));
    return;
  }
}

/// Nothing is met at `limit`.
OUT_OF_LINE Hit nextHitWithin(IN(SceneView) sceneView, IN(Ray) ray, float limit) {
  Hit hit = {nothing, limit, vec3(0.0f), vec3(0.0f), sceneView.solids.count};
  if (ray.direction.y < -1e-6f)
    keepNearer(hit, ground, max((sceneView.groundLevel - ray.origin.y) / ray.direction.y, 0.0f),
               vec3(0.0f, 1.0f, 0.0f));

  Shapes bounded = sceneView.solids;
  bounded.count = sceneView.boundedSolids;
  if (bounded.count > 0u) {
    ShapeHit found =
        traceSolids(sceneView.acceleration, bounded, ray.origin, ray.direction, reachBefore(hit));
    if (found.distance < farAway) {
      keepNearer(hit, solidSide, found.distance, found.normal);
      hit.shadingNormal = found.shadingNormal;
      hit.solid = found.index;
    }
  }

  vec2 inside = clipToBox(ray.origin, reciprocalDirection(ray.direction), sceneView.domain.low,
                          sceneView.domain.high, vec2(0.0f, farAway));
  bool isOpen = sceneView.farSea.exists != 0u;
  const float reachOfPlanes = 8e3f;  // Further out, floats are coarser than `rayGap`.
  bool entersDomain = inside.x < min(inside.y, hit.distance);
  for (uint plane = bounded.count; plane < sceneView.solids.count && (entersDomain || isOpen); ++plane) {
    if (sceneView.materials.at[plane].kind != hiddenMaterial)
      meetPlane(sceneView, ray, plane, isOpen ? vec2(0.0f, reachOfPlanes) : inside, hit);
  }
  if (ray.medium >= firstSolidMedium) return hit;
  if (entersDomain) meetLiquid(sceneView, ray, inside, hit);
  if (isOpen) meetFarSea(sceneView.farSea, ray, inside, hit);
  return hit;
}

inline Hit nextHit(IN(SceneView) sceneView, IN(Ray) ray) { return nextHitWithin(sceneView, ray, farAway); }

/// How far a ray is worth tracing: no light is left beyond a dozen free paths.
inline float reachOfRay(IN(SceneView) sceneView, IN(Ray) ray) {
  float scattering = sceneView.optics.media.at[ray.medium].scattering;
  return scattering > 1e-9f ? 12.0f / scattering : farAway;
}

inline bool isDyed(IN(SceneView) sceneView, uint medium) {
  return sceneView.dye.exists != 0u && medium == waterMedium;
}

inline vec4 dyeAlong(IN(SceneView) sceneView, IN(Ray) ray, float distance) {
  vec2 inside = clipToBox(ray.origin, reciprocalDirection(ray.direction), sceneView.domain.low,
                          sceneView.domain.high, vec2(0.0f, distance));
  return integrateDye(sceneView.dye, ray.origin, ray.direction, inside.x, inside.y);
}

/// The optical depth of absorption alone.
inline Spectrum absorptionAlong(IN(SceneView) sceneView, IN(Ray) ray, float distance) {
  Media media = sceneView.optics.media;
  distance = min(distance, 1e15f);
  if (!isDyed(sceneView, ray.medium)) return Spectrum(media.at[ray.medium].absorption) * distance;
  vec4 dye = dyeAlong(sceneView, ray, distance);
  return Spectrum(media.at[waterMedium].absorption) * max(distance - dye.w, 0.0f) +
         Spectrum(media.at[waterMedium].ofDye[0]) * dye.x + Spectrum(media.at[waterMedium].ofDye[1]) * dye.y +
         Spectrum(media.at[waterMedium].ofDye[2]) * dye.z;
}

/// As `transmitted`, where the colour may change along the ray.
inline Spectrum transmittedAlong(IN(SceneView) sceneView, IN(Ray) ray, float distance, IN(Spectrum) light) {
  if (!isDyed(sceneView, ray.medium)) return transmitted(sceneView.optics, ray.medium, distance, light);
  return fadedBy(light, absorptionAlong(sceneView, ray, distance) +
                            sceneView.optics.media.at[waterMedium].scattering * min(distance, 1e15f));
}

/// The medium of the highest priority at a point, leaving out one solid.
OUT_OF_LINE uint mediumAt(IN(SceneView) sceneView, vec3 point, uint ignoredSolid) {
  bool isWithinWalls =
      all(greaterThan(point, sceneView.domain.low)) && all(lessThan(point, sceneView.domain.high));
  for (uint after = isWithinWalls ? sceneView.solids.count : sceneView.boundedSolids; after > 0u; --after) {
    uint solid = after - 1u;
    bool mayHoldIt = solid != ignoredSolid && sceneView.materials.at[solid].kind == dielectricMaterial &&
                     squaredDistanceToBounds(sceneView.solids.placed.at[solid].bounds, point) == 0.0f;
    if (mayHoldIt && distanceToShape(sceneView.solids, solid, point) < 0.0f) return firstSolidMedium + solid;
  }
  bool isWet = isWithinWalls ? fieldAt(sceneView.liquid, point) < 0.0f
                             : sceneView.farSea.exists != 0u &&
                                   point.y < farSeaHeightAt(sceneView.farSea, point.x, point.z).y;
  return isWet ? waterMedium : airMedium;
}

/// For a hit on something.
inline uint materialKindOf(IN(SceneView) sceneView, IN(Hit) hit) {
  return hit.what >= liquidSurface ? dielectricMaterial : sceneView.materials.at[hit.solid].kind;
}

inline bool isClear(IN(SceneView) sceneView, IN(Hit) hit) {
  return materialKindOf(sceneView, hit) == dielectricMaterial;
}

/// The colour of a surface that is not clear, with its tiles filtered over `blur`. Of a mesh's own materials
/// it is the mean.
OUT_OF_LINE vec3 blurredAlbedoAt(IN(SceneView) sceneView, IN(Hit) hit, vec3 point, vec2 blur) {
  IN(SurfaceMaterial) material = sceneView.materials.at[hit.solid];
  if (hit.what == ground) {
    return sceneView.backdrop.tileSide > 0.0f ? backdropAlbedo(sceneView.backdrop, point, blur)
                                              : paintAt(material, point, hit.normal, blur);
  }
  if (material.tilesPerLength == 0.0f && material.texture.size.x == 0) return material.color;
  IN(PlacedShape) shape = sceneView.solids.placed.at[hit.solid];
  return paintAt(material, pointInShape(shape, point), hit.shadingNormal * shape.worldFromShape, blur);
}

inline vec3 albedoAt(IN(SceneView) sceneView, IN(Hit) hit, vec3 point) {
  return blurredAlbedoAt(sceneView, hit, point, vec2(0.0f));
}

/// A hit, seen from the ray's side.
struct Interaction {
  vec3 point;
  vec3 normal;
  vec3 shadingNormal;
  mat3 curvature;  ///< How the liquid's shading normal changes with the point.
};

inline Interaction mediumInteractionAt(vec3 point) {
  Interaction interaction = {point, vec3(0.0f), vec3(0.0f), mat3(0.0f)};
  return interaction;
}

inline Interaction interactionAt(IN(SceneView) sceneView, IN(Ray) ray, IN(Hit) hit) {
  Interaction interaction = {ray.origin + hit.distance * ray.direction, hit.normal, hit.shadingNormal,
                             mat3(0.0f)};
  if (hit.what == ground)
    interaction.point = vec3(interaction.point.x, sceneView.groundLevel, interaction.point.z);
  if (hit.what == liquidSurface || hit.what == farSeaSurface) {
    LocalShape shape;
    Ripples ripples = sceneView.ripples;
    if (hit.what == liquidSurface &&
        (sceneView.farSea.exists == 0u ||
         shareOfFarSea(sceneView.farSea.seam, interaction.point.x, interaction.point.z) < 1.0f)) {
      shape = smoothShape(sceneView.liquid, interaction.point);
    } else {
      shape = shapeOfSolitons(sceneView.farSea, interaction.point);
      ripples = sceneView.farSea.waves;
    }
    shape = rippled(shape, ripples, interaction.point);
    interaction.shadingNormal = shape.normal;
    interaction.curvature = shape.curvature;
  }
  if (dot(interaction.normal, ray.direction) > 0.0f) interaction.normal = -interaction.normal;
  if (dot(interaction.shadingNormal, interaction.normal) < 0.0f) {
    interaction.shadingNormal = -interaction.shadingNormal;
    interaction.curvature = -interaction.curvature;
  }
  return interaction;
}

/// Leaves on the side that `normal` points to, bent there if a shading normal aimed it elsewhere.
inline Ray rayFrom(vec3 point, vec3 normal, vec3 direction, uint medium) {
  const float leastRise = 0.02f;
  float rise = dot(direction, normal);
  Ray ray = {point + rayGap * normal,
             rise < leastRise ? normalize(direction + (leastRise - rise) * normal) : direction, medium};
  return ray;
}

END_RAY_CODE

#endif
