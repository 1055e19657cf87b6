#include "render/materials/scene_materials.h"

#include <numbers>

#include "core/vectors.h"

namespace meniscus {
namespace {

Finish painted(const Color& color, const Paint& paint, double cell, TextureStore& textures) {
  Finish finish{.texture = textures.add(paint.texture),
                .color = toVector(color),
                .kind = diffuseFinish,
                .gridColor = paint.gridColor ? toVector(*paint.gridColor) : 0.45 * toVector(color),
                .tilesPerLength = paint.grid ? float(cell / *paint.grid) : 0,
                .roughness = float(paint.roughness.value_or(1))};
  if (paint.texture)
    finish.texturesPerLength =
        cell / paint.textureSize * glm::dvec2(1, double(paint.texture->width) / paint.texture->height);
  return finish;
}

Finish finishOf(const Solid& solid, double cell, TextureStore& textures) {
  Finish finish = painted(solid.color, solid.paint, cell, textures);
  finish.moves = uint(solid.density || !solid.keyframes.empty());
  const ShapeKind kind = solid.shape.kind;
  finish.isFaceted = uint(kind == ShapeKind::box || kind == ShapeKind::prism || kind == ShapeKind::plane);
  if (solid.material == Material::glass) finish.kind = clearFinish;
  if (solid.material == Material::metal) {
    finish.kind = metalFinish;
    finish.roughness = float(solid.paint.roughness.value_or(0));
  }
  if (solid.material == Material::emissive) {
    finish.kind = emissiveFinish;
    finish.color *= solid.intensity;
    finish.gridColor *= solid.intensity;
  }
  return finish;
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

std::vector<Finish> finishesOf(const Scene& scene, TextureStore& textures) {
  std::vector<Finish> finishes(scene.solids.size());
  std::ranges::transform(scene.solids, finishes.begin(),
                         [&](const Solid& solid) { return finishOf(solid, scene.domain.cell, textures); });
  const Color usual = scene.floor.paint.texture ? Color{1, 1, 1} : Color{0.8, 0.8, 0.8};
  finishes.push_back(
      painted(scene.floor.color.value_or(usual), scene.floor.paint, scene.domain.cell, textures));
  return finishes;
}

Setting settingOf(const Floor& floor, vec3 extent) {
  const float side = sqrt(extent.x * extent.z);
  const bool isStudio = !floor.color && !floor.paint.grid && !floor.paint.texture;
  return {.tileSide = isStudio ? side / 16 : 0,
          .fadeLength = 2.2f * side,
          .outlineWidth = floor.outline.value_or(isStudio) ? side / 250 : 0};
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
