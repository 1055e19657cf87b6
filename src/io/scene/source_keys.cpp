#include "io/scene/source_keys.h"

#include "io/scene/shape_keys.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

template <class Source>
void readOutflow(TableReader& table, Source& source) {
  table.read("viscosity", source.viscosity);
  table.read("color", source.color);
  table.read("noise", source.noise);
}

void readEmitterKeyframe(TableReader& table, EmitterKeyframe& keyframe) {
  table.require("time", keyframe.time);
  table.read("position", keyframe.position);
  table.read("direction", keyframe.direction);
  table.read("speed", keyframe.speed);
  table.read("rotation", keyframe.rotation);
}

void readForceKeyframe(TableReader& table, ForceKeyframe& keyframe) {
  table.require("time", keyframe.time);
  table.read("position", keyframe.position);
  table.read("rotation", keyframe.rotation);
  table.read("direction", keyframe.direction);
  table.read("strength", keyframe.strength);
}

}  // namespace

void readFill(TableReader& table, Fill& fill) {
  readShape(table, fill.shape);
  table.read("velocity", fill.velocity);
  readOutflow(table, fill);
}

void readEmitter(TableReader& table, Emitter& emitter) {
  // As elsewhere, a size alone makes a box.
  if (table.has("shape") || table.has("size")) {
    readOutline(table, emitter.shape.emplace());
  } else {
    Shape none;
    table.require("radius", emitter.radius);
    readOutline(table, none, {false, "an emitter with a shape"});
  }
  table.read("position", emitter.position);
  table.read("direction", emitter.direction);
  table.read("speed", emitter.speed);
  table.read("start", emitter.start);
  table.read("stop", emitter.stop);
  readOutflow(table, emitter);
  table.read("parent", emitter.parent);
  std::optional<std::variant<bool, double>> share;
  table.read("inherit_velocity", share);
  if (share) emitter.inheritVelocity = std::visit([](auto value) { return double(value); }, *share);
  table.tableList("keyframes", emitter.keyframes, readEmitterKeyframe);
}

void readDrain(TableReader& table, Drain& drain) {
  readShape(table, drain.shape);
  table.read("start", drain.start);
  table.read("stop", drain.stop);
  table.tableList("keyframes", drain.keyframes, readKeyframe);
}

void readForce(TableReader& table, Force& force) {
  using enum ForceKind;
  table.choose("kind", force.kind,
               {{"uniform", uniform},
                {"radial", radial},
                {"vortex", vortex},
                {"drag", drag},
                {"turbulence", turbulence},
                {"wind", wind}});
  const bool isEverywhere =
      (force.kind == turbulence || force.kind == wind) && !table.has("shape") && !table.has("size");
  if (isEverywhere)
    force.shape = {.position = table.source().scene->domain.origin,
                   .size = {limits::largestNumber, limits::largestNumber, limits::largestNumber}};
  readOutline(table, force.shape, {!isEverywhere, "a force with a shape"});
  table.read("position", force.shape.position, {!isEverywhere, "a force with a shape"});
  if (force.kind == wind) force.direction = {1, 0, 0};
  table.read("direction", force.direction,
             {force.kind == uniform || force.kind == vortex || force.kind == wind,
              R"(kind = "uniform", "vortex" or "wind")"});
  table.read("strength", force.strength);
  table.read("eddy_size", force.eddySize, {force.kind == turbulence, R"(kind = "turbulence")"});
  table.read("start", force.start);
  table.read("stop", force.stop);
  table.tableList("keyframes", force.keyframes, readForceKeyframe);
}

}  // namespace meniscus
