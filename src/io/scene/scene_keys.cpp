// The scene format: one line a key. Its range belongs in scene/validate.cpp, its meaning in docs/scenes.md.
#include "io/scene/scene_keys.h"

#include "io/scene/camera_keys.h"
#include "io/scene/looks_keys.h"
#include "io/scene/shape_keys.h"
#include "io/scene/source_keys.h"
#include "io/scene/table_reader.h"

namespace meniscus {
namespace {

NamedValues<Side> sides() {
  return {{"-x", Side::minusX}, {"+x", Side::plusX},  {"-y", Side::minusY},
          {"+y", Side::plusY},  {"-z", Side::minusZ}, {"+z", Side::plusZ}};
}

void readDomain(TableReader& table, Domain& domain) {
  table.require("size", domain.size);
  table.require("cell", domain.cell);
  table.read("origin", domain.origin);
  table.read("gravity", domain.gravity);
  table.chooseEach("open", domain.open, sides());
  table.read("slip", domain.slip);
  table.read("roughness_height", domain.roughnessHeight);
  table.read("air", domain.air);
  table.tableList("keyframes", domain.keyframes, readKeyframe);
  std::optional<std::filesystem::path> motion;
  table.readPath("motion", motion, {domain.keyframes.empty(), "a domain without keyframes"});
  try {
    if (motion) domain.keyframes = loadMotion(*motion, domain.origin);
  } catch (const InputError& error) {
    throw SceneError("domain.motion", error.what());
  }
  table.read("pivot", domain.pivot, {!domain.keyframes.empty(), "a domain with keyframes or a motion"});
}

void readTime(TableReader& table, Scene& scene) {
  Time& time = scene.time;
  table.require("duration", time.duration);
  table.read("fps", time.fps);
  table.read("step", time.step);
  table.read("seed", time.seed);
  table.read("preroll", time.preroll);
  table.read("sleeps", time.sleeps);
  std::optional<std::filesystem::path> frame;
  table.readPath("start_from", frame);
  try {
    if (frame) scene.start = loadStartingLiquid(*frame);
  } catch (const InputError& error) {
    throw SceneError("time.start_from", error.what());
  }
}

void readLiquid(TableReader& table, Liquid& liquid) {
  LiquidPreset preset = LiquidPreset::water;
  table.choose("preset", preset,
               {{"water", LiquidPreset::water},
                {"oil", LiquidPreset::oil},
                {"honey", LiquidPreset::honey},
                {"milk", LiquidPreset::milk},
                {"wine", LiquidPreset::wine},
                {"chocolate", LiquidPreset::chocolate},
                {"seawater", LiquidPreset::seawater}});
  liquid = presetLiquid(preset);
  table.read("density", liquid.density);
  table.read("viscosity", liquid.viscosity);
  table.read("surface_tension", liquid.surfaceTension);
  table.read("contact_angle", liquid.contactAngle);
  table.read("absorption", liquid.absorption);
  table.read("color", liquid.color, {!table.has("absorption"), "a liquid without an absorption"});
  table.read("mixing", liquid.mixing);
  table.read("scattering", liquid.scattering);
  table.read("index", liquid.index);
  table.read("roughness", liquid.roughness);
  table.read("anisotropy", liquid.anisotropy);
  table.choose("transfer", liquid.transfer,
               {{"aflip", Transfer::aflip},
                {"apic", Transfer::apic},
                {"flip", Transfer::flip},
                {"pic", Transfer::pic}});
  table.read("flip_ratio", liquid.flipRatio);
  table.read("pressure_tolerance", liquid.pressureTolerance);
  table.read("max_particles", liquid.maxParticles);
  table.read("adaptive", liquid.adaptive);
}

void readSolid(TableReader& table, Solid& solid) {
  table.read("name", solid.name);
  readShape(table, solid.shape);
  readMaterial(table, solid);
  table.read("decor", solid.decor);
  table.read("visible", solid.visible);
  table.read("parent", solid.parent);
  table.read("deforms", solid.shape.deforms, {solid.shape.kind == ShapeKind::mesh, R"(shape = "mesh")"});
  table.tableList("keyframes", solid.keyframes, readKeyframe);
  table.read("density", solid.density);
  table.read("mass", solid.mass);
  const OnlyFor freeBody{isFree(solid), "a solid with a density or a mass"};
  table.read("center_of_mass", solid.centerOfMass, freeBody);
  table.read("inertia", solid.inertia, freeBody);
  table.read("hosted", solid.hosted, freeBody);
  table.chooseEach("lock", solid.locks,
                   {{"x", Freedom::x},
                    {"y", Freedom::y},
                    {"z", Freedom::z},
                    {"rx", Freedom::rx},
                    {"ry", Freedom::ry},
                    {"rz", Freedom::rz}},
                   freeBody);
  table.read("angular_velocity", solid.angularVelocity, freeBody);
  table.read("velocity", solid.velocity, freeBody);
  table.read("thrust", solid.thrust, freeBody);
  table.read("torque", solid.torque, freeBody);
  table.read("friction", solid.friction);
  table.read("restitution", solid.restitution);
  table.read("slip", solid.slip);
  table.read("roughness_height", solid.roughnessHeight);
}

void readJoint(TableReader& table, Joint& joint) {
  table.choose("kind", joint.kind,
               {{"spring", JointKind::spring},
                {"rope", JointKind::rope},
                {"hinge", JointKind::hinge},
                {"slider", JointKind::slider}});
  const bool hasAxis = joint.kind == JointKind::hinge || joint.kind == JointKind::slider;
  table.require("solid", joint.solid);
  table.read("point", joint.point);
  table.read("other", joint.other);
  table.read("anchor", joint.anchor);
  table.require("axis", joint.axis, {hasAxis, R"(kind = "hinge" or "slider")"});
  table.read("length", joint.length, {!hasAxis, R"(kind = "spring" or "rope")"});
  table.read("stiffness", joint.stiffness);
  table.read("damping", joint.damping);
}

void readWave(TableReader& table, Wave& wave) {
  table.choose(
      "kind", wave.kind,
      {{"regular", WaveKind::regular}, {"jonswap", WaveKind::jonswap}, {"solitary", WaveKind::solitary}});
  table.require("height", wave.height);
  table.require("period", wave.period, {wave.kind != WaveKind::solitary, R"(kind = "regular" or "jonswap")"});
  table.read("direction", wave.direction);
  table.read("spread", wave.spread, {wave.kind == WaveKind::jonswap, R"(kind = "jonswap")"});
  table.read("delay", wave.delay, {wave.kind == WaveKind::solitary, R"(kind = "solitary")"});
}

void readSea(TableReader& table, Sea& sea) {
  table.require("level", sea.level);
  table.chooseEach("sides", sea.sides, sides());
  table.readEach("levels", sea.levels);
  table.read("current", sea.current);
  table.read("depth", sea.depth);
  table.read("zone", sea.zone);
  table.read("follow", sea.follow);
  table.read("horizon", sea.horizon);
  table.tableList("wave", sea.waves, readWave);
}

void readWhitewaterKind(TableReader& table, WhitewaterKind& kind) {
  table.read("rate", kind.rate);
  table.read("size", kind.size);
  table.read("life", kind.life);
}

void readWhitewater(TableReader& table, Whitewater& whitewater) {
  table.read("enabled", whitewater.enabled);
  table.read("amount", whitewater.amount);
  table.read("capacity", whitewater.capacity);
  table.table("foam", whitewater.foam, readWhitewaterKind);
  table.table("spray", whitewater.spray, readWhitewaterKind);
  table.table("bubbles", whitewater.bubbles, readWhitewaterKind);
}

void readSurface(TableReader& table, Surface& surface) {
  table.choose("kernel", surface.kernel,
               {{"anisotropic", SurfaceKernel::anisotropic}, {"isotropic", SurfaceKernel::isotropic}});
  table.read("ripples", surface.ripples);
  table.read("ripple_length", surface.rippleLength);
  table.read("smoothing", surface.smoothing);
  table.read("wetness", surface.wetness);
}

void readProbe(TableReader& table, Probe& probe) {
  probe.name = table.path();
  table.read("name", probe.name);
  table.choose("kind", probe.kind,
               {{"height", ProbeKind::height},
                {"pressure", ProbeKind::pressure},
                {"front", ProbeKind::front},
                {"volume", ProbeKind::volume},
                {"velocity", ProbeKind::velocity},
                {"wall", ProbeKind::wall}});
  const OnlyFor placed{probe.kind != ProbeKind::front && probe.kind != ProbeKind::wall,
                       R"(kind = "height", "pressure", "velocity" or "volume")"};
  table.read("position", probe.shape.position, placed);
  table.read("parent", probe.parent, placed);
  table.requireChoice("side", probe.side, sides(), {probe.kind == ProbeKind::wall, R"(kind = "wall")"});
  table.read("every_step", probe.everyStep);
  readOutline(table, probe.shape, {probe.kind == ProbeKind::volume, R"(kind = "volume")"});
}

Scene readTables(TableReader& top) {
  Scene scene;
  top.source().scene = &scene;
  top.table("domain", scene.domain, readDomain);
  top.table("time", scene, readTime);
  top.table("liquid", scene.liquid, readLiquid);
  top.table("sea", scene.sea, readSea);
  top.tableList("fill", scene.fills, readFill);
  top.tableList("solid", scene.solids, readSolid);
  top.tableList("joint", scene.joints, readJoint);
  top.tableList("emitter", scene.emitters, readEmitter);
  top.tableList("drain", scene.drains, readDrain);
  top.tableList("force", scene.forces, readForce);
  top.tableList("probe", scene.probes, readProbe);
  top.table("whitewater", scene.whitewater, readWhitewater);
  top.table("surface", scene.surface, readSurface);
  top.table("camera", scene.camera, readCamera);
  top.table("floor", scene.floor, readFloor);
  top.tableList("light", scene.lights, readLight);
  top.table("render", scene.render, readRender);
  top.source().scene = nullptr;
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
