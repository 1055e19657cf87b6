// The scene format: one line a key. Its range belongs in scene/validate.cpp, its meaning in docs/scenes.md.
#include "io/scene_keys.h"

#include "io/table_reader.h"

namespace meniscus {
namespace {

void readDomain(TableReader& table, Domain& domain) {
  table.require("size", domain.size);
  table.require("cell", domain.cell);
  table.read("gravity", domain.gravity);
  table.refuseAsUnsupported({"open"});
}

void readTime(TableReader& table, Time& time) {
  table.require("duration", time.duration);
  table.read("fps", time.fps);
  table.read("step", time.step);
}

void readLiquid(TableReader& table, Liquid& liquid) {
  table.read("density", liquid.density);
  table.choose("transfer", liquid.transfer,
               {{"apic", Transfer::apic}, {"flip", Transfer::flip}, {"pic", Transfer::pic}});
  table.read("flip_ratio", liquid.flipRatio);
  table.read("pressure_tolerance", liquid.pressureTolerance);
  table.refuseAsUnsupported({"preset", "viscosity", "surface_tension"});
}

/// All of a shape but its position, which some probes have without the rest.
void readOutline(TableReader& table, Shape& shape, OnlyFor hasShape = {}) {
  table.choose("shape", shape.kind,
               {{"box", ShapeKind::box},
                {"sphere", ShapeKind::sphere},
                {"cylinder", ShapeKind::cylinder},
                {"capsule", ShapeKind::capsule},
                {"plane", ShapeKind::plane},
                {"mesh", ShapeKind::mesh}},
               hasShape);
  const auto onlyFor = [&](bool holds, const char* what) {
    return hasShape.holds ? OnlyFor{holds, what} : hasShape;
  };
  const bool isRod = shape.kind == ShapeKind::cylinder || shape.kind == ShapeKind::capsule;
  const OnlyFor box = onlyFor(shape.kind == ShapeKind::box, R"(shape = "box")");
  const OnlyFor rod = onlyFor(isRod, R"(shape = "cylinder" or "capsule")");
  const OnlyFor round =
      onlyFor(isRod || shape.kind == ShapeKind::sphere, R"(shape = "sphere", "cylinder" or "capsule")");
  const OnlyFor mesh = onlyFor(shape.kind == ShapeKind::mesh, R"(shape = "mesh")");

  UpAxis up = UpAxis::y;
  table.read("rotation", shape.rotation, hasShape);
  table.require("size", shape.size, box);
  table.require("radius", shape.radius, round);
  table.require("height", shape.height, rod);
  table.read("scale", shape.scale, mesh);
  table.choose("up", up, {{"y", UpAxis::y}, {"z", UpAxis::z}}, mesh);
  table.requireMesh("file", shape.mesh, up, mesh);
}

void readShape(TableReader& table, Shape& shape) {
  readOutline(table, shape);
  table.read("position", shape.position);
}

void readFill(TableReader& table, Fill& fill) {
  readShape(table, fill.shape);
  table.read("velocity", fill.velocity);
}

void readSolid(TableReader& table, Solid& solid) {
  table.read("name", solid.name);
  readShape(table, solid.shape);
  table.choose("material", solid.material, {{"diffuse", Material::diffuse}, {"glass", Material::glass}});
  table.read("color", solid.color, {solid.material == Material::diffuse, R"(material = "diffuse")"});
  table.refuseAsUnsupported({"density", "friction", "restitution", "slip", "keyframes"});
}

void readProbe(TableReader& table, Probe& probe) {
  probe.name = table.path();
  table.read("name", probe.name);
  table.choose("kind", probe.kind,
               {{"height", ProbeKind::height},
                {"pressure", ProbeKind::pressure},
                {"front", ProbeKind::front},
                {"volume", ProbeKind::volume}});
  table.read("position", probe.shape.position,
             {probe.kind != ProbeKind::front, R"(kind = "height", "pressure" or "volume")"});
  readOutline(table, probe.shape, {probe.kind == ProbeKind::volume, R"(kind = "volume")"});
}

void readCamera(TableReader& table, Camera& camera) {
  table.read("position", camera.position);
  table.read("target", camera.target);
  table.read("fov", camera.fov);
}

void readLight(TableReader& table, Light& light) {
  table.choose("kind", light.kind, {{"sun", LightKind::sun}, {"sky", LightKind::sky}});
  table.read("direction", light.direction, {light.kind == LightKind::sun, R"(kind = "sun")"});
  table.read("color", light.color);
  table.read("intensity", light.intensity);
}

void readRender(TableReader& table, Render& render) {
  table.read("size", render.size);
  table.read("samples", render.samples);
}

Scene readTables(TableReader& top) {
  Scene scene;
  top.table("domain", scene.domain, readDomain);
  top.table("time", scene.time, readTime);
  top.table("liquid", scene.liquid, readLiquid);
  top.tableList("fill", scene.fills, readFill);
  top.tableList("solid", scene.solids, readSolid);
  top.tableList("probe", scene.probes, readProbe);
  top.table("camera", scene.camera, readCamera);
  top.tableList("light", scene.lights, readLight);
  top.table("render", scene.render, readRender);
  top.refuseAsUnsupported({"emitter", "drain", "force", "whitewater"});
  return scene;
}

}  // namespace

Scene readScene(const SceneDocument& document, const std::filesystem::path& folder) {
  SceneSource source{&document, folder};
  TableReader top(source, "", "");
  Scene scene = readTables(top);
  top.finish();
  return scene;
}

std::set<std::string> sceneKeys() {
  SceneSource nothing;
  TableReader top(nothing, "", "");
  readTables(top);
  return nothing.keysAskedFor;
}

}  // namespace meniscus
