// How a surface looks. Lengths are in cells.
#ifndef MENISCUS_RENDER_MATERIALS_MATERIAL_H
#define MENISCUS_RENDER_MATERIALS_MATERIAL_H

#include "kernel/address_buffer.h"
#include "kernel/random.h"
#include "render/materials/texture.h"

BEGIN_KERNELS

const uint diffuseMaterial = 0u;
const uint dielectricMaterial = 1u;
const uint conductorMaterial = 2u;
const uint emissiveMaterial = 3u;
const uint hiddenMaterial = 4u;  ///< No ray meets it.

struct SurfaceMaterial {
  Texels texture;  ///< Multiplies the colour.
  vec3 color;      ///< Albedo, reflectance or radiance.
  uint kind;
  vec3 gridColor;
  float tilesPerLength;  ///< 0 for no grid.
  vec2 texturesPerLength;
  float roughness;
  uint moves;
  uint isFaceted;  ///< Has flat sides only.
  uint unused;
};
ADDRESS_BUFFER(SurfaceMaterials, SurfaceMaterial)

END_KERNELS
BEGIN_RAY_CODE

inline int largestAxis(vec3 vector) {
  vec3 size = abs(vector);
  return size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
}

/// To the right and downward, as seen along an axis from its positive side.
inline vec2 acrossAxis(vec3 vector, int axis) {
  return axis == 0 ? -vec2(vector.z, vector.y) : vec2(vector.x, axis == 1 ? vector.z : -vector.y);
}

struct Tile {
  float fromMiddle;  ///< 0.5 in the joint.
  float glaze;       ///< From 0 to 1, at random for each tile.
};

inline Tile tileAt(vec2 inTiles) {
  vec2 corner = floor(inTiles);
  vec2 fromMiddle = abs(inTiles - corner - 0.5f);
  Tile tile = {max(fromMiddle.x, fromMiddle.y),
               toUnitInterval(scramble(uint(int(corner.x)) + 4099u * uint(int(corner.y))))};
  return tile;
}

/// Patterns are cast along the axis that is nearest to the normal, so a mesh needs no texture coordinates.
inline vec3 paintAt(IN(SurfaceMaterial) material, vec3 point, vec3 normal) {
  vec2 place = acrossAxis(point, largestAxis(normal));
  vec3 color = material.color;
  if (material.texture.size.x > 0)
    color *= texelAt(material.texture, place * material.texturesPerLength + 0.5f);
  if (material.tilesPerLength == 0.0f) return color;
  Tile tile = tileAt(place * material.tilesPerLength);
  return mix(color * (1.0f - 0.06f * tile.glaze), material.gridColor,
             smoothstep(0.47f, 0.49f, tile.fromMiddle));
}

END_RAY_CODE

#endif
