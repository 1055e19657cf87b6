// How a surface looks. Lengths are in cells.
#ifndef MENISCUS_RENDER_MATERIALS_MATERIAL_H
#define MENISCUS_RENDER_MATERIALS_MATERIAL_H

#include "geometry/mesh/nearest_triangle.h"
#include "kernel/address_buffer.h"
#include "kernel/random.h"
#include "render/materials/texture.h"

BEGIN_KERNELS

const uint diffuseMaterial = 0u;
const uint dielectricMaterial = 1u;
const uint conductorMaterial = 2u;
const uint emissiveMaterial = 3u;
const uint hiddenMaterial = 4u;  ///< No ray meets it.

struct TexturePlaces {
  vec2 corners[3];
  uint material;
};
BUFFER(TexturePlacesList, TexturePlaces)

/// A mesh as its file has it, at rest, for its own materials.
struct PaintedMesh {
  BvhNodes nodes;
  Uints parents;
  Triangles triangles;
  TexturePlacesList places;
};

struct SurfaceMaterial {
  PaintedMesh mesh;
  Texels finish;   ///< Green multiplies the roughness, and blue the metalness.
  Texels texture;  ///< Multiplies the colour.
  vec3 color;      ///< Albedo, reflectance or radiance.
  uint kind;
  vec3 gridColor;
  float tilesPerLength;  ///< 0 for no grid.
  vec2 texturesPerLength;
  float roughness;
  uint moves;
  uint isFaceted;  ///< Has flat sides only.
  uint hasMesh;
  float metalness;
  uint unused;
};
ADDRESS_BUFFER(SurfaceMaterials, SurfaceMaterial)

struct PlaceInTexture {
  vec2 place;
  uint material;
};

RARELY_CALLED PlaceInTexture placeOnMesh(IN(PaintedMesh) painted, IN(Shapes) solids, uint solid, vec3 point) {
  vec3 atRest = restPointOf(solids, solid, point);
  Shapes tree = solids;
  tree.nodes = painted.nodes;
  tree.parents = painted.parents;
  tree.triangles = painted.triangles;
  BakedMesh whole = solids.meshes.at[0];
  whole.firstNode = 0u;
  whole.firstTriangle = 0u;
  NearestTriangle nearest = {farAway, 0u, vec3(1.0f, 0.0f, 0.0f)};
  tryAllTriangles(tree, whole, atRest, nearest);
  TexturePlaces places = painted.places.at[nearest.index];
  PlaceInTexture found = {nearest.weights.x * places.corners[0] + nearest.weights.y * places.corners[1] +
                              nearest.weights.z * places.corners[2],
                          places.material};
  return found;
}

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
  float joint;  ///< The share that is the joint.
  float glaze;  ///< From 0 to 1, at random for each tile.
};

/// Filtered by a box of the width `blur`. Lengths are in tiles.
inline Tile tileAt(vec2 inTiles, float jointWidth, vec2 blur) {
  vec4 both = vec4(inTiles.x, inTiles.y, inTiles.x, inTiles.y);
  vec4 corner = floor(both);
  vec4 width = max(vec4(blur.x, blur.y, blur.x, blur.y), 0.5f * jointWidth);
  // The integral of the joints, at each end of the box.
  vec4 ends = both - corner + 0.5f * jointWidth + vec4(-0.5f, -0.5f, 0.5f, 0.5f) * width;
  vec4 whole = floor(ends);
  vec4 sums = jointWidth * whole + min(ends - whole, jointWidth);
  float glaze = toUnitInterval(scramble(uint(int(corner.x)) + 4099u * uint(int(corner.y))));
  Tile tile = {1.0f - (1.0f - (sums.z - sums.x) / width.x) * (1.0f - (sums.w - sums.y) / width.y),
               mix(glaze, 0.5f, smoothstep(0.3f, 1.5f, blur.x + blur.y))};
  return tile;
}

/// Patterns are cast along the axis that is nearest to the normal, so a mesh needs no texture coordinates.
inline vec3 paintAt(IN(SurfaceMaterial) material, vec3 point, vec3 normal, vec2 blur) {
  vec2 place = acrossAxis(point, largestAxis(normal));
  vec3 color = material.color;
  if (material.texture.size.x > 0)
    color *= texelAt(material.texture, place * material.texturesPerLength + 0.5f);
  if (material.tilesPerLength == 0.0f) return color;
  Tile tile = tileAt(place * material.tilesPerLength, 0.04f, blur * material.tilesPerLength);
  return mix(color * (1.0f - 0.06f * tile.glaze), material.gridColor, tile.joint);
}

END_RAY_CODE

#endif
