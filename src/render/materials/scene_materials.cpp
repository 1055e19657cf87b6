#include "render/materials/scene_materials.h"

#include <numbers>

#include "core/vectors.h"
#include "scene/sea_checks.h"

namespace meniscus {
namespace {

SurfaceMaterial painted(const Color& color, const Paint& paint, double cell, TextureStore& textures) {
  SurfaceMaterial material{.texture = textures.add(paint.texture),
                           .color = toVector(color),
                           .kind = diffuseMaterial,
                           .gridColor = paint.gridColor ? toVector(*paint.gridColor) : 0.45 * toVector(color),
                           .tilesPerLength = paint.grid ? float(cell / *paint.grid) : 0,
                           .roughness = float(paint.roughness.value_or(1))};
  if (paint.texture)
    material.texturesPerLength =
        cell / paint.textureSize * glm::dvec2(1, double(paint.texture->width) / paint.texture->height);
  return material;
}

SurfaceMaterial materialOf(const Solid& solid, double cell, TextureStore& textures) {
  SurfaceMaterial material = painted(solid.color, solid.paint, cell, textures);
  material.moves = uint(isMoving(solid));
  const ShapeKind kind = solid.shape.kind;
  material.isFaceted = uint(kind == ShapeKind::box || kind == ShapeKind::prism || kind == ShapeKind::plane);
  if (solid.material == Material::glass) {
    material.kind = dielectricMaterial;
    material.color = exp(-colorDepth * toVector(solid.glass.absorption));  // Only a draft reads it.
  }
  if (solid.material == Material::metal) {
    material.kind = conductorMaterial;
    material.metalness = 1;
    material.roughness = float(solid.paint.roughness.value_or(0));
  }
  if (solid.material == Material::emissive) {
    material.kind = emissiveMaterial;
    material.color *= solid.intensity;
    material.gridColor *= solid.intensity;
  }
  if (!solid.visible) material.kind = hiddenMaterial;
  return material;
}

}  // namespace

Texels TextureStore::add(const std::shared_ptr<const Texture>& texture) {
  if (!texture) return {};
  const auto [entry, isNew] = stored_.try_emplace(texture);
  if (isNew) {
    std::vector<vec3> colors(texture->texels.size());
    std::ranges::transform(texture->texels, colors.begin(),
                           [](const auto& rgb) { return vec3(rgb[0], rgb[1], rgb[2]); });
    entry->second = device_->store(colors);
  }
  return {entry->second, {texture->width, texture->height}};
}

std::vector<SurfaceMaterial> materialsOf(const Scene& scene, TextureStore& textures) {
  std::vector<SurfaceMaterial> materials(scene.solids.size());
  std::ranges::transform(scene.solids, materials.begin(),
                         [&](const Solid& solid) { return materialOf(solid, scene.domain.cell, textures); });
  constexpr Color seabed{0.05, 0.2, 0.29};  // Blue, so that even shallow, clear water reads as sea.
  const Color usual = scene.floor.paint.texture ? Color{1, 1, 1}
                      : hasHorizon(scene)       ? seabed
                                                : Color{0.8, 0.8, 0.8};
  materials.push_back(
      painted(scene.floor.color.value_or(usual), scene.floor.paint, scene.domain.cell, textures));
  return materials;
}

Backdrop backdropOf(const Scene& scene, const Bounds& stage) {
  const Floor& floor = scene.floor;
  const vec3 extent = stage.high - stage.low;
  const float side = sqrt(extent.x * extent.z);
  const bool isDefaultFloor = !floor.color && !floor.paint.grid && !floor.paint.texture && !hasHorizon(scene);
  return {.stage = stage,
          .tileSide = isDefaultFloor ? side / 16 : 0,
          .fadeLength = 2.2f * side,
          .outlineWidth = floor.outline.value_or(isDefaultFloor) ? side / 250 : 0};
}

// The waves span two octaves. Each has the same share of the slope and runs as on deep water, and they turn
// by the golden angle, so that no pattern shows.
std::vector<RippleGroup> ripplesAt(const Scene& scene, double time) {
  constexpr int waves = 20;
  constexpr double turn = 2 * std::numbers::pi;
  if (scene.surface.ripples == 0) return {};
  std::vector<RippleGroup> groups(waves / 4);
  for (int wave = 0; wave < waves; ++wave) {
    const double metres = scene.surface.rippleLength * std::exp2(2.0 * wave / (waves - 1) - 1);
    const double wavenumber = turn / metres;
    const double frequency = std::sqrt(
        wavenumber * (length(toVector(scene.domain.gravity)) +
                      wavenumber * wavenumber * scene.liquid.surfaceTension / scene.liquid.density));
    const double heading = turn * std::numbers::phi * wave;
    RippleGroup& group = groups[wave / 4];
    group.alongX[wave % 4] = float(std::cos(heading) * scene.domain.cell / metres);
    group.alongZ[wave % 4] = float(std::sin(heading) * scene.domain.cell / metres);
    group.phase[wave % 4] = float(fract(toUnitInterval(scramble(wave)) - frequency * time / turn));
    group.height[wave % 4] =
        float(scene.surface.ripples * std::sqrt(2.0 / waves) / wavenumber / scene.domain.cell);
  }
  return groups;
}

}  // namespace meniscus
