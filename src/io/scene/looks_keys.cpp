#include "io/scene/looks_keys.h"

#include <algorithm>

namespace meniscus {
namespace {

void readTexture(TableReader& table, const std::string& name, std::shared_ptr<const Texture>& texture,
                 OnlyFor condition) {
  std::optional<std::filesystem::path> file;
  table.readPath(name, file, condition);
  try {
    if (file) texture = loadTexture(*file);
  } catch (const InputError& error) {
    throw SceneError(table.path() + "." + name, error.what());
  }
}

void readLightKeyframe(TableReader& table, LightKeyframe& keyframe) {
  table.require("time", keyframe.time);
  table.read("position", keyframe.position);
  table.read("direction", keyframe.direction);
  table.read("color", keyframe.color);
  table.read("intensity", keyframe.intensity);
}

void readPaint(TableReader& table, Paint& paint, OnlyFor opaque, OnlyFor mayShine) {
  table.read("roughness", paint.roughness, mayShine);
  table.read("grid", paint.grid, opaque);
  table.read("grid_color", paint.gridColor, {paint.grid.has_value(), "a surface with a grid"});
  readTexture(table, "texture", paint.texture, opaque);
  table.read("texture_size", paint.textureSize, {paint.texture != nullptr, "a surface with a texture"});
}

}  // namespace

void readMaterial(TableReader& table, Solid& solid) {
  table.choose("material", solid.material,
               {{"diffuse", Material::diffuse},
                {"glass", Material::glass},
                {"metal", Material::metal},
                {"emissive", Material::emissive}});
  const OnlyFor glass{solid.material == Material::glass, R"(material = "glass")"};
  const OnlyFor glows{solid.material == Material::emissive, R"(material = "emissive")"};
  const OnlyFor opaque{!glass.holds, R"(material = "diffuse", "metal" or "emissive")"};
  readPaint(table, solid.paint, opaque, {opaque.holds && !glows.holds, R"(material = "diffuse" or "metal")"});
  if (solid.material == Material::metal) solid.color = {0.91, 0.92, 0.92};
  if (solid.paint.texture || glows.holds) solid.color = {1, 1, 1};
  table.read("color", solid.color, opaque);
  table.choose("glass", solid.glass.kind,
               {{"n-bk7", GlassKind::crown},
                {"n-sf11", GlassKind::flint},
                {"ice", GlassKind::ice},
                {"air", GlassKind::air}},
               glass);
  table.read("index", solid.glass.index, glass);
  table.read("absorption", solid.glass.absorption, glass);
  table.read("intensity", solid.intensity, glows);
  const bool isDiffuseMesh = solid.shape.kind == ShapeKind::mesh && solid.material == Material::diffuse;
  solid.paint.fromMesh =
      isDiffuseMesh && std::ranges::none_of(std::array{"material", "color", "roughness", "grid", "texture"},
                                            [&](const char* key) { return table.has(key); });
  table.read("mesh_materials", solid.paint.fromMesh, {isDiffuseMesh, R"(a mesh with material = "diffuse")"});
}

void readFloor(TableReader& table, Floor& floor) {
  table.read("color", floor.color);
  readPaint(table, floor.paint, {}, {});
  table.read("outline", floor.outline);
}

void readLight(TableReader& table, Light& light) {
  using enum LightKind;
  table.choose("kind", light.kind,
               {{"sun", sun},
                {"sky", sky},
                {"environment", environment},
                {"area", area},
                {"spot", spot},
                {"point", point},
                {"laser", laser}});
  const auto onlyFor = [&](std::initializer_list<LightKind> kinds, const char* what) {
    return OnlyFor{std::ranges::count(kinds, light.kind) > 0, what};
  };
  const OnlyFor areas = onlyFor({area}, R"(kind = "area")");
  const OnlyFor lasers = onlyFor({laser}, R"(kind = "laser")");
  table.read("direction", light.direction,
             onlyFor({sun, area, spot, laser}, R"(kind = "sun", "area", "spot" or "laser")"));
  table.read("color", light.color);
  table.read("intensity", light.intensity);
  table.require("position", light.position,
                onlyFor({area, spot, point, laser}, R"(kind = "area", "spot", "point" or "laser")"));
  table.read("width", light.width, areas);
  table.read("length", light.length, areas);
  table.read("radius", light.radius, onlyFor({spot, point, laser}, R"(kind = "spot", "point" or "laser")"));
  table.read("angle", light.angle, onlyFor({sun, spot}, R"(kind = "sun" or "spot")"));
  table.read("wavelength", light.wavelength, lasers);
  table.read("haze", light.haze, lasers);
  readTexture(table, "file", light.panorama, onlyFor({environment}, R"(kind = "environment")"));
  table.read("rotation", light.rotation, {light.panorama != nullptr, "an environment with a file"});
  table.tableList("keyframes", light.keyframes, readLightKeyframe);
}

}  // namespace meniscus
