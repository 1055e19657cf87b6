#include "scene/looks_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "scene/scene_limits.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

void checkTexture(const std::string& key, const Texture* texture) {
  if (texture == nullptr) return;
  if (texture->width < 1 || texture->height < 1 ||
      texture->texels.size() != std::size_t(texture->width) * texture->height)
    throw SceneError(key, "must have width times height texels, and at least one");
  const auto isLight = [](const std::array<float, 3>& rgb) {
    return std::isfinite(rgb[0] + rgb[1] + rgb[2]) && std::ranges::min(rgb) >= 0;
  };
  if (!std::ranges::all_of(texture->texels, isLight))
    throw SceneError(key, "a texel is negative, NaN or infinite");
}

void checkPaint(const std::string& table, const Paint& paint) {
  if (paint.roughness) checkRange(table + ".roughness", *paint.roughness, 0, 1);
  if (paint.grid) checkPositive(table + ".grid", *paint.grid);
  if (paint.gridColor) checkRange(table + ".grid_color", *paint.gridColor, 0, 1);
  checkTexture(table + ".texture", paint.texture.get());
  checkPositive(table + ".texture_size", paint.textureSize);
}

void checkIndex(const std::string& key, const std::optional<double>& index) {
  if (index) checkRange(key, *index, 1, 4);
}

void checkMeshMaterials(const std::string& key, const Mesh& mesh) {
  const auto isSound = [&](const TrianglePaint& paint) {
    return paint.material < mesh.materials.size() &&
           std::ranges::all_of(paint.places, [](float place) { return std::isfinite(place); });
  };
  if ((!mesh.paints.empty() && mesh.paints.size() != mesh.triangles.size()) ||
      !std::ranges::all_of(mesh.paints, isSound))
    throw SceneError(key,
                     "each triangle needs one of the mesh's materials, and finite places in its textures");
  for (const MeshMaterial& material : mesh.materials) {
    checkRange(key, material.color, 0, 1);
    checkRange(key, material.roughness, 0, 1);
    checkRange(key, material.metalness, 0, 1);
    checkTexture(key, material.colors.get());
    checkTexture(key, material.finish.get());
  }
}

void checkMaterial(const std::string& table, const Solid& solid) {
  checkRange(table + ".color", solid.color, 0, 1);
  checkPaint(table, solid.paint);
  if (solid.paint.fromMesh && solid.shape.mesh)
    checkMeshMaterials(table + ".mesh_materials", *solid.shape.mesh);
  checkIndex(table + ".index", solid.glass.index);
  checkRange(table + ".absorption", solid.glass.absorption, 0, limits::largestNumber);
  checkNotNegative(table + ".intensity", solid.intensity);
}

void checkLight(const std::string& table, const Light& light) {
  if (light.direction) checkDirection(table + ".direction", *light.direction);
  checkRange(table + ".color", light.color, 0, limits::largestNumber);
  checkNotNegative(table + ".intensity", light.intensity);
  checkPosition(table + ".position", light.position);
  checkPositive(table + ".width", light.width);
  if (light.length) checkPositive(table + ".length", *light.length);
  if (light.radius) checkPositive(table + ".radius", *light.radius);
  if (light.angle) checkRange(table + ".angle", *light.angle, 0.1, light.kind == LightKind::sun ? 30 : 360);
  if (light.wavelength) checkRange(table + ".wavelength", *light.wavelength, 380, 780);
  if (light.wavelength && light.kind != LightKind::laser)
    throw SceneError(table + ".wavelength", "is for lasers only");
  checkNotNegative(table + ".haze", light.haze);
  checkTexture(table + ".file", light.panorama.get());
  checkFinite(table + ".rotation", light.rotation);
  for (std::size_t index = 0; index < light.keyframes.size(); ++index) {
    const std::string name = fmt::format("{}.keyframes[{}]", table, index);
    const LightKeyframe& key = light.keyframes[index];
    checkNotNegative(name + ".time", key.time);
    if (index > 0 && key.time <= light.keyframes[index - 1].time)
      throw SceneError(name + ".time", "must be later than the keyframe before it");
    if (light.panorama) throw SceneError(name, "an environment with a file cannot change");
    const bool isAllAround = light.kind == LightKind::sky || light.kind == LightKind::environment;
    if (key.position && (isAllAround || light.kind == LightKind::sun))
      throw SceneError(name + ".position", "this kind of light has none");
    if (key.direction && (isAllAround || light.kind == LightKind::point))
      throw SceneError(name + ".direction", "this kind of light has none");
    if (key.position) checkPosition(name + ".position", *key.position);
    if (key.direction) checkDirection(name + ".direction", *key.direction);
    if (key.color) checkRange(name + ".color", *key.color, 0, limits::largestNumber);
    if (key.intensity) checkNotNegative(name + ".intensity", *key.intensity);
  }
}

void checkLights(const std::vector<Light>& lights) {
  if (lights.size() > limits::lights) {
    throw SceneError(
        fmt::format("light[{}]", limits::lights),
        fmt::format("{} lights is over the limit of {}; remove some", lights.size(), limits::lights));
  }
  std::map<LightKind, std::size_t> indexOfKind;
  for (std::size_t index = 0; index < lights.size(); ++index) {
    const LightKind kind = lights[index].kind;
    checkLight(fmt::format("light[{}]", index), lights[index]);
    const auto [first, isNew] = indexOfKind.emplace(kind, index);
    if (!isNew && (kind == LightKind::sun || kind == LightKind::sky || kind == LightKind::environment)) {
      throw SceneError(fmt::format("light[{}].kind", index),
                       fmt::format("light[{}] is already of this kind; keep one of them", first->second));
    }
  }
}

}  // namespace

void checkLooks(const Scene& scene) {
  checkRange("liquid.absorption", scene.liquid.absorption, 0, limits::largestNumber);
  if (scene.liquid.color) checkRange("liquid.color", *scene.liquid.color, 0, 1);
  checkNotNegative("liquid.scattering", scene.liquid.scattering);
  checkIndex("liquid.index", scene.liquid.index);
  checkRange("liquid.roughness", scene.liquid.roughness, 0, 1);
  checkRange("liquid.anisotropy", scene.liquid.anisotropy, -0.95, 0.95);
  if (scene.surface.smoothing) checkRange("surface.smoothing", *scene.surface.smoothing, 0, 4);
  checkNotNegative("surface.wetness", scene.surface.wetness);
  checkRange("surface.ripples", scene.surface.ripples, 0, 0.5);
  checkPositive("surface.ripple_length", scene.surface.rippleLength);
  if (scene.floor.color) checkRange("floor.color", *scene.floor.color, 0, 1);
  checkPaint("floor", scene.floor.paint);
  for (std::size_t index = 0; index < scene.solids.size(); ++index)
    checkMaterial(fmt::format("solid[{}]", index), scene.solids[index]);
  checkLights(scene.lights);
}

}  // namespace meniscus
